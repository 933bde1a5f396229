//! Every example, expanded at every stage, prints what it prints with the macro.

use crate::process::{command, compile, feed, output_of, scratch};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The examples, built with the macro.
struct Catalogue {
    examples: Vec<Example>,
    /// What `rustc` needs for an expansion that cannot stand alone.
    crates: Vec<OsString>,
}

struct Example {
    name: String,
    path: PathBuf,
    prints: String,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let build = ["build", "--quiet", "--examples", "--message-format", "json"];
    let messages = output_of(Command::new(env!("CARGO")).args(build).current_dir(&workspace));
    let built = |is_wanted: &dyn Fn(&Path) -> bool| {
        messages.split('"').map(|text| PathBuf::from(text.replace("\\\\", "\\"))).find(|path| is_wanted(path)).unwrap()
    };
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let example = |path: PathBuf| {
        let is_executable = |file: &Path| {
            file.ends_with(Path::new("examples").join(stem(&path)).with_extension(std::env::consts::EXE_EXTENSION))
        };
        Example { name: stem(&path), prints: output_of(&mut Command::new(built(&is_executable))), path }
    };
    let files = std::fs::read_dir(workspace.join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples = files.filter(|path| path.extension() == Some("rs".as_ref())).map(example).collect();
    let mut crates = Vec::new();
    for name in ["dp_runtime", "dp_examples"] {
        let library =
            built(&|file| file.extension() == Some("rlib".as_ref()) && stem(file).starts_with(&format!("lib{name}")));
        let (external, folder) = (format!("{name}={}", library.display()), library.with_file_name(""));
        crates.extend(["--extern".into(), external.into(), "-L".into(), folder.into()]);
    }
    Catalogue { examples, crates }
});

/// Expands each example that the stage applies to, and gives how many stood alone.
fn check(stage: Option<&str>) -> usize {
    check_some(stage.unwrap_or("default"), stage, CATALOGUE.examples.iter())
}

fn check_some<'a>(name: &str, stage: Option<&str>, examples: impl Iterator<Item = &'a Example>) -> usize {
    let mut batches = [Vec::new(), Vec::new()];
    for example in examples {
        let options = stage.into_iter().flat_map(|stage| ["--as", stage]);
        let ran = feed(command(&["expand"]).args(options).arg(&example.path), "");
        if matches!(stage, Some("table" | "rolling")) && ran.status == Some(1) {
            assert!(ran.err.contains(" form: "), "{}", ran.err);
            continue;
        }
        let uses_shared_code = std::fs::read_to_string(&example.path).unwrap().contains("dp_examples");
        let needs_crates = stage == Some("tuned") || ran.err.contains("still needs dp-runtime") || uses_shared_code;
        batches[usize::from(needs_crates)].push((example, ran.success()));
    }

    run_together(&format!("{name}-alone"), &batches[0], &[]);
    run_together(&format!("{name}-with-runtime"), &batches[1], &CATALOGUE.crates);
    batches[0].len()
}

/// One crate with a module for each expansion compiles much faster than a crate for each.
fn run_together(name: &str, expansions: &[(&Example, String)], crates: &[OsString]) {
    let (directory, mut modules, mut arms) = (scratch(name), String::new(), String::new());
    for (Example { name, .. }, code) in expansions {
        let entry = "pub fn run() -> std::process::ExitCode { std::process::Termination::report(main()) }";
        std::fs::write(directory.join(format!("{name}.rs")), format!("{code}\n{entry}\n")).unwrap();
        modules += &format!("mod {name};\n");
        arms += &format!("{name:?} => {name}::run(),\n");
    }
    let choice = format!("match std::env::var(\"EXAMPLE\").unwrap().as_str() {{ {arms} _ => panic!() }}");
    let main = format!("{modules}fn main() -> std::process::ExitCode {{ {choice} }}");
    let lints = if name.ends_with("alone") { "-Dwarnings" } else { "-Awarnings" };
    let options = [&["--edition=2024".into(), lints.into(), "-Adead_code".into()], crates].concat();
    let executable = compile(&directory, &main, &options);
    for (example, _) in expansions {
        assert_eq!(
            output_of(Command::new(&executable).env("EXAMPLE", &example.name)),
            example.prints,
            "{}",
            example.name
        );
    }
}

#[test]
fn as_planned() {
    assert!(check(None) >= 14);
}

#[test]
fn as_memo() {
    assert!(check(Some("memo")) >= 14);
}

#[test]
fn as_table() {
    assert!(check(Some("table")) >= 12);
}

#[test]
fn as_rolling() {
    assert!(check(Some("rolling")) >= 8);
}

#[test]
fn the_main_examples_as_tuned() {
    let main = || CATALOGUE.examples.iter().filter(|example| ["dungeon", "lip"].contains(&example.name.as_str()));
    assert_eq!((main().count(), check_some("main-tuned", Some("tuned"), main())), (2, 0));
}

#[test]
#[ignore = "takes as long as building the whole catalogue again"]
fn as_tuned() {
    assert_eq!(check(Some("tuned")), 0);
}

#[test]
fn every_table_is_explained() {
    for example in &CATALOGUE.examples {
        let explanation = feed(command(&["explain"]).arg(&example.path), "").success();
        let count = |text: &str| text.lines().filter(|line| line.trim_start().starts_with("state ")).count();
        assert_eq!(count(&explanation), count(&std::fs::read_to_string(&example.path).unwrap()), "{}", example.name);
    }
}
