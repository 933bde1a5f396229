//! What `dp expand` prints, and what it declines.

use crate::process::{DUNGEON, assert_says, command, compile, dp, feed, output_of, scratch};
use std::process::Command;

const SCREEN_LINES: usize = 40;

const MIXED: &str = "use dp_runtime::prelude::*;
const STEP: usize = 2;
const UNRELATED: u8 = 0;
dp! {
    fn stairs(n: usize) -> u64 {
        state ways[i in 0..=n]: u64;
        sentinel ways = 0;
        base ways[0] = 1;
        // One step, or a long one.
        ways[i] = ways[i - 1] + ways[i - STEP];
        ways[n]
    }

    fn collatz(start: u64) -> u32 {
        state steps[n: u64]: u32;
        base steps[1] = 0;
        steps[n] = 1 + steps[if n % 2 == 0 { n / 2 } else { 3 * n + 1 }];
        steps[start]
    }
}
";

fn run(name: &str, program: &str) -> String {
    output_of(&mut Command::new(compile(&scratch(name), program, &["-Dwarnings".into()])))
}

#[test]
fn the_dungeon_is_marked_and_fits_a_screen() {
    let ran = dp(&["expand", "-"], DUNGEON);
    assert_eq!(ran.err, "");
    let code = ran.success();
    let marks =
        ["State: need[i][j] for i in 0..m and j in 0..n.", "Sentinels:", "Order: i down, then j down", "Recurrence."];
    assert_says(&code, &marks);
    assert_says(&code, &["leaves out the checks for overflow", "for i in (0..m).rev() { for j in (0..n).rev() {"]);
    assert_says(&code, &["The knight walks right or down.", "/// Least starting health", "5]])); // 7"]);
    let function = code.lines().skip_while(|line| !line.starts_with("pub fn")).take_while(|line| *line != "}");
    assert!((10..SCREEN_LINES).contains(&function.count()), "{code}");
}

#[test]
fn each_stage_of_the_dungeon_runs_under_rustc_with_no_options() {
    for (stage, mark) in
        [("memo", "fn solve("), ("table", "vec![vec![i32::MAX; n + 1]; m + 1]"), ("rolling", "need[i % 2][j]")]
    {
        let code = dp(&["expand", "--as", stage, "-"], DUNGEON).success();
        assert_says(&code, &[mark]);
        assert_eq!(run(&format!("dungeon-{stage}"), &code), "7\n");
    }
}

#[test]
fn fn_gives_one_function_and_what_it_needs() {
    let code = dp(&["expand", "--fn", "stairs", "-"], MIXED).success();
    assert_says(&code, &["const STEP", "One step, or a long one.", "Base case."]);
    assert!(["collatz", "UNRELATED", "Memo", "dp_runtime"].iter().all(|word| !code.contains(word)), "{code}");
    assert_eq!(run("one-function", &(code + "fn main() { print!(\"{}\", stairs(10)) }")), "89");
}

#[test]
fn a_stage_that_does_not_apply_says_why() {
    let refusal = "`collatz` has no tabulated form: `steps` is memoised, because `steps` has a hashed key";
    assert_says(&dp(&["expand", "--as", "table", "--fn", "collatz", "-"], MIXED).failure(1), &[refusal]);
    let ran = dp(&["expand", "--as", "table", "-"], MIXED);
    assert_says(&ran.err, &[refusal]);
    assert_says(&ran.success(), &[refusal, "for i in 0..=n", "solve(start, &mut steps)"]);
    let errors = dp(&["expand", "--as", "rolling", "-"], MIXED).failure(1);
    assert_says(&errors, &["`stairs` has no rolling form", "`ways[i - STEP]` may lie any distance back"]);
}

#[test]
fn a_table_that_the_answer_searches_is_never_rolled() {
    let source = "dp! { fn best_run(a: &[i32]) -> Option<i32> {
        state t[i in 0..a.len()]: i32; sentinel t = 0; t[i] = max(0, t[i - 1]) + a[i]; t.max()
    } }";
    assert_says(&dp(&["expand", "--as", "rolling", "-"], source).failure(1), &["the answer asks about all its cells"]);
    let main = "fn main() { print!(\"{:?}\", best_run(&[-2, 1, -3, 4, -1, 2, 1, -5, 4, -9])) }";
    let required = source.replace("fn best_run", "#[dp(require(rolling))] fn best_run") + main;
    assert_eq!(run("searched", &dp(&["expand", "-"], &required).success()), "Some(6)");
}

#[test]
fn as_table_looks_past_fill_memo() {
    let source = DUNGEON.replace("fill reverse", "fill memo");
    assert_says(&dp(&["expand", "-"], &source).success(), &["Order: on demand", "runs on the thread's stack"]);
    assert_says(&dp(&["expand", "--as", "table", "-"], &source).success(), &["Order: i down, then j down"]);
}

#[test]
fn loops_that_the_data_may_contradict_panic_and_never_guess() {
    let source = "dp! { fn hops(jump: &[i32]) -> u32 {
        state t[i in 0..jump.len()]: u32; sentinel t = 0; t[i] = 1 + t[i - jump[i]]; t[1]
    } }
    fn main() { print!(\"{} {}\", hops(&[1, 1, 9]), std::panic::catch_unwind(|| hops(&[1, -1, 9])).is_err()) }";
    let ran = dp(&["expand", "--as", "table", "-"], source);
    assert_says(&ran.err, &["these loops panic where `dp!` would memoise"]);
    assert_eq!(run("unproved-order", &ran.success()), "2 true");
}

#[test]
fn a_bit_that_is_tested_proves_the_order_of_masks() {
    let source = |test: &str| {
        format!(
            "dp! {{ fn f(n: usize) -> u32 {{ state t[m in 0..1 << n][at in 0..n]: u32;
            t[m][at] = 1 + sum(for k in 0..n {{ if {test} {{ t[m ^ (1 << k)][k] }} }}); t[0][0] }} }}"
        )
    };
    assert_says(&dp(&["expand", "-"], &source("m & (1 << k) != 0")).success(), &["Order: m up"]);
    assert_says(&dp(&["expand", "-"], &source("m & (1 << k) == 0")).success(), &["Order: on demand"]);
}

const WITH_AN_ALIAS: &str = "use dp_runtime::prelude::*;
dp! {
    fn fewest(amount: usize) -> Option<Count> {
        state t[a in 0..=amount]: Count; base t[0] = 0; sentinel t = INF; t[a] = 1 + min(t[a - 3], t[a - 5]); finite(t[amount])
    }
}
fn main() { print!(\"{:?}\", [7, 13].map(fewest)) }
";

#[test]
fn an_alias_is_found_in_a_module_or_elsewhere_in_the_package() {
    let root = scratch("package");
    std::fs::create_dir_all(root.join("src/units")).unwrap();
    let write = |path: &str, text: &str| std::fs::write(root.join(path), text).unwrap();
    let expanded = |path: &str| feed(command(&["expand"]).arg(root.join(path)), "").success();
    write("Cargo.toml", "");
    write("src/lib.rs", "pub type Small = u8;");
    write("src/units/mod.rs", "\u{feff}//! Units.\npub type Count = crate::Small;");
    write("src/broken.rs", "type Count = (");
    write("src/coins.rs", &format!("use crate::units::Count;\n{WITH_AN_ALIAS}"));
    assert_says(&expanded("src/coins.rs"), &["u8::MAX stands for INF"]);

    std::fs::remove_dir_all(root.join("src")).unwrap();
    write("units.rs", "pub type Count = u16;");
    write("main.rs", &format!("mod units;\nuse units::*;\n{WITH_AN_ALIAS}"));
    let program = compile(&root, &expanded("main.rs"), &["--edition=2021".into()]);
    assert_eq!(output_of(&mut Command::new(program)), "[None, Some(3)]");
}

#[test]
fn what_cannot_stand_alone_keeps_the_import_with_a_notice() {
    let copying = "dp! { fn squares() -> Table<usize, 1> { state t[i in 0..3]: usize; t[i] = i * i; t.table() } }";
    let ran = dp(&["expand", "-"], &format!("use other::Count;\n{WITH_AN_ALIAS}{copying}"));
    assert_says(&ran.err, &["`fewest` stays in `dp!`: `t` uses `INF` or `mod`", "`squares` stays in `dp!`: it shares"]);
    assert_says(&ran.success(), &["use dp_runtime::prelude::*;"]);
    let recorded = DUNGEON.replace("fn main() {", "fn main() { dp_runtime::record(|| ());");
    assert_says(&dp(&["expand", "-"], &recorded).err, &["still needs dp-runtime"]);
}

#[test]
fn a_nan_that_the_macro_has_an_answer_for_panics() {
    let source = "dp! {
        fn dead(a: &[f64]) -> f64 { state t[i in 0..a.len()]: f64 in ..=2.0; sentinel t = 0; t[i] = t[i - 1] + a[i]; t[1] }
        fn keyed(a: &[f64]) -> f64 {
            state t[i in 0..a.len()]: u32; t[i] = sum(for k in 0..i { if a[k] < a[i] { 1 } else { 2 } }); f64::from(t[1])
        }
    }
    fn main() { for f in &[dead, keyed] { print!(\"{} {} \", f(&[3.0, 4.0]), std::panic::catch_unwind(|| f(&[3.0, f64::NAN])).is_err()); } }";
    assert_eq!(run("nan", &dp(&["expand", "-"], source).success()), "inf true 1 true ");
}

#[test]
fn it_reads_as_a_teacher_writes() {
    let source = "const P: u64 = 1_000_000_000 + 7;
    dp! {
        fn factorial(a: &[u64]) -> u64 {
            state f[i in 0..=a.len()]: u64 mod P; base f[0] = 1; f[i] = f[i - 1] * i + a[i - 1]; f[a.len()]
        }
        fn common(a: &[u8], b: &[u8]) -> Vec<u8> {
            state len[i in 0..a.len()][j in 0..b.len()]: u32;
            sentinel len = 0;
            len[i][j] = pick(a[i], len[i + 1][j + 1] + 1) if a[i] == b[j];
            len[i][j] = max(len[i + 1][j], len[i][j + 1]);
            len.picks(0, 0)
        }
    }";
    let code = dp(&["expand", "-"], source).success();
    assert_says(&code, &["f[0] = 1; Order: i up", "for i in 1..=a.len()", "f[i - 1] * (i as u64 % P) % P"]);
    assert_says(&code, &["while let Some((i, j)) = next.take()", "else if len[i + 1][j] >= len[i][j + 1]"]);
    assert!(["u128", "enum", "len_at"].iter().all(|word| !code.contains(word)), "{code}");
    assert!(!dp(&["expand", "-"], DUNGEON).success().contains("need_at"));
}

#[test]
fn a_step_that_overflows_gives_its_exact_value_or_panics_without_overflow_checks() {
    let cases = [
        ("min(t[0] + a, 9)", "panic"),
        ("if t[0] + b > 100 { 7 } else { 1 }", "panic"),
        ("(1 << (t[0] + 27)) - 1", "panic"),
        ("t[0] + a - a", "5"),
        ("a * a / a / 2", "2147483647"),
        ("t[b * b * 3 % 3] + 1", "6"),
    ];
    let function = |(number, (rule, _)): (usize, &(&str, &str))| {
        format!("fn f{number}(a: u32, b: u64) -> u32 {{ state t[i in 0..2]: u32; base t[0] = 5; t[i] = {rule}; t[1] }}")
    };
    let source = format!(
        "dp! {{ {} }} fn main() {{ for f in &[f0, f1, f2, f3, f4, f5] {{
            println!(\"{{}}\", std::panic::catch_unwind(|| f(u32::MAX, 1 << 32 | 1 << 31)).map_or(\"panic\".into(), |it| it.to_string()));
        }} }}",
        cases.iter().enumerate().map(function).collect::<String>()
    );
    let program =
        compile(&scratch("steps"), &dp(&["expand", "-"], &source).success(), &["-Coverflow-checks=off".into()]);
    assert!(output_of(&mut Command::new(program)).lines().eq(cases.map(|case| case.1)));
}

#[test]
fn helpers_keep_clear_of_the_files_own_names() {
    let source = DUNGEON.replace("fn main() {", "fn sub_i32() {}\nfn max() {}\nfn main() { sub_i32(); max();");
    assert_eq!(run("own-names", &dp(&["expand", "-"], &format!("#!/usr/bin/env false\n{source}")).success()), "7\n");
}
