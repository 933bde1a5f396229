//! Programs that are long without being deep are accepted.

use crate::expand_text;

#[track_caller]
fn assert_accepted(program: &str) {
    let output = expand_text(program);
    let complaint = output.find("compile_error").map(|start| output[start..].chars().take(300).collect::<String>());
    assert_eq!(complaint, None);
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn with_value(value: &str) -> String {
    format!("fn f(a: &[u32]) {{ state t[i in 0..9]: u32; sentinel t = 0; t[i] = {value}; t.path(8) }}")
}

#[test]
fn fifty_tables_that_read_each_other() {
    let states = each(50, |k| format!("state t{k}[i in 0..n][j in 0..n]: u32; sentinel t{k} = 0;"));
    let rules = each(50, |k| format!("t{k}[i][j] = max(t{}[i - 1][j], t{}[i][j - 1]) + 1;", (k + 1) % 50, k / 2));
    for fill in ["", "fill forward;", "fill memo;"] {
        assert_accepted(&format!("fn f(n: usize) {{ {states} {rules} {fill} t0.path(n - 1, n - 1) }}"));
    }
}

#[test]
fn fifty_systems() {
    let systems = each(50, |k| format!("state t{}[i in 0..9]: u32; t{0}[i] = t{k}[8 - i]; fill forward;", k + 1));
    assert_accepted(&format!("fn f() {{ state t0[i in 0..9]: u32; t0[i] = i; {systems} t50[0] }}"));
}

#[test]
fn hundreds_of_clauses_candidates_and_statements() {
    let bases = each(500, |k| format!("base t[{k}] = {k} if n < {k};"));
    assert_accepted(&format!("fn f(n: usize) {{ state t[i in 0..n]: u32; {bases} t[n - 1] }}"));
    assert_accepted(&with_value(&format!("min({})", each(300, |k| format!("t[i - {}] + 1,", k + 1)))));
    assert_accepted(&with_value(&format!("sum({})", each(300, |k| format!("if i < {k} {{ 1 }},")))));
    assert_accepted(&with_value(&format!("[{}][i]", each(1000, |k| format!("-{k}, 1 << {k},")))));
    assert_accepted(&with_value(&format!("count([{}])", each(500, |k| format!("i <= {k}, a | b, |x, y| x,")))));
    assert_accepted(&with_value(&format!("{{ let x = t[i - 1]; {} x }}", each(500, |_| "let x = x + x;".into()))));
    assert_accepted(&with_value(&format!("{{ {} 1 }}", each(500, |k| format!("if i < {k} {{ f() }}")))));
    assert_accepted(&with_value(&format!("{{ {} 1 }}", each(500, |_| "{ f() } 'a: loop {}".into()))));
}

#[test]
fn long_matches() {
    for arm in ["K => t[i - 1] + K,", "K | 9999 => { 1 }", "(K, _) if i < K => { 1 }", "-K => { 1 }"] {
        let arms = each(500, |k| arm.replace('K', &k.to_string()));
        assert_accepted(&with_value(&format!("match i {{ {arms} _ => 0 }}")));
    }
}

#[test]
fn long_sums_and_chains() {
    assert_accepted(&with_value(&format!("{} 1", each(40, |k| format!("t[i - {}] * a[i] + ", k + 1)))));
    assert_accepted(&with_value(&format!("{} {{ 0 }}", each(30, |k| format!("if i == {k} {{ t[i - 1] }} else ")))));
    assert_accepted(&with_value(&format!("a.iter(){}.count()", each(30, |_| ".map(|x| x + 1)".into()))));
}

#[test]
fn many_functions_with_long_documentation() {
    let function = |k| {
        format!(
            "{}#[inline] pub fn f{k}<T>() -> Vec<T> {{ state t[i in 0..9]: u32; t[i] = 1; t[8] }}\n",
            "/// Line.\n".repeat(3)
        )
    };
    assert_accepted(&each(300, function));
    assert_accepted(&format!("{} fn f() {{ {} let x = 1; }}", "/// Line.\n".repeat(1000), "//! Line.\n".repeat(1000)));
}
