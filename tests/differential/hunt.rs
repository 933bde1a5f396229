//! Takes batches of seeds from programs to findings, and keeps the counts.

use crate::batch::{Profile, Workshop};
use crate::generate::inputs::{Case, cases};
use crate::program::{Fill, Program, Variant};
use crate::{generate, source, verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::{Duration, Instant};

/// Far beyond what a busy machine explains: only work that doubles with each `let` gets there.
const SLOWEST_EXPANSION: Duration = Duration::from_secs(10);

pub struct Hunt {
    workshop: Workshop,
    pub counts: BTreeMap<String, usize>,
    /// The seeds that went wrong, by the way in which they did.
    pub findings: BTreeMap<&'static str, BTreeSet<u64>>,
}

/// A variant of the program with a seed.
struct Function<'a> {
    seed: u64,
    program: &'a Program,
    variant: Variant,
    name: String,
}

impl Function<'_> {
    /// Its source, unless the macro is so slow on it that it would hold up the batch.
    fn module(&self) -> Result<String, String> {
        let start = Instant::now();
        source::expansion(self.program, self.variant);
        match start.elapsed() {
            time if time > SLOWEST_EXPANSION => Err(format!("the macro takes {time:.0?}")),
            _ => source::module(self.program, self.variant),
        }
    }
}

fn functions(seed: u64, program: &Program) -> impl Iterator<Item = Function<'_>> {
    let variants = program.variants.iter().enumerate();
    variants.map(move |(number, &variant)| Function { seed, program, variant, name: format!("seed_{seed}_{number}") })
}

impl Hunt {
    pub fn new(profile: Profile, first_seed: u64) -> Self {
        Self {
            workshop: Workshop::new(profile, &format!("from-{first_seed}")),
            counts: BTreeMap::new(),
            findings: BTreeMap::new(),
        }
    }

    fn count(&mut self, what: impl Into<String>, more: usize) {
        *self.counts.entry(what.into()).or_default() += more;
    }

    fn report(&mut self, kind: &'static str, function: &Function, details: &str) {
        let Function { seed, program, variant, .. } = *function;
        println!(
            "DP_SEED={seed} DP_PROGRAMS=1, {:?}: {kind}: {details:.1500}\n{}",
            variant.fill,
            source::file(program, variant)
        );
        self.findings.entry(kind).or_default().insert(seed);
    }

    pub fn batch(&mut self, seeds: &[u64]) {
        let programs: Vec<(u64, Program)> = seeds.iter().map(|&seed| (seed, generate::program(seed))).collect();
        let mut modules = BTreeMap::new();
        for function in programs.iter().flat_map(|(seed, program)| functions(*seed, program)) {
            match function.module() {
                Ok(text) => drop(modules.insert(function.name, text)),
                Err(errors) => self.report("does not expand", &function, &errors),
            }
        }
        let complaints = self.workshop.build(&modules);
        for (seed, program) in &programs {
            let cases = cases(program, *seed);
            let cases: Vec<(&Case, String)> =
                cases.iter().map(|case| (case, case.inputs.line(&program.shape))).collect();
            self.count("programs", 1);
            self.count("inputs", cases.len());
            let mut used_lanes = false;
            for function in functions(*seed, program).filter(|function| modules.contains_key(&function.name)) {
                let complaint = complaints.get(&function.name);
                if let Some(complaint) = complaint {
                    self.report(
                        if complaint.is_fatal { "does not compile" } else { "warns" },
                        &function,
                        &complaint.text,
                    );
                }
                if complaint.is_none_or(|complaint| !complaint.is_fatal) {
                    used_lanes |= self.compare(&function, &cases);
                }
            }
            self.count("programs in lanes", used_lanes.into());
        }
    }

    /// Reports the first call that goes wrong. Returns whether any met the vector engine.
    fn compare(&mut self, function: &Function, cases: &[(&Case, String)]) -> bool {
        let (program, fill) = (function.program, function.variant.fill);
        let defined = cases.iter().filter(|(case, _)| verdict::is_defined(program, fill, case));
        let (cases, lines): (Vec<&Case>, Vec<&str>) = defined.map(|(case, line)| (case, line.as_str())).unzip();
        let mode = match fill {
            Fill::Inferred | Fill::Declared | Fill::Transposed | Fill::Squeezed | Fill::Batched => "lanes",
            Fill::Parallel => "threads",
            _ => "scalar",
        };
        let (runs, ended) = self.workshop.run(&function.name, mode, &lines);
        self.count(format!("as {}", format!("{fill:?}").split('(').next().unwrap()), 1);
        self.count("runs", runs.len());
        runs.iter().for_each(|run| self.count(format!("gave {}", run.outcome), 1));
        let mismatch = runs.iter().find_map(|run| {
            let problem = verdict::mismatch(program, fill, cases[run.request], run)?;
            Some((run.request, format!("on {}, {problem}", run.instructions)))
        });
        if let Some((request, problem)) = mismatch {
            let path = self.workshop.directory.join(format!("{}.txt", function.name));
            fs::write(&path, lines[request]).unwrap();
            self.report(
                "wrong result",
                function,
                &format!("{problem}\narguments, in full in {}: {:.300}", path.display(), lines[request]),
            );
        }
        if let Err(failure) = ended {
            self.report("does not return", function, &format!("after {} runs, it {failure}", runs.len()));
        }
        runs.iter().any(|run| run.used_lanes)
    }
}
