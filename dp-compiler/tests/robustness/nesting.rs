//! Nesting of every kind is accepted up to a depth, and refused with a message beyond it.

use crate::expand_text;

const REFUSAL: &str = "nested too deeply";

/// What goes before and after the innermost expression, once for each level.
const EXPRESSIONS: &[(&str, &str)] = &[
    ("(", ")"),
    ("{", "}"),
    ("[", "][0]"),
    ("t[", "]"),
    ("min(1, ", ")"),
    ("min(1, max(2, ", "))"),
    ("sum(for k in 0..2 {", "})"),
    ("pick(0, ", ")"),
    ("vec![", "]"),
    ("S { x: ", "}"),
    ("- ", ""),
    ("!", ""),
    ("*", ""),
    ("& ", ""),
    ("&mut ", ""),
    ("1 + ", ""),
    ("1 << ", ""),
    ("x | ", ""),
    ("x > 1 && ", ""),
    ("x < y && ", ""),
    ("x = ", ""),
    ("{ x } + ", ""),
    (".. ", ""),
    ("|| ", ""),
    ("|x| ", ""),
    ("|x, y| ", ""),
    ("|x,| ", ""),
    ("move |x: u8, y: Vec<u8>| ", ""),
    ("#[a] -", ""),
    ("break ", ""),
    ("break 'a ", ""),
    ("return ", ""),
    ("become ", ""),
    ("if x { 1 } else ", ""),
    ("if ", " { 1 } else { 2 }"),
    ("match ", " { _ => 1 }"),
    ("match x { _ => ", "}"),
    ("while ", " {}"),
    ("for S {} in ", " {}"),
    ("", ".x"),
    ("", ".max(1)"),
    ("", "()"),
    ("", "[0]"),
    ("", "?"),
    ("", " as u8"),
];

const TYPES: &[(&str, &str)] = &[
    ("Vec<", ">"),
    ("Vec::<", ">"),
    ("Map<u8, ", ">"),
    ("Map<fn() -> u8, ", ">"),
    ("Map<{ 1 }, ", ">"),
    ("Map<&u8, ", ">"),
    ("< ", " as T>::U"),
    ("<", " as T>::U"),
    ("(", ",)"),
    ("[", "; 1]"),
    ("& ", ""),
    ("*const ", ""),
    ("fn() -> ", ""),
    ("&dyn Fn(u8, u8) -> ", ""),
];

const PATTERNS: &[(&str, &str)] = &[("Some(", ")"), ("& ", ""), ("x @ ", ""), ("box ", ""), ("[", "]")];

const STATEMENTS: &[(&str, &str)] = &[("fn f() {", "}"), ("mod m {", "}"), ("loop {", "}"), ("use a::{", "};")];

/// Makes each form shallower until it is accepted, so that nearly the deepest one passes through every stage.
fn assert_refused_in_the_end(forms: &[(&str, &str)], innermost: &str, program: impl Fn(&str) -> String) {
    for (before, after) in forms {
        let expanded =
            |depth: usize| expand_text(&program(&[&before.repeat(depth), innermost, &after.repeat(depth)].concat()));
        let accepted = (8..=280).rev().step_by(16).find(|&depth| !expanded(depth).contains(REFUSAL));
        assert!(accepted.is_some_and(|depth| depth < 280), "`{before}..{after}` is accepted at depth {accepted:?}");
        assert!(expanded(2000).contains(REFUSAL), "`{before}..{after}` is accepted at an absurd depth");
    }
}

#[test]
fn expressions_in_a_rule() {
    assert_refused_in_the_end(EXPRESSIONS, "{ t[i - 1] }", |nested| {
        format!("fn f() {{ state t[i in 0..9]: u32; sentinel t = 0; t[i] = {nested}; t.path(8) }}")
    });
}

#[test]
fn expressions_in_a_subscript() {
    assert_refused_in_the_end(EXPRESSIONS, "{ i }", |nested| {
        format!("fn f() {{ state t[i in 0..9][j in 0..9]: u32; t[i][j] = t[i - 1][{nested}] if i > 0; t[8][8] }}")
    });
}

#[test]
fn types() {
    assert_refused_in_the_end(TYPES, "u8", |nested| {
        format!("fn f(x: {nested}) {{ state t[k: {nested}]: {nested}; t[k] = k; t[x] }}")
    });
}

#[test]
fn patterns() {
    assert_refused_in_the_end(PATTERNS, "y", |nested| {
        format!("fn f() {{ state t[i in 0..9]: u32; t[i] = {{ let {nested} = x; y }}; t[8] }}")
    });
}

#[test]
fn statements() {
    assert_refused_in_the_end(STATEMENTS, "", |nested| {
        format!("fn f() {{ state t[i in 0..9]: u32; t[i] = 1; {nested} t[8] }}")
    });
}

#[test]
fn a_path_of_any_length_in_a_use() {
    assert_refused_in_the_end(&[("a::", "")], "b", |nested| format!("fn f() {{ use {nested}; }}"));
}

#[test]
fn a_refusal_keeps_the_signature_and_the_other_functions() {
    let output = expand_text(&format!("fn deep() -> u8 {{ {}1 }} fn sound() {{}}", "- ".repeat(3000)));
    assert!(output.contains(REFUSAL) && output.contains("fn deep () -> u8") && output.contains("fn sound"), "{output}");
}
