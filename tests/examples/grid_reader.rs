use dp_examples::grid::parse;

#[track_caller]
fn assert_all_read(inputs: &[&str]) {
    for input in inputs {
        assert_eq!(parse(input), Ok(vec![vec![-2, 30, 3], vec![5, -10, 1]]), "{input:?}");
    }
}

#[track_caller]
fn assert_all_refused(cases: &[(&str, &str)]) {
    for (input, start) in cases {
        let message = parse(input).expect_err(input).to_string();
        assert!(message.starts_with(start) && !message.contains('\n'), "{input:?}: {message}");
    }
}

#[test]
fn any_separator() {
    assert_all_read(&[
        "-2,30,3\n5,-10,1",
        "-2, 30, 3,\n5, -10, 1,\n",
        "-2;30;3\n5;-10;1\n;;\n",
        "-2\t30\t3\n5\t-10\t1\n",
        "-2,\t30,\t3\n5,\t-10,\t1\n",
        "  -2   30  3\n   5  -10  1\n",
        "-2 30 3;\n5 -10 1;\n",
    ]);
}

#[test]
fn any_line_ending_and_filler() {
    assert_all_read(&[
        "\u{feff}-2,30,3\r\n5,-10,1\r\n",
        "-2,30,3\r5,-10,1\r",
        "\n-2,30,3\n  \n\n5,-10,1\n\n",
        "```csv\n-2,30,3\n5,-10,1\n```\n",
    ]);
}

#[test]
fn any_spelling_of_a_whole_number() {
    assert_all_read(&["−2,+30,3\n5,–10,01"]);
    assert_all_read(&["\"-2\",\"30\",\"3\"\n'5','-10','1'", "-2.0 3e1 3.\n5.00 -1.000000e+01 1"]);
    assert_eq!(parse("-2147483648 2147483647"), Ok(vec![vec![i32::MIN, i32::MAX]]));
    assert_eq!(parse("001,020\n300,400"), Ok(vec![vec![1, 20], vec![300, 400]]));
}

#[test]
fn brackets_in_any_layout() {
    assert_all_read(&[
        "[[-2,30,3],[5,-10,1]]",
        "Input: dungeon = [[-2, 30, 3], [5, -10, 1]];",
        "[\n  [\n    -2,\n    30,\n    3\n  ],\n  [5, -10, 1,],\n]\n",
        "[[ -2  30   3]\n [  5 -10   1]]",
        "int d[2][3] = {{-2, 30, 3}, {5, -10, 1}};",
        "[-2, 30, 3]\n[5, -10, 1]",
        "// level 2\nThe dungeon\n[[-2,30,3],\n[5,-10,1]]",
    ]);
}

#[test]
fn one_row_one_column_and_one_cell() {
    assert_eq!(parse("[1, 2]"), Ok(vec![vec![1, 2]]));
    assert_eq!(parse("Corridor\n1\n2"), Ok(vec![vec![1], vec![2]]));
    assert_eq!(parse("-7"), Ok(vec![vec![-7]]));
}

#[test]
fn titles_are_skipped() {
    assert_all_read(&[
        "Dungeon\n-2 30 3\n5 -10 1",
        "Level 3\n-2 30 3\n5 -10 1",
        "Dungeon level 3\n-2 30 3\n5 -10 1",
        "2 x 3 dungeon\n-2,30,3\n5,-10,1",
        "Level 3,,\n,,\n-2,30,3\n5,-10,1",
        "[Level one]\n-2,30,3\n5,-10,1",
        "3x2 dungeon\n-2,30,3\n5,-10,1",
        "sep=;\nc1;c2;c3\n-2;30;3\n5;-10;1",
        "# 2 3\n-2 30 3\n5 -10 1",
    ]);
}

#[test]
fn a_first_row_with_a_mistake_is_not_taken_for_a_title() {
    assert_all_refused(&[
        ("x,2,3\n4,5,6", "row 1 (line 1), column 1: \"x\" is not a whole number"),
        ("1 two 3\n4 5 6", "row 1 (line 1), column 2"),
        ("one two 3\n4 5 6\n", "row 1 (line 1), column 1"),
        ("about 1 2 3\n4 5 6", "row 1 (line 1), column 1"),
        ("1 two 3\n4,5,6", "row 1 (line 1), column 2"),
        ("#DIV/0!,2\n3,4", "row 1 (line 1), column 1"),
        ("1O,2O\n3,4", "row 1 (line 1), column 1"),
        ("NaN\n1\n2", "row 1 (line 1), column 1"),
        ("about 5\n1\n2", "row 1 (line 1), column 1"),
        ("x,2\n[[1,2]]", "row 1 (line 1), column 1"),
    ]);
}

#[test]
fn a_title_that_could_be_a_row_is_refused_with_the_remedy() {
    let message = parse("Level 3\n1 2\n3 4").unwrap_err().to_string();
    assert!(message.ends_with("if the line is a title, start it with \"# \""), "{message}");
    assert_eq!(parse("# Level 3\n1 2\n3 4"), parse("[[1, 2], [3, 4]]"));
}

#[test]
fn bad_cells_and_rows_are_named() {
    assert_all_refused(&[
        ("Title\r\n\r\n1,2\r\n3\r\n", "row 2 (line 4): its length is 1 but row 1's is 2"),
        ("[[1,2],[3,4,5]]", "row 2 (line 1): its length is 3"),
        ("[[1,2],[]]", "row 2 (line 1): its length is 0"),
        ("1,2\nthe end", "row 2 (line 2), column 1: \"the\" is not a whole number"),
        ("[[1,2],\n[3,null]]", "row 2 (line 2), column 2: \"null\" is not"),
        ("1,,3", "row 1 (line 1), column 2: the cell is empty"),
        (",2\n,4", "row 1 (line 1), column 1: the cell is empty"),
        ("1\t\t3", "row 1 (line 1), column 2: the cell is empty"),
        ("1 2.5", "row 1 (line 1), column 2: \"2.5\" is not a whole number"),
        ("1 2147483648", "row 1 (line 1), column 2: \"2147483648\" overflows"),
        ("1 (2)", "row 1 (line 1), column 2"),
    ]);
}

#[test]
fn an_empty_grid_is_refused() {
    assert_all_refused(&["", " \r\n", "Title", "[]", "[[]]", "[[],[]]"].map(|input| (input, "the grid is empty")));
}

#[test]
fn numbers_that_read_two_ways_are_refused() {
    assert_all_refused(&[
        ("1,000\n2,000", "row 1 (line 1), column 1: \"1,000\" may be one number or two"),
        ("[[5, 1,234]]", "row 1 (line 1), column 2: \"1,234\" may be one number or two"),
        ("\"1,234\",5", "row 1 (line 1), column 1: \"1,234\" may hold a thousands separator"),
        ("1.000;2", "row 1 (line 1), column 1: \"1.000\" may hold a thousands separator"),
        ("1\u{a0}000 2", "row 1 (line 1), column 1"),
        ("1,5;2", "row 1 (line 1), column 1: \"1,5\" is not a whole number"),
        ("1,234 2,345", "row 1 (line 1), column 2"),
    ]);
}

#[test]
fn misplaced_brackets_are_refused() {
    assert_all_refused(&[
        ("[[1,2],\n[3,4]", "line 1: a bracket has no closing ]"),
        ("[[1,2]]\n]", "line 2: \"]\" closes a bracket that is not open"),
        ("[[1,2},[3,4]]", "line 1: \"},[3,4]]\" closes a bracket"),
        ("[[[1]]]", "line 1: \"[1]]]\" opens a bracket inside a row"),
        ("[1,[2]]", "line 1: \"[2]]\" opens a bracket inside a row"),
        ("[[1],2]", "line 1: \"2]\" stands outside the rows' brackets"),
        ("[[1]]\n[[2]]", "line 2: \"[[2]]\" follows the end of the grid"),
        ("[1]\n[[2]]", "line 2: \"[2]]\" is nested deeper"),
        ("[1 2\n3 4]", "line 2: \"]\" may end one row or several"),
        ("1,2\n[3,4]", "row 2 (line 2), column 1"),
    ]);
}

#[test]
fn grids_pasted_from_code() {
    assert_all_read(&[
        "[-2 30 3; 5 -10 1]",
        "A = [-2, 30, 3;\n     5, -10, 1;\n];",
        "vec![vec![-2, 30, 3], vec![5, -10, 1]]",
        "let d: Vec<Vec<i32>> = vec![\n\tvec![-2, 30, 3],\n\tvec![5, -10, 1],\n];",
        "&[&[-2, 30, 3], &[5, -10, 1]]",
        "array([[ -2,  30,   3],\n       [  5, -10,   1]], dtype=int32)",
        "d = np.array([\n  [-2, 30, 3],\n  [5, -10, 1],\n])",
    ]);
    assert_all_refused(&[
        ("[1; 2; 3]", "line 1: \"]\" may end one row or several"),
        ("[1 2;\n3 x]", "row 2 (line 2), column 2"),
        ("vec![vec![0; 3], vec![1; 3]]", "line 1: `vec![value; count]` is not read"),
        ("array([[1, 2]]) * 2", "line 1: \") * 2\" stands outside"),
    ]);
}

#[test]
fn empty_cells_at_the_edges_are_named() {
    assert_all_refused(&[
        ("1\t2\t\n\t4\t3", "row 1 (line 1), column 3: the cell is empty"),
        ("\t1\t2\n\t4\t3", "row 1 (line 1), column 1: the cell is empty"),
        ("1\t\n\t3", "row 1 (line 1), column 2: the cell is empty"),
        ("1,2,\n4,3,", "row 1 (line 1), column 3: the cell is empty"),
        ("1;2;\n4;3;", "row 1 (line 1), column 3: the cell is empty"),
        ("1,2,,\n4,3,,", "row 1 (line 1), column 3: the cell is empty"),
    ]);
    assert_all_read(&["\t-2 30 3\n\t5 -10 1\t", "\t-2,30,3\n\t5,-10,1", "[[-2,30,3,],[5,-10,1,],]"]);
}

#[test]
fn a_first_row_of_placeholders_is_no_title() {
    let inputs = ["?,?\n1,2", "x x\n1 2", "-\t-\n1\t2", "?\n1\n3", "?,x\n1,2", "?,?,?\n1,2"];
    assert_all_refused(&inputs.map(|input| (input, "row 1 (line 1), column 1")));
    assert_all_read(&["a,b,c\n-2,30,3\n5,-10,1", "Dungeon\n=======\n-2 30 3\n5 -10 1"]);
}

#[test]
fn a_size_line_is_refused_with_the_remedy() {
    let inputs = ["3 2\n1 2\n3 4\n5 6", "2 3\n1 2\n3 4\n5 6", "2 3\n1 2 3\n4 5 6", "2\n1 2\n3 4"];
    for input in inputs {
        assert!(parse(input).unwrap_err().to_string().contains("may be the grid's size or its first row"), "{input:?}");
    }
    assert_eq!(parse("# 3 2\n1 2\n3 4\n5 6"), parse("[[1, 2], [3, 4], [5, 6]]"));
    assert_eq!(parse("[3 2]\n[1 2]\n[3 4]\n[5 6]").map(|grid| grid.len()), Ok(4));
}
