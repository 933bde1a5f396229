//! Each construct whose expansion could trip a lint that the source does not.

use runtime::prelude::*;
use runtime::Error;

dp! {
    fn branches(a: &[i32]) -> i64 {
        state t[i in 0..a.len()][on: bool]: i64;
        sentinel t[i][_] = i if i < 0;
        base t[0][true] = -(1 << 4);
        t[i][true] = if a[i] > 0 { t[i - 1][true] } else if a[i] < -9 { -t[i - 1][false] } else { (a[i] + 1) * 2 };
        t[i][false] = match a[i] {
            0 => 0,
            1..=5 => { let before = t[i - 1][false]; before % 7 }
            other => other / 2,
        };
        let mut total = t[0][false];
        for i in 1..a.len() {
            if t[i][true] != INF {
                total += t[i][true];
            }
        }
        total
    }

    try fn reducers(a: &[f64]) -> Result<(usize, bool, usize), Error> {
        state t[i in 0..a.len()]: f64;
        sentinel t = 1.0;
        t[i] = at_most(100.0, product(t[i - 1], for x in &a[..=i] { x }) + sum() + sum(for k in 0..i { t[k] }));
        let last = argmax(for i in 0..a.len() { pick(i, t[i]) });
        let Some(first) = t.argmin() else { return Ok((0, false, 0)) };
        Ok((last, all(for i in 0..a.len() { any(t[i] > 0.0, i == 9) }), first + t.path(last).len()))
    }

    fn closures(words: &[&str]) -> Vec<String> {
        state text[i in 0..words.len()]: String;
        sentinel text = String::new();
        text[i] = {
            let mut longer = 0;
            for word in words.iter().filter(|word| word.len() + 1 > words[i].len() * 2) {
                longer += word.len();
            }
            format!("{}{longer}", text[i - 1])
        };
        (0..words.len()).map(|i| text[i]).collect()
    }

    fn unread(n: usize) -> usize {
        state t[i in 0..n]: usize;
        t[_] = pick(n, 1);
        n
    }
}

pub fn check() {
    assert_eq!(branches(&[8, 1, -3]), 4 - 16 - 4);
    assert_eq!(reducers(&[2.0, 3.0]), Ok((1, true, 2)));
    assert_eq!(closures(&["a", "bcd"]), ["3", "30"]);
    assert_eq!(unread(3), 3);
}
