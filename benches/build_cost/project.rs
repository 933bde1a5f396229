//! Small projects under `target/`, built and timed with cargo.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Project(PathBuf);

impl Project {
    /// A program that depends on `dp-runtime`.
    pub fn user() -> Self {
        Self::new("user", &format!("[dependencies]\ndp-runtime = {{ path = '{ROOT}/dp-runtime' }}"))
    }

    /// What any procedural macro costs: an empty one on `syn` with `full`.
    pub fn empty_macro() -> Self {
        let manifest =
            "[lib]\nproc-macro = true\n[dependencies]\nquote = '1'\nsyn = { version = '3', features = ['full'] }";
        let project = Self::new("empty-macro", manifest);
        project.write("src/lib.rs", "");
        project
    }

    fn new(name: &str, rest: &str) -> Self {
        let project = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::create_dir_all(project.0.join("src")).expect("the target folder is writable");
        project.write("Cargo.toml", &format!("[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n{rest}\n"));
        fs::copy(format!("{ROOT}/Cargo.lock"), project.0.join("Cargo.lock")).expect("the workspace has a lock file");
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.0.join(path), text).expect("the project is writable");
    }

    /// The seconds that a debug build from nothing takes.
    pub fn clean_build(&self) -> f64 {
        self.cargo(&["fetch"]);
        self.cargo(&["clean"]);
        self.cargo(&["build"]).0
    }

    /// The seconds that building `main` takes once the dependencies are built: the better of two tries.
    pub fn rebuild(&self, main: &str, profile: &str) -> f64 {
        let build = || {
            self.write("src/main.rs", main);
            self.cargo(&["build", "--profile", profile]).0
        };
        build().min(build())
    }

    /// Runs cargo, and gives the seconds that it took and what it printed.
    pub fn cargo(&self, arguments: &[&str]) -> (f64, String) {
        let start = Instant::now();
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.join("target"));
        let output = command.env("CARGO_INCREMENTAL", "0").output().expect("cargo starts");
        assert!(output.status.success(), "cargo {arguments:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
        (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
