//! An `async fn` whose tables are dead before its `.await` can be spawned.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::task::{Context, Poll, Waker};

fn run<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(value) = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) else { panic!() };
    value
}

fn spawn<T>(future: impl Future<Output = T> + Send) -> T {
    run(future)
}

macro_rules! in_each_fill {
    ($($name:ident: [$($fill:tt)*];)*) => {$(
        #[test]
        fn $name() {
            dp! {
                async fn count(n: usize) -> u32 {
                    state t[i in 0..n]: u32;
                    sentinel t = 0;
                    t[i] = t[i - 1] + 1;
                    $($fill)*
                    let x = t[n - 1];
                    async {}.await;
                    x + 1
                }

                async fn route(n: usize) -> (usize, Vec<u8>, usize) {
                    state t[i in 0..n][j in 0..n]: u8;
                    sentinel t = 0;
                    t[i][j] = max(t[i - 1][j], t[i][j - 1]) + 1;
                    $($fill)*
                    let Some((i, j)) = t.argmax() else { return (0, Vec::new(), 0) };
                    let mut path = t.path(i, j);
                    path.reverse();
                    let first = path.iter();
                    assert_eq!(t[0][0], 1);
                    let diagonal: Vec<u8> = (0..n).map(|k| t[k][k]).collect();
                    async {}.await;
                    (first.count(), diagonal, i + j)
                }
            }
            assert_eq!(spawn(count(3)), 4);
            assert_eq!(spawn(route(3)), (5, vec![1, 3, 5], 4));
        }
    )*};
}

in_each_fill! {
    inferred: [];
    forward: [fill forward;];
    memoised: [fill memo;];
}

#[test]
fn a_value_of_a_table_is_still_checked_afterwards() {
    dp! {
        try async fn late(extra: u8) -> Result<u8, Error> {
            state t[i in 0..2]: u8 from INF;
            base t[0] = 200;
            t[i] = min(t[0], t[1]);
            let x = t[1];
            async {}.await;
            Ok(x + extra)
        }
    }
    assert_eq!((spawn(late(1)), spawn(late(100)).unwrap_err().kind()), (Ok(201), ErrorKind::Overflow));
}

#[test]
fn what_borrows_a_table_or_hides_a_name_may_cross_the_await() {
    dp! {
        async fn lazy(n: usize) -> usize {
            state t[i in 0..n]: usize;
            t[i] = i;
            let cells = (0..n).map(|k| t[k]);
            async {}.await;
            cells.sum()
        }

        async fn hidden(n: usize) -> usize {
            state t[i in 0..n]: usize;
            t[i] = i;
            let n = t[n - 1];
            let copy = &t.table();
            async {}.await;
            n + copy[[1]]
        }
    }
    assert_eq!((run(lazy(4)), run(hidden(4))), (6, 4));
}
