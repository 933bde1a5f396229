//! Constants that the compiler evaluates, each from a `const fn` in `dp!` and from one written by hand.

/// What is computed, its type, and the two bodies.
pub const CONSTANTS: [(&str, &str, [&str; 2]); 3] = [
    (
        "200,001 factorials",
        "[u64; 200_001]",
        [
            "state f[i in 0..=200_000]: u64 mod 1_000_000_007;
             base f[0] = 1;
             f[i] = f[i - 1] * i;
             f.array()",
            "let (mut f, mut i) = ([1; 200_001], 1);
             while i <= 200_000 {
                 f[i] = f[i - 1] * i as u64 % 1_000_000_007;
                 i += 1;
             }
             f",
        ],
    ),
    (
        "the partitions of 200",
        "u64",
        [
            "state p[k in 0..=200][n in 0..=200]: u64;
             base p[_][0] = 1;
             base p[0][_] = 0;
             sentinel p = 0;
             p[k][n] = p[k - 1][n] + p[k][n - k];
             p[200][200]",
            "let (mut p, mut k) = ([0; 201], 1);
             p[0] = 1;
             while k <= 200 {
                 let mut n = k;
                 while n <= 200 {
                     p[n] += p[n - k];
                     n += 1;
                 }
                 k += 1;
             }
             p[200]",
        ],
    ),
    (
        "a 250 x 250 edit distance",
        "u32",
        [
            "let (a, b) = (&TEXT[0], &TEXT[1]);
             state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
             base d[0][_] = j;
             base d[_][0] = i;
             d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
             d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
             d[a.len()][b.len()]",
            "let (a, b) = (&TEXT[0], &TEXT[1]);
             let (mut row, mut i, mut j) = ([0; 251], 1, 0);
             while j <= 250 {
                 row[j] = j as u32;
                 j += 1;
             }
             while i <= 250 {
                 let mut diagonal = row[0];
                 row[0] = i as u32;
                 j = 1;
                 while j <= 250 {
                     let (above, left) = (row[j], row[j - 1]);
                     let least = if above < left { above } else { left };
                     row[j] = if a[i - 1] == b[j - 1] { diagonal } else { 1 + if least < diagonal { least } else { diagonal } };
                     diagonal = above;
                     j += 1;
                 }
                 i += 1;
             }
             row[250]",
        ],
    ),
];

/// The two programs that print a constant.
pub fn programs(result: &str, [ours, theirs]: [&str; 2]) -> [String; 2] {
    let mut random = fastrand::Rng::with_seed(1);
    let text = [(); 2].map(|()| (0..250).map(|_| char::from(b"ACGT"[random.usize(..4)])).collect::<String>());
    let rest = format!(
        "pub const TEXT: [[u8; 250]; 2] = [*b{:?}, *b{:?}];
         static VALUE: {result} = solve();
         fn main() {{ println!(\"{{VALUE:?}}\"); }}",
        text[0], text[1]
    );
    [
        format!("dp_runtime::dp! {{ const fn solve() -> {result} {{ {ours} }} }} {rest}"),
        format!("const fn solve() -> {result} {{ {theirs} }} {rest}"),
    ]
}
