//! Hunts for miscompilation: random programs must give what an independent interpreter allows, in every fill and
//! instruction set. `docs/testing.md` has the commands.

mod batch;
#[expect(dead_code, reason = "the generated crate uses it, and it is checked here")]
mod driver;
mod generate;
mod oracle;
mod program;
mod source;

use batch::{Crate, Run};
use generate::inputs::{Case, cases};
use program::{Fill, Program};
use std::collections::BTreeMap;
use std::{env, fs, thread};

const PROGRAMS_IN_A_BATCH: usize = 24;
/// The interpreter recurses once for each cell in a chain.
const INTERPRETER_STACK: usize = 1 << 30;

#[test]
#[ignore = "compiles a crate of random programs"]
fn debug_builds_give_what_the_language_allows() {
    hunt("dev", 24);
}

#[test]
#[ignore = "compiles a crate of random programs"]
fn release_builds_give_what_the_language_allows() {
    hunt("release", generate::THEMES.len() as u64);
}

#[test]
fn the_macro_accepts_every_generated_program() {
    for seed in 0..120 {
        let program = generate::program(seed);
        for &fill in &program.fills {
            let source = source::function(&program, fill);
            let expansion = dp_compiler::expand(format!("::dp_runtime; {source}").parse().unwrap()).to_string();
            let error = expansion.split_once("compile_error").map(|(_, rest)| rest.split('}').next());
            assert_eq!(error, None, "seed {seed}:\n{source}");
        }
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

fn hunt(profile: &'static str, programs: u64) {
    let wanted = env::var("DP_THEME").ok().map(|name| {
        let named = generate::THEMES.into_iter().find(|theme| format!("{theme:?}").eq_ignore_ascii_case(&name));
        named.unwrap_or_else(|| panic!("DP_THEME names no theme: {name}"))
    });
    let seeds = (setting("DP_SEED", 0)..).filter(|&seed| wanted.is_none_or(|theme| generate::theme(seed) == theme));
    let seeds: Vec<u64> = seeds.take(setting("DP_PROGRAMS", programs) as usize).collect();
    let mut hunt = Hunt { generated: Crate::new(profile), counts: BTreeMap::new(), wrong_seeds: Vec::new() };
    for batch in seeds.chunks(PROGRAMS_IN_A_BATCH) {
        hunt.batch(batch);
        println!("{profile}, up to seed {}: {:?}", batch[batch.len() - 1], hunt.counts);
    }
    let Hunt { wrong_seeds, counts, .. } = hunt;
    assert!(wrong_seeds.is_empty(), "of {} programs, these went wrong: {wrong_seeds:?}", seeds.len());
    if seeds.len() >= PROGRAMS_IN_A_BATCH {
        assert!(counts["gave value"] * 3 > counts["runs"], "too few runs end in a value: {counts:?}");
        assert!(
            counts["stencils in lanes"] * 4 >= counts["stencils"],
            "too few stencils meet the vector engine: {counts:?}"
        );
    }
}

struct Hunt {
    generated: Crate,
    counts: BTreeMap<String, usize>,
    wrong_seeds: Vec<u64>,
}

impl Hunt {
    fn count(&mut self, what: impl Into<String>, more: usize) {
        *self.counts.entry(what.into()).or_default() += more;
    }

    fn batch(&mut self, seeds: &[u64]) {
        let programs: Vec<(u64, Program)> = seeds.iter().map(|&seed| (seed, generate::program(seed))).collect();
        let cases: Vec<Vec<Case>> = thread::scope(|scope| {
            let interpret = || programs.iter().map(|(seed, program)| cases(program, *seed)).collect();
            let interpreter = thread::Builder::new().stack_size(INTERPRETER_STACK).spawn_scoped(scope, interpret);
            self.generated.build(&programs);
            interpreter.unwrap().join().unwrap()
        });
        for (position, ((seed, program), cases)) in programs.iter().zip(&cases).enumerate() {
            let replies = self.generated.run(cases.iter().map(|case| (position, case.inputs.line(&program.shape))));
            assert_eq!(replies.len(), cases.len());
            self.count("programs", 1);
            self.count("functions", program.fills.len());
            self.count("inputs", cases.len());
            let mut runs = cases.iter().zip(&replies).flat_map(|(case, runs)| runs.iter().map(move |run| (case, run)));
            for (_, run) in runs.clone() {
                self.count("runs", 1);
                self.count(format!("gave {}", run.outcome), 1);
                self.count(format!("on {}", run.instructions), 1);
            }
            let in_lanes = runs.clone().filter(|(_, run)| run.used_lanes).count();
            self.count("runs in lanes", in_lanes);
            self.count("programs in lanes", usize::from(in_lanes > 0));
            self.count("stencils", usize::from(program.shape.is_stencil()));
            self.count("stencils in lanes", usize::from(program.shape.is_stencil() && in_lanes > 0));
            if let Some(mismatch) = runs.find_map(|(case, run)| self.mismatch(*seed, program, case, run)) {
                println!("{mismatch}\n");
                self.wrong_seeds.push(*seed);
            }
        }
    }

    fn mismatch(&self, seed: u64, program: &Program, Case { inputs, allowed }: &Case, run: &Run) -> Option<String> {
        let fill = *program.fills.iter().find(|&&fill| source::name(fill) == run.fill).unwrap();
        let problem = match (run.outcome.as_str(), &allowed.answers) {
            ("value", Some(answers)) if answers.join(";") == run.text => return None,
            ("value", Some(answers)) => {
                let given: Vec<&str> = run.text.split(';').collect();
                let position = answers.iter().zip(&given).take_while(|(wanted, given)| wanted == given).count();
                format!("answer {position} is {:?}, not {:?}", given.get(position), answers.get(position))
            }
            ("TooLarge", _) if fill == Fill::Squeezed => return None,
            ("WrongOrder", _) if oracle::may_be_out_of_order(program, fill, inputs) => return None,
            (outcome, _) if allowed.faults.iter().any(|kind| format!("{kind:?}") == outcome) => return None,
            (outcome, answers) => {
                let or_value = if answers.is_some() { " or a value" } else { "" };
                format!("{outcome} ({:.300}), where the language allows {:?}{or_value}", run.text, allowed.faults)
            }
        };
        let (path, line) = (self.generated.directory.join(format!("seed-{seed}.txt")), inputs.line(&program.shape));
        fs::write(&path, &line).unwrap();
        Some(format!(
            "DP_SEED={seed} DP_PROGRAMS=1, on {}: {problem}\n{}arguments, in full in {}: {line:.300}",
            run.instructions,
            source::function(program, fill),
            path.display(),
        ))
    }
}
