//# Better
/// The BETTER value, or the first if they are equal.
fn NAME<T: PartialOrd>(a: T, b: T) -> T {
    if b BEATS a { b } else { a }
}

//# Keep
/// Makes a candidate the winner if it is the first, or its value is BETTER.
fn NAME<L, V: PartialOrd>(winner: &mut Option<(L, V)>, label: L, value: V) {
    if winner.as_ref().map_or(true, |(_, best)| value BEATS *best) {
        *winner = Some((label, value));
    }
}

//# Soft
/// The BETTER value, moved a little further by the other: their log-sum-exp.
fn NAME(a: TYPE, b: TYPE, temperature: TYPE) -> TYPE {
    let (best, half_gap) = (if b BEATS a { b } else { a }, (a / 2.0 - b / 2.0).abs());
    if temperature == 0.0 || !half_gap.is_finite() {
        return best;
    }
    best TOWARDS temperature * (-2.0 * (half_gap / temperature)).exp().ln_1p()
}

//# total
/// The VERB of the candidates, from the left.
fn NAME<T: std::ops::TRAIT<Output = T> + std::iter::FOLD>(candidates: Vec<T>) -> T {
    let total = candidates.into_iter().reduce(|a, b| a SYMBOL b);
    total.unwrap_or_else(|| std::iter::empty::<T>().VERB())
}

//# inverse
/// The residue whose product with `value` is 1, by Euclid's extended algorithm.
const fn NAME(value: TYPE, modulus: u128) -> TYPE {
    let (mut a, mut b, mut x, mut y) = (value as i128, modulus as i128, 1, 0);
    while b != 0 {
        (a, b, x, y) = (b, a % b, y, x - a / b * y);
    }
    assert!(a == 1, "no inverse");
    x.rem_euclid(modulus as i128) as TYPE
}

//# wide
/// A cell in 128 bits, where INF is 2^100: it can be added to, and stays out of reach.
const fn NAME(cell: TYPE) -> i128 {
    match cell {
        TYPE::MAX => 1 << 100,
        TYPE::MIN if cell != 0 => -1 << 100,
        _ if (cell > 0) == (cell as i128 > 0) => cell as i128,
        _ => panic!("overflow"),
    }
}

//# narrow
/// A value of 128 bits as a cell. One that is out of reach is INF or -INF.
const fn NAME(value: i128) -> TYPE {
    match value / (1 << 99) {
        0 if value == 0 || ((TYPE::MIN as i128) < value && value < TYPE::MAX as i128) => value as TYPE,
        0 => panic!("overflow"),
        1.. => TYPE::MAX,
        _ => TYPE::MIN,
    }
}

//# fit
/// A value of 128 bits as a cell.
const fn NAME(value: i128) -> TYPE {
    assert!(value >= TYPE::MIN as i128 && value as TYPE as i128 == value, "overflow");
    value as TYPE
}

//# nearest
/// A subscript as a sentinel sees it.
const fn NAME(at: i128) -> i64 {
    if at as i64 as i128 == at { at as i64 } else if at < 0 { i64::MIN } else { i64::MAX }
}

//# Checked
/// An operand whose operator panics rather than wraps, in a release build too. A wrapped
/// step might win a comparison that it should lose.
struct NAME<T>(T);

//# checked
impl std::ops::TRAIT<NAME<TYPE>> for TYPE {
    type Output = TYPE;
    fn VERB(self, other: NAME<TYPE>) -> TYPE {
        self.checked_VERB(other.0).expect("overflow")
    }
}

//# absorbing
/// `a SYMBOL b`, where MEANING.
const fn NAME(a: TYPE, b: TYPE) -> TYPE {
    match (a, b) {
ARMS
        _ => match a.checked_VERB(b) {
            None | Some(RESERVED) => panic!("overflow"),
            Some(finite) => finite,
        },
    }
}

//# mul_mod
/// The product of two residues by doubling, as it may pass 128 bits.
const fn NAME(mut a: u128, mut b: u128, modulus: u128) -> u128 {
    let mut product = 0;
    while b > 0 {
        (product, a, b) = ((product + b % 2 * a) % modulus, 2 * a % modulus, b / 2);
    }
    product
}

//# Infinite
/// The values that stand for INF and -INF. An unsigned type has only the first.
trait NAME: Copy + PartialEq {
    const INF: Self;
    const NEG_INF: Self;
}

macro_rules! infinities {
    ($inf:ident, $neg_inf:ident: $($number:ty),*) => {$(
        impl NAME for $number {
            const INF: Self = Self::$inf;
            const NEG_INF: Self = Self::$neg_inf;
        }
    )*};
}
infinities!(MAX, MAX: u8, u16, u32, u64, u128, usize);
infinities!(MAX, MIN: i8, i16, i32, i64, i128, isize);
infinities!(INFINITY, NEG_INFINITY: f32, f64);

//# on_large_stack
/// Runs `work` on a thread whose stack may grow to 1 GiB. Only what it uses takes memory.
fn NAME<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let thread = std::thread::Builder::new().stack_size(1 << 30);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

//# Memo
/// A recursive closure that remembers its results.
struct NAME<'rule, K, V> {
    known: std::cell::RefCell<std::collections::HashMap<K, V>>,
    rule: std::cell::Cell<Option<&'rule dyn Fn(K) -> V>>,
}

impl<'rule, K: std::hash::Hash + Eq + Clone, V: Clone> NAME<'rule, K, V> {
    fn new() -> Self {
        Self { known: Default::default(), rule: Default::default() }
    }

    /// A closure cannot name itself, so the rule comes second and recurses through `get`.
    fn define(&self, rule: &'rule dyn Fn(K) -> V) {
        self.rule.set(Some(rule));
    }

    fn get(&self, key: K) -> V {
        if let Some(value) = self.known.borrow().get(&key) {
            return value.clone();
        }
        let value = self.rule.get().expect("no rule")(key.clone());
        self.known.borrow_mut().insert(key, value.clone());
        value
    }
}

//# Worklist
/// Dijkstra's algorithm for cells that read each other. A cell whose sources have changed
/// is looked at again, and the best of those that would improve settles first.
struct NAME<K> {
    readers: std::collections::HashMap<K, Vec<K>>,
    sources: std::collections::HashMap<K, usize>,
    stale: Vec<K>,
    /// By urgency, then first come, first served: the places in `queued`.
    queue: std::collections::BinaryHeap<std::cmp::Reverse<(i128, usize)>>,
    queued: Vec<K>,
    is_due: bool,
    /// Emptied if a cell settles twice. Costs are then negative, and a plain queue does better.
    settled: Option<std::collections::HashSet<K>>,
}

impl<K: std::hash::Hash + Eq + Copy> NAME<K> {
    fn new(mut stale: Vec<K>) -> Self {
        stale.reverse();
        let (readers, sources, queue, queued) = Default::default();
        Self { readers, sources, stale, queue, queued, is_due: false, settled: Some(Default::default()) }
    }

    fn next(&mut self) -> Option<K> {
        self.is_due = self.stale.is_empty();
        self.stale.pop().or_else(|| self.queue.pop().map(|first| self.queued[(first.0).1]))
    }

    /// Notes what a cell reads, if that is more than it did.
    fn reads(&mut self, cell: K, sources: Vec<K>) {
        let known = self.sources.entry(cell).or_insert(0);
        if sources.len() > *known {
            *known = sources.len();
            for source in sources {
                self.readers.entry(source).or_default().push(cell);
            }
        }
    }

    /// Whether it is the turn of a cell that would improve. If not, it joins the queue.
    fn settles(&mut self, cell: K, urgency: i128) -> bool {
        if self.is_due {
            if self.settled.as_mut().is_some_and(|settled| !settled.insert(cell)) {
                self.settled = None;
            }
            self.stale.extend(self.readers.get(&cell).into_iter().flatten());
        } else {
            let urgency = if self.settled.is_some() { urgency } else { i128::MAX };
            self.queue.push(std::cmp::Reverse((urgency, self.queued.len())));
            self.queued.push(cell);
        }
        self.is_due
    }
}

//# Step
/// What a walk back from a cell meets.
#[derive(Clone)]
#[allow(dead_code)]
enum NAME<K, L> {
    Cell(K),
    Pick(L),
    EndOfPick,
}

//# Constant
/// The BETTER value, or the first if they are equal.
const fn NAME(a: TYPE, b: TYPE) -> TYPE {
    if b BEATS a { b } else { a }
}

//# filled
/// An array as long as its use asks for.
const fn NAME<T: Copy, const N: usize>(value: T) -> [T; N] {
    [value; N]
}

//# Positions
/// The values of a listed index. Any other gets a position beyond them, from which a sentinel finds it again.
struct NAME<T>(std::cell::RefCell<Vec<T>>);

impl<T: Copy + PartialEq> NAME<T> {
    fn new(listed: &[T]) -> Self {
        Self(listed.to_vec().into())
    }

    fn position(&self, value: T) -> usize {
        let mut values = self.0.borrow_mut();
        let position = values.iter().position(|known| *known == value).unwrap_or(values.len());
        if position == values.len() {
            values.push(value);
        }
        position
    }

    #[allow(dead_code)]
    fn value(&self, position: usize) -> T {
        self.0.borrow()[position]
    }
}

//# Frontier
/// Ukkonen's cut-off: a cell is dead if all that it reads are, so only those near live ones are filled.
struct NAME {
    /// How many rows the table keeps, and how many columns back a rule reads.
    rows: usize,
    reach: usize,
    /// The first rows and the first columns, in which a base or a sentinel may start a live cell.
    edges: [usize; 2],
    /// For each row so far, from its first live cell to its last.
    live: Vec<std::ops::Range<usize>>,
}

impl NAME {
    /// `fill` takes the number of a column, and tells whether its cell lives.
    fn fill_row(&mut self, columns: usize, mut fill: impl FnMut(usize) -> bool) {
        let kept = self.live.iter().rev().take(self.rows).filter(|live| !live.is_empty());
        let (from, to) = kept.fold((columns, 0), |(from, to), live| (live.start.min(from), to.max(live.end + self.reach)));
        let mut until = if self.live.len() < self.edges[0] { columns } else { self.edges[1] };
        let (mut at, mut live) = (0, columns..0);
        while at < columns && at < until.max(to) {
            if at >= until {
                (at, until) = (at.max(from), to);
            }
            if fill(at) {
                (live, until) = (live.start.min(at)..at + 1, until.max(at + 1 + self.reach));
            }
            at += 1;
        }
        self.live.push(live);
    }
}
