//! Compiles many functions into one executable, and runs them one at a time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");
/// How long a process may take, and for each further function to compile. Both leave room for a busy machine.
const PATIENCE: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(15)];
/// The lints that the generated source earns by itself. Any other is the macro's doing.
const ALLOWED: &str = "unused_parens, unused_braces, unused_comparisons, unused_imports";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Profile {
    Debug,
    Release,
}

/// What one call gave.
pub struct Run {
    /// Which line of arguments it had.
    pub request: usize,
    pub instructions: String,
    pub used_lanes: bool,
    /// `value`, `panic` or the name of an `ErrorKind`.
    pub outcome: String,
    /// The answers, or the message.
    pub text: String,
}

/// A folder under the target directory. Each batch replaces the functions of the one before.
pub struct Workshop {
    pub directory: PathBuf,
    libraries: PathBuf,
    profile: Profile,
}

impl Workshop {
    /// Builds the runtime and the driver. Workshops with different names can be in use at once.
    pub fn new(profile: Profile, name: &str) -> Self {
        let (cargo_profile, folder) = if profile == Profile::Debug { ("dev", "debug") } else { ("release", "release") };
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(folder);
        let directory = root.join(name);
        fs::create_dir_all(&directory).unwrap();
        let [runtime, driver] =
            ["dp-runtime", "tests/differential/driver.rs"].map(|path| Path::new(WORKSPACE).join(path));
        let manifest = format!(
            "[package]\nname = \"driver\"\nedition = \"2024\"\n\n[lib]\npath = {driver:?}\n\n[workspace]\n\n\
             [dependencies]\ndp-runtime = {{ path = {runtime:?}, features = [\"parallel\"] }}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n"
        );
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--quiet",
            "--target-dir",
            "target",
            "-p",
            "driver",
            "-p",
            "dp-runtime",
            "--profile",
            cargo_profile,
        ]);
        assert!(cargo.current_dir(&root).status().unwrap().success(), "the runtime must build");
        Self { directory, libraries: root.join("target").join(folder), profile }
    }

    /// Builds the modules that compile, given by name. Returns what rustc says against each.
    pub fn build(&self, modules: &BTreeMap<String, String>) -> BTreeMap<String, Complaint> {
        let path = |name: &str| self.directory.join(format!("{name}.rs"));
        modules.iter().for_each(|(name, text)| fs::write(path(name), text).unwrap());
        let mut complaints = BTreeMap::new();
        self.sift(modules.keys().map(String::as_str).collect(), &mut complaints);
        modules
            .keys()
            .filter(|&name| !complaints.contains_key(name))
            .for_each(|name| fs::remove_file(path(name)).unwrap());
        complaints
    }

    /// Builds `names`, without those that fail, and returns the rest.
    fn sift<'a>(&self, mut names: Vec<&'a str>, complaints: &mut BTreeMap<String, Complaint>) -> Vec<&'a str> {
        let (ended, messages) = self.compile(&names);
        let mut blamed = Vec::new();
        for &name in &names {
            let mut own: Vec<&str> = messages.lines().filter(|line| line.starts_with(&format!("{name}.rs:"))).collect();
            let is_fatal = own.iter().any(|line| line.contains(": error"));
            own.retain(|line| !is_fatal || line.contains(": error"));
            blamed.extend(is_fatal.then_some(name));
            complaints.extend((!own.is_empty()).then(|| (name.into(), Complaint { is_fatal, text: own.join("\n") })));
        }
        let Err(failure) = ended else { return names };
        // A crash or a hang names no file, so each is tried alone.
        names = match names[..] {
            _ if !blamed.is_empty() => names.into_iter().filter(|name| !blamed.contains(name)).collect(),
            [] => panic!("rustc {failure} on no function at all:\n{messages}"),
            [name] => {
                complaints
                    .insert(name.into(), Complaint { is_fatal: true, text: format!("rustc {failure}\n{messages}") });
                Vec::new()
            }
            _ => {
                let sound: Vec<_> = names.iter().flat_map(|&name| self.sift(vec![name], complaints)).collect();
                assert!(sound.len() < names.len(), "rustc {failure}, but on no one of {names:?}:\n{messages}");
                sound
            }
        };
        self.sift(names, complaints)
    }

    fn compile(&self, names: &[&str]) -> (Result<(), String>, String) {
        let modules: String = names.iter().map(|name| format!("mod {name};\n")).collect();
        let functions: String = names.iter().map(|name| format!("({name:?}, {name}::call), ")).collect();
        let main = format!(
            "#![forbid(unsafe_code)]\n#![allow({ALLOWED})]\n{modules}fn main() {{ driver::serve(&[{functions}]) }}\n"
        );
        fs::write(self.directory.join("main.rs"), main).unwrap();
        let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc.args(["main.rs", "--edition=2024", "--error-format=short", "-Cstrip=symbols"]);
        if self.profile == Profile::Release {
            rustc.args(["-Copt-level=2", "-Ccodegen-units=1"]);
        }
        rustc.arg(format!("-Ldependency={}", self.libraries.join("deps").display()));
        for library in ["driver", "dp_runtime"] {
            rustc.arg(format!("--extern={library}={}", self.libraries.join(format!("lib{library}.rlib")).display()));
        }
        let (ended, _, messages) = self.finish(&mut rustc, PATIENCE[0] + PATIENCE[1] * names.len() as u32);
        (ended, messages)
    }

    /// The runs of a function on lines of arguments, and why they stop short if they do.
    pub fn run(&self, name: &str, mode: &str, requests: &[&str]) -> (Vec<Run>, Result<(), String>) {
        let path = self.directory.join("requests.txt");
        fs::write(&path, requests.iter().flat_map(|line| [line, "\n"]).collect::<String>()).unwrap();
        let mut command = Command::new(self.directory.join("main"));
        command.args([name, mode]).env("RAYON_NUM_THREADS", "3").stdin(File::open(path).unwrap());
        let (ended, replies, messages) = self.finish(&mut command, PATIENCE[0]);
        let run = |line: &str| {
            let [request, instructions, rows, outcome, text] = *line.splitn(5, '\t').collect::<Vec<_>>() else {
                return None;
            };
            let (instructions, outcome, text) = (instructions.into(), outcome.into(), text.into());
            Some(Run { request: request.parse().ok()?, instructions, used_lanes: rows != "0", outcome, text })
        };
        (replies.lines().filter_map(run).collect(), ended.map_err(|failure| format!("{failure}: {messages:.300}")))
    }

    /// How a process ended, with its output and its errors.
    fn finish(&self, command: &mut Command, patience: Duration) -> (Result<(), String>, String, String) {
        let paths = ["stdout.txt", "stderr.txt"].map(|name| self.directory.join(name));
        let [output, errors] = paths.each_ref().map(|path| File::create(path).unwrap());
        let mut child = command.current_dir(&self.directory).stdout(output).stderr(errors).spawn().unwrap();
        let start = Instant::now();
        let ended = loop {
            match child.try_wait().unwrap() {
                Some(status) => break status.success().then_some(()).ok_or(format!("ended with {status}")),
                None if start.elapsed() > patience => {
                    child.kill().and_then(|()| child.wait()).unwrap();
                    break Err(format!("was still running after {patience:?}"));
                }
                None => thread::sleep(Duration::from_millis(4)),
            }
        };
        let [output, errors] = paths.map(|path| fs::read_to_string(path).unwrap());
        (ended, output, errors)
    }
}

/// Errors or warnings.
pub struct Complaint {
    pub is_fatal: bool,
    pub text: String,
}
