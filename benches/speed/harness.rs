//! Times solvers side by side, and checks that they agree.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Debug;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

const CATALOGUE: &str = "catalogue: ";
const ROUNDS: usize = 7;
/// Quick solvers repeat until a sample is this long, and slow ones stop after this much in all.
const SAMPLE: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(4);

/// Something to measure `dp!` against.
pub struct Baseline<'a, T> {
    pub name: &'a str,
    /// The least that its time over ours should be, if there is a target.
    pub target: Option<f64>,
    /// Gives `None` if it does other work, so that it has no answer to compare.
    pub run: &'a dyn Fn() -> Option<T>,
}

/// A measured row that has a target.
pub struct Targeted {
    pub work: String,
    pub against: String,
    pub ratio: f64,
    pub target: f64,
}

/// The rows so far that have a target of their own, which the catalogue's do not.
pub static TARGETED: Mutex<Vec<Targeted>> = Mutex::new(Vec::new());

/// The filters on the command line, and the path after `--chart`.
pub fn arguments() -> (Vec<String>, Option<String>) {
    let (mut filters, mut chart, mut arguments) = (Vec::new(), None, std::env::args().skip(1));
    while let Some(argument) = arguments.next() {
        if argument == "--chart" {
            chart = Some(arguments.next().filter(|path| !path.starts_with('-')).expect("`--chart` takes a path"));
        } else if !argument.starts_with('-') {
            filters.push(argument);
        }
    }
    (filters, chart)
}

/// Whether the command line asks for `work`: it names no filter, or a part of `work`.
pub fn is_wanted(work: &str) -> bool {
    let (filters, _) = arguments();
    filters.is_empty() || filters.iter().any(|filter| work.contains(filter))
}

pub fn print_heading() {
    println!("| work | `dp!` | peak heap | against | its time | ratio | target |\n|---|---|---|---|---|---|---|");
}

/// Prints a row for each baseline. Each time is the best of rounds in which all solvers take turns.
pub fn compare<T: PartialEq + Debug>(work: &str, ours: &dyn Fn() -> T, baselines: &[Baseline<T>]) {
    if !is_wanted(work) {
        return;
    }
    let (answer, bytes) = peak_heap(ours);
    for baseline in baselines {
        assert!((baseline.run)().is_none_or(|theirs| theirs == answer), "{work}: {} disagrees", baseline.name);
    }
    let mut best = vec![f64::INFINITY; baselines.len() + 1];
    let start = Instant::now();
    for round in 0.. {
        best[0] = best[0].min(sample(&|| drop(black_box(ours()))));
        for (best, baseline) in best[1..].iter_mut().zip(baselines) {
            *best = best.min(sample(&|| drop(black_box((baseline.run)()))));
        }
        if (round >= 2 && start.elapsed() > PATIENCE) || (round >= ROUNDS && start.elapsed() > PATIENCE / 4) {
            break;
        }
    }
    for (theirs, Baseline { name, target, .. }) in best[1..].iter().zip(baselines) {
        let ratio = theirs / best[0];
        if let Some(target) = target.filter(|_| !work.starts_with(CATALOGUE)) {
            TARGETED.lock().unwrap().push(Targeted { work: work.into(), against: (*name).into(), ratio, target });
        }
        let target =
            target.map_or(String::new(), |target| format!("{target}x{}", if ratio < target { ", missed" } else { "" }));
        println!(
            "| {work} | {} | {} KiB | {name} | {} | {ratio:.2}x | {target} |",
            time(best[0]),
            bytes.div_ceil(1024),
            time(*theirs)
        );
    }
}

/// Compares a function of the catalogue with its plain loop, on a seeded input that is built only if the row is wanted.
pub fn catalogue_row<I, T: PartialEq + Debug>(
    work: &str,
    baseline: &str,
    input: impl FnOnce(&mut fastrand::Rng) -> I,
    ours: impl Fn(&I) -> T,
    by_hand: impl Fn(&I) -> T,
) {
    let work = format!("{CATALOGUE}{work}");
    if is_wanted(&work) {
        let input = input(&mut fastrand::Rng::with_seed(11));
        let by_hand = Baseline { name: baseline, target: Some(0.7), run: &|| Some(by_hand(black_box(&input))) };
        compare(&work, &|| ours(black_box(&input)), &[by_hand]);
    }
}

/// The seconds that one run takes.
fn sample(run: &dyn Fn()) -> f64 {
    let (start, mut runs) = (Instant::now(), 0_u32);
    while start.elapsed() < SAMPLE {
        let batch = runs.max(1);
        (0..batch).for_each(|_| run());
        runs += batch;
    }
    start.elapsed().as_secs_f64() / f64::from(runs)
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

fn peak_heap<T>(run: &dyn Fn() -> T) -> (T, usize) {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let result = run();
    COUNTING.store(false, Relaxed);
    (result, PEAK.load(Relaxed))
}

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, which counts during the one untimed run.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(freed: usize, taken: usize) {
    if COUNTING.load(Relaxed) {
        let live = LIVE.load(Relaxed).saturating_sub(freed) + taken;
        LIVE.store(live, Relaxed);
        PEAK.fetch_max(live, Relaxed);
    }
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(old, layout) }
    }
}
