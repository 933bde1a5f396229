//! What `dp expand` prints, and what it declines.

use crate::process::{DUNGEON, assert_says, compile, dp, output_of, scratch};
use std::process::Command;

const SCREEN_LINES: usize = 40;

const MIXED: &str = "use dp_runtime::prelude::*;
const STEP: usize = 2;
const UNRELATED: u8 = 0;
dp! {
    fn stairs(n: usize) -> u64 {
        state ways[i in 0..=n]: u64;
        sentinel ways = 0;
        base ways[0] = 1;
        // One step, or a long one.
        ways[i] = ways[i - 1] + ways[i - STEP];
        ways[n]
    }

    fn collatz(start: u64) -> u32 {
        state steps[n: u64]: u32;
        base steps[1] = 0;
        steps[n] = 1 + steps[if n % 2 == 0 { n / 2 } else { 3 * n + 1 }];
        steps[start]
    }
}
";

fn run(name: &str, program: &str) -> String {
    output_of(&mut Command::new(compile(&scratch(name), program, &["-Dwarnings".into()])))
}

#[test]
fn the_dungeon_is_marked_and_fits_a_screen() {
    let ran = dp(&["expand", "-"], DUNGEON);
    assert_eq!(ran.err, "");
    let code = ran.success();
    let marks =
        ["State: need[i][j] for i in 0..m and j in 0..n.", "Sentinels:", "Order: i down, then j down", "Recurrence."];
    assert_says(&code, &marks);
    assert_says(&code, &["leaves out the checks for overflow", "for i in (0..m).rev() { for j in (0..n).rev() {"]);
    assert_says(&code, &["The knight walks right or down.", "/// Least starting health", "5]])); // 7"]);
    let function = code.lines().skip_while(|line| !line.starts_with("pub fn")).take_while(|line| *line != "}");
    assert!((10..SCREEN_LINES).contains(&function.count()), "{code}");
}

#[test]
fn each_stage_of_the_dungeon_runs_under_rustc_with_no_options() {
    for (stage, mark) in
        [("memo", "fn solve("), ("table", "vec![vec![i32::MAX; n + 1]; m + 1]"), ("rolling", "need[i % 2][j]")]
    {
        let code = dp(&["expand", "--as", stage, "-"], DUNGEON).success();
        assert_says(&code, &[mark]);
        assert_eq!(run(&format!("dungeon-{stage}"), &code), "7\n");
    }
}

#[test]
fn fn_gives_one_function_and_what_it_needs() {
    let code = dp(&["expand", "--fn", "stairs", "-"], MIXED).success();
    assert_says(&code, &["const STEP", "One step, or a long one.", "Base case."]);
    assert!(["collatz", "UNRELATED", "Memo", "dp_runtime"].iter().all(|word| !code.contains(word)), "{code}");
    assert_eq!(run("one-function", &(code + "fn main() { print!(\"{}\", stairs(10)) }")), "89");
}

#[test]
fn a_stage_that_does_not_apply_says_why() {
    let refusal = "`collatz` has no tabulated form: `steps` is memoised, because `steps` has a hashed key";
    assert_says(&dp(&["expand", "--as", "table", "--fn", "collatz", "-"], MIXED).failure(1), &[refusal]);
    let ran = dp(&["expand", "--as", "table", "-"], MIXED);
    assert_says(&ran.err, &[refusal]);
    assert_says(&ran.success(), &[refusal, "for i in 0..=n", "solve(start, &mut steps)"]);
    let errors = dp(&["expand", "--as", "rolling", "-"], MIXED).failure(1);
    assert_says(&errors, &["`stairs` has no rolling form", "`ways[i - STEP]` may lie any distance back"]);
}

#[test]
fn a_table_that_the_answer_searches_is_never_rolled() {
    let source = "dp! { fn best_run(a: &[i32]) -> Option<i32> {
        state t[i in 0..a.len()]: i32; sentinel t = 0; t[i] = max(0, t[i - 1]) + a[i]; t.max()
    } }";
    assert_says(&dp(&["expand", "--as", "rolling", "-"], source).failure(1), &["the answer asks about all its cells"]);
    let main = "fn main() { print!(\"{:?}\", best_run(&[-2, 1, -3, 4, -1, 2, 1, -5, 4, -9])) }";
    let required = source.replace("fn best_run", "#[dp(require(rolling))] fn best_run") + main;
    assert_eq!(run("searched", &dp(&["expand", "-"], &required).success()), "Some(6)");
}

#[test]
fn as_table_looks_past_fill_memo() {
    let source = DUNGEON.replace("fill reverse", "fill memo");
    assert_says(&dp(&["expand", "-"], &source).success(), &["Order: on demand", "runs on the thread's stack"]);
    assert_says(&dp(&["expand", "--as", "table", "-"], &source).success(), &["Order: i down, then j down"]);
}

#[test]
fn loops_that_the_data_may_contradict_panic_and_never_guess() {
    let source = "dp! { fn hops(jump: &[i32]) -> u32 {
        state t[i in 0..jump.len()]: u32; sentinel t = 0; t[i] = 1 + t[i - jump[i]]; t[1]
    } }
    fn main() { print!(\"{} {}\", hops(&[1, 1, 9]), std::panic::catch_unwind(|| hops(&[1, -1, 9])).is_err()) }";
    let ran = dp(&["expand", "--as", "table", "-"], source);
    assert_says(&ran.err, &["these loops panic where `dp!` would memoise"]);
    assert_eq!(run("unproved-order", &ran.success()), "2 true");
}

#[test]
fn a_bit_that_is_tested_proves_the_order_of_masks() {
    let source = |test: &str| {
        format!(
            "dp! {{ fn f(n: usize) -> u32 {{ state t[m in 0..1 << n][at in 0..n]: u32;
            t[m][at] = 1 + sum(for k in 0..n {{ if {test} {{ t[m ^ (1 << k)][k] }} }}); t[0][0] }} }}"
        )
    };
    assert_says(&dp(&["expand", "-"], &source("m & (1 << k) != 0")).success(), &["Order: m up"]);
    assert_says(&dp(&["expand", "-"], &source("m & (1 << k) == 0")).success(), &["Order: on demand"]);
}

#[test]
fn what_cannot_stand_alone_keeps_the_import_with_a_notice() {
    let changing = DUNGEON
        .replace("need[0][0]", "need.path(0, 0).len() as i32")
        .replace("max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j])", "loop { break need[i + 1][j] }");
    let recorded = DUNGEON.replace("fn main() {", "fn main() { dp_runtime::record(|| ());");
    let ran = dp(&["expand", "-"], &changing);
    assert_says(&ran.err, &["`dungeon` stays in `dp!`: the way back leads through the value of a loop"]);
    assert_says(&ran.success(), &["use dp_runtime::prelude::*;"]);
    assert_says(&dp(&["expand", "-"], &recorded).err, &["still needs dp-runtime"]);
}

#[test]
fn it_reads_as_a_teacher_writes() {
    let source = "const P: u64 = 1_000_000_000 + 7;
    dp! {
        fn factorial(a: &[u64]) -> u64 {
            state f[i in 0..=a.len()]: u64 mod P; base f[0] = 1; f[i] = f[i - 1] * i + a[i - 1]; f[a.len()]
        }
        fn common(a: &[u8], b: &[u8]) -> Vec<u8> {
            state len[i in 0..a.len()][j in 0..b.len()]: u32;
            sentinel len = 0;
            len[i][j] = pick(a[i], len[i + 1][j + 1] + 1) if a[i] == b[j];
            len[i][j] = max(len[i + 1][j], len[i][j + 1]);
            len.picks(0, 0)
        }
    }";
    let code = dp(&["expand", "-"], source).success();
    assert_says(&code, &["f[0] = 1; Order: i up", "for i in 1..=a.len()", "f[i - 1] * (i as u64 % P) % P"]);
    assert_says(&code, &["while let Some((i, j)) = next.take()", "else if len[i + 1][j] >= len[i][j + 1]"]);
    assert!(["u128", "enum", "len_at"].iter().all(|word| !code.contains(word)), "{code}");
    assert!(!dp(&["expand", "-"], DUNGEON).success().contains("need_at"));
}

#[test]
fn a_step_that_overflows_gives_its_exact_value_or_panics_without_overflow_checks() {
    let cases = [
        ("min(t[0] + a, 9)", "panic"),
        ("if t[0] + b > 100 { 7 } else { 1 }", "panic"),
        ("(1 << (t[0] + 27)) - 1", "panic"),
        ("t[0] + a - a", "5"),
        ("a * a / a / 2", "2147483647"),
        ("t[b * b * 3 % 3] + 1", "6"),
    ];
    let function = |(number, (rule, _)): (usize, &(&str, &str))| {
        format!("fn f{number}(a: u32, b: u64) -> u32 {{ state t[i in 0..2]: u32; base t[0] = 5; t[i] = {rule}; t[1] }}")
    };
    let source = format!(
        "dp! {{ {} }} fn main() {{ for f in &[f0, f1, f2, f3, f4, f5] {{
            println!(\"{{}}\", std::panic::catch_unwind(|| f(u32::MAX, 1 << 32 | 1 << 31)).map_or(\"panic\".into(), |it| it.to_string()));
        }} }}",
        cases.iter().enumerate().map(function).collect::<String>()
    );
    let program =
        compile(&scratch("steps"), &dp(&["expand", "-"], &source).success(), &["-Coverflow-checks=off".into()]);
    assert!(output_of(&mut Command::new(program)).lines().eq(cases.map(|case| case.1)));
}

#[test]
fn helpers_keep_clear_of_the_files_own_names() {
    let source = DUNGEON.replace("fn main() {", "fn sub_i32() {}\nfn max() {}\nfn main() { sub_i32(); max();");
    assert_eq!(run("own-names", &dp(&["expand", "-"], &format!("#!/usr/bin/env false\n{source}")).success()), "7\n");
}
