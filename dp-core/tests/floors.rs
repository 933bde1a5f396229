//! The runtime's modules use only those below them, as `docs/architecture.md` lists them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The top-level modules, lowest first.
const FLOORS: &str =
    "fault number sharing prelude arithmetic simd unchecked storage constant fills questions generated";

/// The first two parts of a path, such as `fills::memo`.
type Module = Vec<String>;

/// Each module under `path` with each that it names through `crate::`, comments aside.
fn imports(path: &Path, module: &[String]) -> BTreeSet<(Module, Module)> {
    if let Ok(entries) = fs::read_dir(path) {
        let inner = |path: &Path| [module, &[path.file_stem().unwrap().to_str().unwrap().to_owned()]].concat();
        return entries.map(|entry| entry.unwrap().path()).flat_map(|path| imports(&path, &inner(&path))).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let paths =
        text.lines().filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1));
    let named = |path: &str| path.split([';', '(']).next().unwrap().split("::").take(2).map(String::from).collect();
    paths.map(|path| (module.iter().take(2).cloned().collect(), named(path))).collect()
}

fn all_imports() -> BTreeSet<(Module, Module)> {
    let mut all = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    all.retain(|(user, used)| user != used && user[0] != "generated");
    all
}

#[test]
fn no_import_goes_up() {
    let floor = |module: &Module| FLOORS.split(' ').position(|floor| floor == module[0]).expect("a listed module");
    for (user, used) in all_imports() {
        assert!(floor(&used) <= floor(&user), "{user:?} uses {used:?}, which is above it");
    }
}

#[test]
fn no_imports_form_a_circle() {
    let mut left = all_imports();
    while let Some(lowest) = left.iter().find(|(_, used)| left.iter().all(|(user, _)| user != used)).cloned() {
        left.remove(&lowest);
    }
    assert!(left.is_empty(), "these imports lie on a circle, or lead to one: {left:?}");
}
