//! The runtime's modules use only those below them, as `docs/architecture.md` lists them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The top-level modules, lowest first.
const FLOORS: &str =
    "fault number sharing prelude arithmetic simd unchecked storage constant fills questions generic generated";

type Module = Vec<String>;

/// The two siblings under which `user` and `used` lie, unless one holds the other. So where `fills::memo::dense` uses
/// `storage::Call`, they are `fills` and `storage`.
fn siblings(user: &[String], used: &[String]) -> Option<(Module, Module)> {
    let depth = user.iter().zip(used).position(|(one, other)| one != other)?;
    Some((user[..=depth].to_vec(), used[..=depth].to_vec()))
}

/// The [`siblings`] of every `crate::` and `super::` path in `module`, whose source is at `path`.
fn imports(path: &Path, module: &[String]) -> BTreeSet<(Module, Module)> {
    if let Ok(entries) = fs::read_dir(path) {
        let inner = |path: &Path| match path.file_stem().unwrap().to_str().unwrap() {
            "mod" | "lib" => module.to_vec(),
            name => [module, &[name.to_owned()]].concat(),
        };
        return entries.map(|entry| entry.unwrap().path()).flat_map(|path| imports(&path, &inner(&path))).collect();
    }
    let (text, mut found) = (fs::read_to_string(path).unwrap(), BTreeSet::new());
    for line in text.lines().filter(|line| !line.trim().starts_with("//")) {
        for (prefix, root) in [("crate::", &[][..]), ("super::", &module[..module.len().saturating_sub(1)])] {
            // An indented `super` belongs to an inline module.
            let Some((_, rest)) = line.split_once(prefix).filter(|_| prefix == "crate::" || !line.starts_with(' '))
            else {
                continue;
            };
            let used: Module =
                root.iter().cloned().chain(rest.split([':', ';']).step_by(2).map(String::from)).collect();
            found.extend(siblings(module, &used));
        }
    }
    found
}

fn all_imports() -> BTreeSet<(Module, Module)> {
    let mut all = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    // The top floor may use anything, such as the macros at the crate's root.
    all.retain(|(user, _)| user[0] != "generated");
    all
}

#[test]
fn no_import_goes_up() {
    let floor = |module: &Module| FLOORS.split(' ').position(|floor| floor == module[0]);
    for (user, used) in all_imports() {
        assert!(
            floor(&used).is_some() && floor(&used) <= floor(&user),
            "{user:?} uses {used:?}, which is not below it"
        );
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
