//! The files from which a Rust file may import a type.

use std::path::{Path, PathBuf};

/// Those of the modules that `file` declares and of its package's `src` that have an alias, each with its module's name.
pub fn of(file: &Path, text: &str) -> Vec<(String, String)> {
    let Ok(file) = file.canonicalize() else { return Vec::new() };
    let declared = text.split("mod ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
    let declared = declared.filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.is_empty());
    let modules = declared.flat_map(|name| [format!("{name}.rs"), name.into()]).map(|name| file.with_file_name(name));
    let package = file.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).map(|folder| folder.join("src"));
    let mut files: Vec<PathBuf> =
        modules.chain(package).flat_map(sources_in).filter(|it| it.is_file() && *it != file).collect();
    files.sort();
    files.dedup();
    let read = |path: &PathBuf| Some((module_of(path)?, std::fs::read_to_string(path).ok()?));
    files.iter().filter_map(read).filter(|(_, text)| text.contains("type ")).collect()
}

/// The file itself, or the Rust files under a folder. A link to a folder is not followed, as it may lead in a circle.
fn sources_in(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path).ok().filter(|_| !path.is_symlink()) {
        Some(entries) => entries.flatten().flat_map(|entry| sources_in(entry.path())).collect(),
        None => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

fn module_of(file: &Path) -> Option<String> {
    let named = if file.ends_with("mod.rs") { file.parent()? } else { file };
    Some(named.file_stem()?.to_str()?.replace('-', "_"))
}
