//! Drives a trace's page in headless Chromium, which must be on the `PATH`.

use dp_runtime::record;
use std::fs;
use std::path::Path;
use std::process::Command;

const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--virtual-time-budget=30000",
    "--dump-dom",
];

pub fn page<R>(run: impl FnOnce() -> R) -> String {
    record(run).1.to_html()
}

/// The lines that `script` passes to `say`, when it runs on the page with the helpers in `probe.js`.
pub fn browse(name: &str, page: &str, flags: &[&str], script: &str) -> Vec<String> {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trace").join(name);
    let (file, profile) = (directory.join("page.html"), directory.join("profile"));
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&profile).unwrap();
    let probe = include_str!("probe.js");
    fs::write(&file, format!("{page}<script>{{ {probe} report(async (say) => {{ {script} }}); }}</script>")).unwrap();
    // Chromium refuses to start its sandbox as root.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let output = Command::new("chromium")
        .args(FLAGS.iter().chain(flags))
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.display()))
        .arg(&file)
        .output()
        .expect("`chromium` is on the PATH");
    let document = String::from_utf8_lossy(&output.stdout);
    let report = document.split_once("data-report=\"").and_then(|(_, rest)| rest.split('"').next());
    let report = report.unwrap_or_else(|| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)));
    percent_decoded(report).lines().map(String::from).collect()
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes: Vec<u8> = parts.next().unwrap_or_default().into();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}
