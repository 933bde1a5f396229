//# Ways
/// One part of a rule, in postfix: the rule is a sum of cells, terms and choices.
#[derive(Clone)]
#[allow(dead_code)]
enum NAMEPart<K, L> {
    Cell(K),
    Pick(L),
    EndOfPick,
    Term(TYPE),
    Add,
    Subtract,
    /// The worst value that a solution of the cell may have.
    Bound(TYPE),
    /// The candidates that have a solution, each with its value.
    Choice(Vec<(TYPE, Vec<NAMEPart<K, L>>)>),
}

/// All the solutions of a cell, as a graph of choices. A solution takes one candidate of the
/// first choice, and one of each choice that a candidate taken refers to by `Cell`.
struct NAME<L> {
    choices: Vec<Vec<(TYPE, Vec<NAMEPart<usize, L>>)>>,
}

/// A solution of one choice: its merit, its candidate, and the rank of the solution that it
/// takes for each choice in that, up to the last that is not 0.
#[derive(Clone, PartialEq)]
#[allow(dead_code)]
struct NAMERanked {
    merit: TYPE,
    /// Among equals, the one that was met first comes first.
    met: std::cmp::Reverse<(usize, usize)>,
    ranks: Vec<usize>,
}

impl Eq for NAMERanked {}

impl PartialOrd for NAMERanked {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for NAMERanked {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.merit, self.met).partial_cmp(&(other.merit, other.met)).expect("NaN")
    }
}

#[allow(dead_code)]
impl<L: Clone> NAME<L> {
    /// Follows `rule` from `start`, which has no candidate if the cell has no solution.
    fn of<K: std::hash::Hash + Eq + Clone>(
        start: Vec<(TYPE, Vec<NAMEPart<K, L>>)>,
        mut rule: impl FnMut(K) -> (TYPE, Vec<NAMEPart<K, L>>),
    ) -> Self {
        let (mut choices, mut numbers) = (Vec::new(), std::collections::HashMap::new());
        let mut pending = std::collections::VecDeque::from(vec![start]);
        while let Some(candidates) = pending.pop_front() {
            let mut number = |part| {
                let next = choices.len() + 1 + pending.len();
                match part {
                    NAMEPart::Cell(cell) => NAMEPart::Cell(*numbers.entry(cell).or_insert_with_key(|cell: &K| {
                        pending.push_back(vec![rule(cell.clone())]);
                        next
                    })),
                    NAMEPart::Choice(candidates) => {
                        pending.push_back(candidates);
                        NAMEPart::Cell(next)
                    }
                    NAMEPart::Pick(label) => NAMEPart::Pick(label),
                    NAMEPart::EndOfPick => NAMEPart::EndOfPick,
                    NAMEPart::Term(term) => NAMEPart::Term(term),
                    NAMEPart::Bound(bound) => NAMEPart::Bound(bound),
                    NAMEPart::Add => NAMEPart::Add,
                    NAMEPart::Subtract => NAMEPart::Subtract,
                }
            };
            let numbered = |(value, parts): (_, Vec<_>)| (value, parts.into_iter().map(&mut number).collect());
            let choice = candidates.into_iter().map(numbered).collect();
            choices.push(choice);
        }
        Self { choices }
    }

    /// The choices directly within a candidate.
    fn within(parts: &[NAMEPart<usize, L>]) -> impl Iterator<Item = usize> + '_ {
        parts.iter().filter_map(|part| if let NAMEPart::Cell(choice) = part { Some(*choice) } else { None })
    }

    /// The choices, each before those within it.
    fn order(&self) -> Vec<usize> {
        let inner = |choice: usize| self.choices[choice].iter().flat_map(|(_, parts)| Self::within(parts));
        let (mut users, mut order, mut next) = (vec![0; self.choices.len()], vec![0], 0);
        (0..users.len()).flat_map(inner).for_each(|choice| users[choice] += 1);
        while let Some(&outer) = order.get(next) {
            for choice in inner(outer) {
                users[choice] -= 1;
                order.extend(Some(choice).filter(|_| users[choice] == 0));
            }
            next += 1;
        }
        order
    }

    /// Works one part into a stack of operands.
    fn compute(operands: &mut Vec<TYPE>, part: &NAMEPart<usize, L>) {
        let operand = match part {
            NAMEPart::Term(term) => return operands.push(*term),
            NAMEPart::Add => operands.pop().unwrap(),
            NAMEPart::Subtract => -operands.pop().unwrap(),
            _ => return,
        };
        *operands.last_mut().unwrap() += operand;
    }

    /// One solution. `take` is given each choice and its rank, and gives the candidate and the ranks within it.
    fn follow<T>(
        &self,
        rank: usize,
        mut take: impl FnMut(usize, usize) -> (usize, Vec<usize>),
        cell: fn(TYPE) -> T,
    ) -> SUPPORT::Solution<T, L> {
        let (mut picks, mut depth, mut operands) = (Vec::new(), 0, Vec::new());
        let start = [NAMEPart::Cell(0)];
        let mut open = vec![(start.iter(), vec![rank].into_iter())];
        while let Some((parts, ranks)) = open.last_mut() {
            match parts.next() {
                None => drop(open.pop()),
                Some(&NAMEPart::Cell(choice)) => {
                    let (candidate, ranks) = take(choice, ranks.next().unwrap_or(0));
                    open.push((self.choices[choice][candidate].1.iter(), ranks.into_iter()));
                }
                Some(NAMEPart::Pick(label)) => {
                    picks.push((label.clone(), depth));
                    depth += 1;
                }
                Some(NAMEPart::EndOfPick) => depth -= 1,
                Some(part) => Self::compute(&mut operands, part),
            }
        }
        SUPPORT::Solution::new(cell(operands[0]), picks)
    }
}

//# count_best
impl<L: Clone> NAME<L> {
    /// How many solutions take a best candidate in every choice. `sign` is -1 if the least is best.
    fn count_best<N: Clone + std::ops::Add<Output = N> + std::ops::Mul<Output = N>>(mut self, sign: TYPE, [zero, one]: [N; 2]) -> N {
        for candidates in &mut self.choices {
            let best = candidates.iter().map(|(value, _)| sign * *value).reduce(TYPE::max);
            candidates.retain(|(value, _)| Some(sign * *value) == best);
        }
        // Only what the best candidates lead to is counted, as other counts might not fit.
        let (mut counts, mut pending) = (vec![None::<N>; self.choices.len()], vec![0]);
        while let Some(&choice) = pending.last() {
            let (candidates, waiting) = (&self.choices[choice], pending.len());
            pending.extend(candidates.iter().flat_map(|(_, parts)| Self::within(parts)).filter(|&inner| counts[inner].is_none()));
            if pending.len() == waiting {
                let ways = |parts| Self::within(parts).fold(one.clone(), |ways, inner| ways * counts[inner].clone().unwrap());
                counts[choice] = Some(candidates.iter().fold(zero.clone(), |count, (_, parts)| count + ways(parts)));
                pending.pop();
            }
        }
        counts.swap_remove(0).unwrap()
    }
}

//# top
impl<L: Clone> NAME<L> {
    /// The `k` best solutions, by the lazy algorithm of Huang and Chiang: the next best of a
    /// choice is one that it has found, with one rank raised. `sign` is -1 if the least is best.
    fn top<T>(&self, sign: TYPE, k: usize, cell: fn(TYPE) -> T) -> Vec<SUPPORT::Solution<T, L>> {
        let first_of = |(candidate, (value, _)): (usize, &(TYPE, _))| {
            NAMERanked { merit: sign * *value, met: std::cmp::Reverse((0, candidate)), ranks: Vec::new() }
        };
        let mut waiting: Vec<std::collections::BinaryHeap<_>> =
            self.choices.iter().map(|candidates| candidates.iter().enumerate().map(first_of).collect()).collect();
        let mut found: Vec<Vec<_>> = waiting.iter_mut().map(|heap| heap.pop().into_iter().collect()).collect();
        let (mut succeeded, mut is_complete, mut met) = (vec![0; found.len()], vec![false; found.len()], 0);
        let mut wanting = Vec::new();
        while found[0].len() < k && !is_complete[0] {
            let choice = wanting.pop().unwrap_or(0);
            let is_tied = waiting[choice].peek().map(|next| next.merit) == found[choice].last().map(|last| last.merit);
            let Some(parent) = found[choice].get(succeeded[choice]).filter(|_| !is_tied) else {
                is_complete[choice] = waiting[choice].is_empty();
                found[choice].extend(waiting[choice].pop());
                continue;
            };
            let candidate = (parent.met.0).1;
            let parts = &self.choices[choice][candidate].1;
            let rank = |slot: usize| parent.ranks.get(slot).copied().unwrap_or(0);
            // No rank before the last one raised may rise, so that no solution comes twice.
            let raised = || Self::within(parts).enumerate().skip(parent.ranks.len().saturating_sub(1));
            let is_missing = |&(slot, inner): &(usize, usize)| found[inner].len() <= rank(slot) + 1;
            if let Some((_, behind)) = raised().find(|it| is_missing(it) && !is_complete[it.1]) {
                wanting.extend([choice, behind].iter());
                continue;
            }
            for (slot, _) in raised().filter(|it| !is_missing(it)) {
                let ranks: Vec<usize> = (0..slot).map(rank).chain(Some(rank(slot) + 1)).collect();
                let (mut operands, mut taken) = (Vec::new(), ranks.iter().copied());
                for part in parts {
                    match part {
                        NAMEPart::Cell(inner) => operands.push(sign * found[*inner][taken.next().unwrap_or(0)].merit),
                        _ => Self::compute(&mut operands, part),
                    }
                }
                let merit = sign * operands[0];
                if !matches!(parts[0], NAMEPart::Bound(bound) if merit < sign * bound) {
                    met += 1;
                    waiting[choice].push(NAMERanked { merit, met: std::cmp::Reverse((met, candidate)), ranks });
                }
            }
            succeeded[choice] += 1;
            wanting.push(choice);
        }
        let take = |choice: usize, rank: usize| ((found[choice][rank].met.0).1, found[choice][rank].ranks.clone());
        (0..found[0].len().min(k)).map(|rank| self.follow(rank, take, cell)).collect()
    }
}

//# weights
#[allow(dead_code)]
impl<L: Clone> NAME<L> {
    /// How likely each candidate of a choice is. `sign` is -1 if the least is best.
    fn chances(&self, choice: usize, sign: TYPE, temperature: TYPE) -> Vec<f64> {
        let merits: Vec<f64> = self.choices[choice].iter().map(|(value, _)| (sign * value).into()).collect();
        let best = (0..merits.len()).reduce(|best, next| if merits[next] > merits[best] { next } else { best });
        let weight = |candidate: usize| match f64::from(temperature) {
            heat if heat > 0.0_f64 => ((merits[candidate] - merits[best.unwrap()]) / heat).exp(),
            _ => f64::from(u8::from(Some(candidate) == best)),
        };
        let total: f64 = (0..merits.len()).map(weight).sum();
        (0..merits.len()).map(|candidate| weight(candidate) / total).collect()
    }

    /// Draws a solution, choice by choice.
    fn sample(&self, sign: TYPE, temperature: TYPE, mut random: impl FnMut() -> f64) -> Option<SUPPORT::Solution<TYPE, L>> {
        let draw = |choice: usize, _| {
            let chances = self.chances(choice, sign, temperature);
            let (mut rest, mut drawn) = (if chances.len() > 1 { random() } else { 0.0 }, 0);
            for (candidate, chance) in chances.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0) {
                (drawn, rest) = (candidate, rest - chance);
                if rest < 0.0 {
                    break;
                }
            }
            (drawn, Vec::new())
        };
        self.choices[0].first().map(|_| self.follow(0, draw, |value| value))
    }

    /// The backward pass: each choice shares its expected uses out among its candidates.
    fn marginals(&self, sign: TYPE, temperature: TYPE, mut report: impl FnMut(&L, TYPE)) {
        let mut uses = vec![0.0; self.choices.len()];
        uses[0] = 1.0;
        for choice in self.order() {
            for ((_, parts), chance) in self.choices[choice].iter().zip(self.chances(choice, sign, temperature)) {
                let share = uses[choice] * chance;
                for part in parts {
                    match part {
                        NAMEPart::Cell(inner) => uses[*inner] += share,
                        NAMEPart::Pick(label) => report(label, share as TYPE),
                        _ => {}
                    }
                }
            }
        }
    }
}

//# score
/// A cell with room to add others to it.
fn NAME(cell: TYPE) -> i128 {
    assert!(cell.abs_diff(0) >> 100 == 0, "overflow");
    cell as i128
}

//# Score
/// A `Number` to add up: an integer in 128 bits, or a float of either size. The other two parts are 0.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct NAME(i128, f32, f64);

#[allow(dead_code)]
impl NAME {
    fn of<S: SUPPORT::Number>(cell: S) -> Self {
        assert!(S::IS_FLOAT || cell.real().abs() < 1e30, "overflow");
        match (S::IS_FLOAT, std::mem::size_of::<S>()) {
            (false, _) => Self(cell.rank(), 0.0, 0.0),
            (true, 4) => Self(0, cell.real() as f32, 0.0),
            (true, _) => Self(0, 0.0, cell.real()),
        }
    }

    fn cell<S: SUPPORT::Number>(self) -> S {
        if S::IS_FLOAT { S::of_real(f64::from(self.1) + self.2) } else { S::of(self.0) }
    }

    fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl std::ops::AddAssign for NAME {
    fn add_assign(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1, self.2 + other.2);
    }
}

impl std::ops::Mul for NAME {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1, self.2 * other.2)
    }
}

impl std::ops::Neg for NAME {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1, -self.2)
    }
}
