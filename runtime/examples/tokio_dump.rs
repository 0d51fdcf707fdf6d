//! Async backtraces of tasks that tokio runs, on stable Rust and with no `tokio_unstable`.
//!
//! Run with `cargo run -p unsugar-runtime --example tokio_dump`.

use std::io;
use std::sync::Arc;

use tokio::sync::{Mutex, Notify};
use unsugar::unsugar;
use unsugar_runtime::dump::{Dump, Tracker};

#[derive(Default)]
struct Cache {
    entries: Mutex<Vec<u32>>,
    upstream: Notify,
}

#[unsugar]
impl Cache {
    /// Keeps the lock while it waits for the network, which is what the dump will show.
    async fn refresh(&self) {
        let mut entries = self.entries.lock().await;
        self.upstream.notified().await;
        entries.push(1);
    }

    async fn count(&self) -> usize {
        self.entries.lock().await.len()
    }
}

async fn stall() -> Dump {
    let (tracker, cache) = (Tracker::new(), Arc::new(Cache::default()));
    let writer = Arc::clone(&cache);
    tokio::spawn(tracker.track_named("refresher", async move { writer.refresh().await }));
    for _ in 0..100 {
        let reader = Arc::clone(&cache);
        tokio::spawn(tracker.track(async move { reader.count().await }));
    }
    tracker.dump().await
}

fn main() -> io::Result<()> {
    println!("{}", tokio::runtime::Builder::new_current_thread().build()?.block_on(stall()));
    Ok(())
}

#[test]
fn readers_queue_behind_the_refresher() {
    let dump = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(stall());
    let groups = dump.groups().iter().map(|it| (it.count(), it.frames()[0].1.awaiting().unwrap()));
    let expected = [(100, "self.entries.lock()"), (1, "self.upstream.notified()")];
    assert_eq!(groups.collect::<Vec<_>>(), expected);
}
