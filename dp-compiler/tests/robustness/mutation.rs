//! Programs as an editor sees them: half typed, or with a token out of place.

use crate::expand;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// A linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }
}

/// The functions of `programs.txt`, one by one.
fn programs() -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = include_str!("programs.txt").parse::<TokenStream>().unwrap().into_iter().collect();
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    tokens.split_inclusive(is_body).map(<[_]>::to_vec).collect()
}

/// Every token at every depth, parents first.
fn flattened(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let with_children = |token: TokenTree| match &token {
        TokenTree::Group(group) => [vec![token.clone()], flattened(group.stream())].concat(),
        _ => vec![token],
    };
    tokens.into_iter().flat_map(with_children).collect()
}

/// Replaces each token by what `edit` gives for it and its place in [`flattened`]. `None` keeps it.
fn edited(
    tokens: impl IntoIterator<Item = TokenTree>,
    place: &mut usize,
    edit: &impl Fn(usize, &TokenTree) -> Option<Vec<TokenTree>>,
) -> TokenStream {
    let mut output = TokenStream::new();
    for token in tokens {
        *place += 1;
        output.extend(match (edit(*place - 1, &token), token) {
            (Some(replacement), _) => replacement,
            (None, TokenTree::Group(group)) => {
                vec![Group::new(group.delimiter(), edited(group.stream(), place, edit)).into()]
            }
            (None, token) => vec![token],
        });
    }
    output
}

#[track_caller]
fn assert_answers(program: &TokenStream) {
    let output = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(program)));
    let output = output.unwrap_or_else(|_| panic!("the macro panicked on: {program}"));
    assert!(
        program.is_empty() || output.contains("fn ") || output.contains("compile_error"),
        "no answer to: {program}"
    );
}

#[test]
fn every_prefix_of_a_program_gets_an_answer() {
    for program in programs() {
        for length in 0..=flattened(program.clone()).len() {
            assert_answers(&edited(program.clone(), &mut 0, &|place, _| (place >= length).then(Vec::new)));
        }
    }
}

/// `DP_MUTATIONS` sets the number of rounds.
#[test]
fn every_mutation_of_a_program_gets_an_answer() {
    let programs = programs();
    let pool = flattened(programs.concat());
    let rounds = std::env::var("DP_MUTATIONS").map_or(1000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = Random(seed);
        let mut program: TokenStream = programs[random.below(programs.len())].iter().cloned().collect();
        for _ in 0..=random.below(3) {
            program = mutated(program, &pool, &mut random);
        }
        assert_answers(&program);
    }
}

/// Most mutations swap a token for one of its kind, since those get past the parser to the later stages.
fn mutated(program: TokenStream, pool: &[TokenTree], random: &mut Random) -> TokenStream {
    let own = flattened(program.clone());
    let target = random.below(own.len());
    let same_kind = |other: &&TokenTree| match (&own[target], other) {
        (TokenTree::Group(a), TokenTree::Group(b)) => a.delimiter() == b.delimiter(),
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(*b),
    };
    let donors: Vec<&TokenTree> = if random.below(2) == 0 { &own[..] } else { pool }.iter().filter(same_kind).collect();
    let stranger = pool[random.below(pool.len())].clone();
    let replacement = match random.below(10) {
        0 => Vec::new(),
        1 => vec![own[target].clone(); 2],
        2 => vec![stranger, own[target].clone()],
        3 => vec![Group::new(Delimiter::None, own[target].clone().into()).into()],
        _ => vec![donors.get(random.below(donors.len() + 1)).map_or(stranger, |&donor| donor.clone())],
    };
    edited(program, &mut 0, &|place, _| (place == target).then(|| replacement.clone()))
}
