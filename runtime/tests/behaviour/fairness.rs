//! A task that is always ready starves nothing.

use std::io::{self, Write};
use std::os::unix::net;
use std::thread;
use std::time::Duration;

use futures_util::stream::{FuturesUnordered, StreamExt};
use unsugar_runtime::future::{Either, join, select};
use unsugar_runtime::net::UnixStream;
use unsugar_runtime::time::{sleep, timeout};
use unsugar_runtime::{Handle, spawn, yield_now};

use crate::probes::*;

/// At its end a stream is ready for ever, however fast it is read.
fn always_ready() -> UnixStream {
    UnixStream::pair().unwrap().0
}

async fn read_for_ever() {
    let mut stream = always_ready();
    loop {
        stream.read(&mut [0]).await.unwrap();
    }
}

/// Beside enough hogs to fill every worker, a timer, a quiet socket and a remote spawn all advance.
async fn others_advance_beside<F: Future + Send + 'static>(hog: fn() -> F) -> io::Result<()> {
    for _ in 0..3 {
        spawn(async move { drop(hog().await) });
    }
    sleep(2 * MILLISECOND).await;

    let (quiet, mut peer) = net::UnixStream::pair()?;
    let mut quiet = UnixStream::from_std(quiet)?;
    assert!(poll_once(quiet.read(&mut [0])).await.is_pending());
    let handle = Handle::current();
    thread::spawn(move || handle.spawn(async move { peer.write_all(b"!") }));
    assert_eq!(quiet.read(&mut [0]).await?, 1);
    Ok(())
}

#[test]
fn a_reader_that_never_waits() {
    everywhere(|| others_advance_beside(read_for_ever));
}

#[test]
fn a_yield_loop() {
    everywhere(|| {
        others_advance_beside(|| async {
            loop {
                yield_now().await;
            }
        })
    });
}

#[test]
fn an_endless_ping_pong_pair() {
    async fn player(from: async_channel::Receiver<()>, to: async_channel::Sender<()>) {
        while to.send(()).await.is_ok() && from.recv().await.is_ok() {}
    }
    everywhere(|| {
        others_advance_beside(|| async {
            let (ping, pong) = (async_channel::bounded(1), async_channel::bounded(1));
            spawn(player(ping.1, pong.0));
            player(pong.1, ping.0).await;
        })
    });
}

#[test]
fn a_loop_of_timers_that_have_already_elapsed() {
    everywhere(|| {
        others_advance_beside(|| async {
            loop {
                sleep(Duration::ZERO).await;
            }
        })
    });
    everywhere(|| {
        others_advance_beside(|| async {
            while timeout(Duration::ZERO, std::future::pending::<()>()).await.is_err() {}
        })
    });
}

#[test]
fn a_select_between_ready_sockets() {
    everywhere(|| {
        others_advance_beside(|| async {
            let (mut left, mut right) = (always_ready(), always_ready());
            loop {
                select(left.read(&mut [0]), right.read(&mut [0])).await;
            }
        })
    });
}

#[test]
fn readers_inside_a_combinator_with_its_own_wakers() {
    everywhere(|| {
        others_advance_beside(|| async {
            FuturesUnordered::from_iter((0..4).map(|_| read_for_ever())).next().await
        })
    });
}

#[test]
fn a_task_that_spawns_its_successor() {
    fn relay() {
        spawn(async { relay() });
    }
    everywhere(|| others_advance_beside(|| async { relay() }));
}

#[test]
fn a_timeout_stops_a_reader_that_never_waits() {
    everywhere(|| async {
        assert!(timeout(2 * MILLISECOND, read_for_ever()).await.is_err());
        Ok(())
    });
}

#[test]
fn a_branch_that_never_waits_does_not_starve_the_branches_after_it() {
    everywhere(|| async {
        let (mut reader, mut writer) = UnixStream::pair()?;
        let modest = async {
            sleep(MILLISECOND).await;
            writer.write_all(b"!").await?;
            reader.read(&mut [0]).await
        };
        let race = select(join(read_for_ever(), read_for_ever()), modest).await;
        assert!(matches!(race, Either::Right(Ok(1))));
        Ok(())
    });
}

#[test]
fn a_spent_budget_does_not_make_a_ready_future_time_out() {
    everywhere(|| async {
        let mut stream = always_ready();
        for _ in 0..1000 {
            assert_eq!(timeout(Duration::ZERO, stream.read(&mut [0])).await??, 0);
        }
        Ok(())
    });
}

#[test]
fn a_spent_budget_does_not_hang_a_foreign_executor() {
    everywhere(|| async {
        let mut stream = always_ready();
        futures_executor::block_on(async {
            for _ in 0..1000 {
                assert_eq!(stream.read(&mut [0]).await?, 0);
            }
            Ok(())
        })
    });
}
