//! What fails the build.

use std::fs;
use std::path::Path;
use std::process::Command;

fn assert_rejected(function: &str, message: &str) {
    let expansion = dp_compiler::expand(format!("dp_runtime; {function}").parse().unwrap()).to_string();
    assert!(expansion.contains(&format!("a `const fn` cannot {message}")), "{function}\n{expansion}");
}

#[test]
fn what_const_forbids_is_an_error_that_says_so() {
    for (body, message) in [
        ("state t[i: i64]: u8; t[i] = 1; t[0]", "memoise"),
        ("state t[i in 0..n]: u8; t[i] = 1; fill memo; t[0]", "memoise"),
        ("state t[i in 0..n]: u8 from INF; t[i] = t[0]; t[0]", "have a table declared `from`"),
        ("state t[i in 0..n]: (u8, u8); t[i] = (1, 1); t[0].0", "have cells that are not primitive"),
        ("state t[i in 0..n]: u8; t[i] = sum(for k in (0..n).step_by(2) { k }); t[0]", "run a `for` over"),
        ("state t[i in 0..n]: u8; t[i] = (|| 1)(); t[0]", "use a closure"),
        ("state t[i in 0..n]: u8; t[i] = 1; t.path(0); 0", "allocate"),
        ("state t[i in 0..n]: u8; t[i] = 1; t.table(); 0", "allocate"),
    ] {
        assert_rejected(&format!("const fn f(n: usize) -> u8 {{ {body} }}"), message);
    }
    let function = "fn f(n: usize) -> R { state t[i in 0..n]: u8; t[i] = 1; Ok(t[0]) }";
    assert_rejected(&format!("try const {function}"), "be a `try fn`");
    assert_rejected(&format!("#[dp(trace)] const {function}"), "have `trace`");
}

/// What cargo says when it fails to check a crate with this source.
fn errors_of(source: &str) -> String {
    let (workspace, package) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")).join("constant"));
    let manifest = format!(
        "[workspace]\n[package]\nname = 'failing'\nedition = '2021'\n[dependencies]\ndp-runtime.path = '{}'\n",
        workspace.join("dp-runtime").display()
    );
    fs::create_dir_all(package.join("src")).unwrap();
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("src/lib.rs"), source).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["check", "--offline", "--target-dir=target"]).current_dir(package).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_fault_fails_the_build_with_its_message() {
    let errors = errors_of(
        "dp_runtime::dp! {
            pub const fn factorial(n: usize) -> u8 {
                state f[i in 0..=n]: u8;
                base f[0] = 1;
                f[i] = i * f[i - 1];
                f[n]
            }
            pub const fn text() -> usize {
                state t[i in 0..1]: String;
                t[i] = String::new();
                0
            }
        }
        pub const LARGE: u8 = factorial(9);",
    );
    assert!(errors.contains("`factorial`: f[6] overflows `u8`; use a wider"), "{errors}");
    assert!(errors.contains("a `const fn` computes with primitive types, and `String` is none"), "{errors}");
}
