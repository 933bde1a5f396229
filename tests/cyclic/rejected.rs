//! Systems that do not compile.

fn assert_rejected(system: &str, message: &str) {
    let source = format!("dp_runtime; fn f(n: usize) -> i64 {{ {system} t[0] }}");
    let expansion = dp_compiler::expand(source.parse().unwrap()).to_string();
    assert!(expansion.contains("compile_error") && expansion.contains(message), "{system}\n{expansion}");
}

#[test]
fn declarations_that_a_cyclic_system_cannot_have() {
    assert_rejected("state t[i in 0..n]: i64 from INF; t[i] = t[0]; fill memo;", "has no `fill`");
    assert_rejected("state t[i: i64]: i64 from INF; t[i] = t[0];", "needs dense dimensions");
    assert_rejected("state t[i in 0..n]: i64 mod 7 from 0; t[i] = t[0];", "have no order");
    assert_rejected(
        "state t[i in 0..n]: i64 from INF; state u[i in 0..n]: i64; t[i] = u[i]; u[i] = 1;",
        "`u` has no `from`",
    );
}

#[test]
fn reads_outside_value_positions() {
    for rule in [
        "t[i] = 1 if t[0] < 5;",
        "t[i] = if t[0] < 5 { 1 } else { 2 };",
        "t[i] = t[t[0]];",
        "t[i] = t[0].abs();",
        "t[i] = t[0] as i64;",
        "t[i] = min(for k in 0..t[0] { k });",
        "t[i] = pick(t[0], 1);",
        "t[i] = argmin(pick(1, t[0]));",
        "t[i] = { let x = t[0]; if x > 0 { x } else { 0 } };",
        "t[i] = { let mut x = t[0]; x += 1; x };",
    ] {
        assert_rejected(&format!("state t[i in 0..n]: i64 from INF; {rule}"), "is not in a value position");
    }
}
