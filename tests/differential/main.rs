//! Hunts for miscompilation: random programs must compile, and give what an independent interpreter allows, in every
//! spelling, fill and instruction set. `docs/testing.md` has the commands.

mod batch;
mod dice;
#[expect(dead_code, reason = "the generated programs use it, and it is checked here")]
mod driver;
mod generate;
mod hunt;
mod oracle;
mod program;
mod source;
mod verdict;

use batch::Profile;
use hunt::Hunt;
use std::time::Instant;
use std::{env, thread};

const PROGRAMS_IN_A_BATCH: usize = 30;
/// The interpreter recurses once for each cell in a chain.
const INTERPRETER_STACK: usize = 1 << 30;

#[test]
#[ignore = "compiles random programs"]
fn debug_builds_give_what_the_language_allows() {
    with_a_deep_stack(|| hunt(Profile::Debug, 0));
}

#[test]
#[ignore = "compiles random programs"]
fn release_builds_give_what_the_language_allows() {
    with_a_deep_stack(|| hunt(Profile::Release, 30));
}

#[test]
fn the_macro_accepts_every_generated_program() {
    for seed in 0..300 {
        let program = generate::program(seed);
        for &variant in &program.variants {
            let (source, expansion) = (source::file(&program, variant), source::expansion(&program, variant));
            let error = expansion.split_once("compile_error").map(|(_, rest)| rest.split('}').next());
            assert_eq!(error, None, "seed {seed}:\n{source}");
        }
    }
}

fn with_a_deep_stack(work: fn()) {
    let worker = thread::Builder::new().stack_size(INTERPRETER_STACK).spawn(work).unwrap();
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

fn hunt(profile: Profile, default_seed: u64) {
    let wanted = env::var("DP_THEME").ok().map(|name| {
        let named = (0..32).map(generate::theme).find(|theme| format!("{theme:?}").eq_ignore_ascii_case(&name));
        named.unwrap_or_else(|| panic!("DP_THEME names no theme: {name}"))
    });
    let first = setting("DP_SEED", default_seed);
    let seeds = (first..).filter(|&seed| wanted.is_none_or(|theme| generate::theme(seed) == theme));
    let only_solutions = setting("DP_SOLUTIONS", 0) > 0;
    let seeds = seeds.filter(|&seed| !only_solutions || generate::program(seed).asks_about_solutions());
    let only_bounds = setting("DP_BOUNDS", 0) > 0;
    let seeds = seeds.filter(|&seed| !only_bounds || generate::program(seed).is_bounded());
    let seeds: Vec<u64> = seeds.take(setting("DP_PROGRAMS", 30) as usize).collect();
    let (mut hunt, start) = (Hunt::new(profile, first), Instant::now());
    for batch in seeds.chunks(PROGRAMS_IN_A_BATCH) {
        hunt.batch(batch);
        let (last, Hunt { counts, findings, .. }) = (batch[batch.len() - 1], &hunt);
        println!(
            "{profile:?}, up to seed {last} in {:.0?}: {counts:?}\nfindings so far: {findings:?}\n",
            start.elapsed()
        );
    }
    let Hunt { findings, counts, .. } = hunt;
    assert!(findings.is_empty(), "of {} programs, these went wrong: {findings:?}", seeds.len());
    if seeds.len() >= PROGRAMS_IN_A_BATCH
        && wanted.is_none()
        && !only_solutions
        && !only_bounds
        && setting("DP_EXPANDED", 0) == 0
    {
        assert!(counts["gave value"] * 3 > counts["runs"], "too few runs end in a value: {counts:?}");
        assert!(counts["programs in lanes"] * 15 >= seeds.len(), "too few programs meet the vector engine: {counts:?}");
    }
}
