//! Methods on state in memory.

use std::future::ready;
use std::io;

use super::unsugar;
use crate::support::{Mutex, later, text};

subjects! {
    ready_at_once(stats: Stats = Stats::default()) => stats.total();
    mut_self(stats: Stats = Stats::default()) => stats.record(3);
    logging(stats: Stats = Stats::default()) => stats.report("hourly");
    branches(stats: Stats = Stats::default()) => stats.apply(Command::Rename(text()));
    for_loop(stats: Stats = Stats::default()) => stats.record_all(&[1, 2, 3, 4]);
    builder(id: u64 = 7) => Query { id: *id, table: text(), filter: Some(text()) }.send();
    lock(cache: Cache<u64> = Cache::default()) => cache.replace(5);
    guard_across_await(cache: Cache<u64> = Cache::default()) => cache.refresh(5);
    early_return(cache: Cache<u64> = Cache::default()) => cache.get_or_load(|| 5);
}

#[derive(Default)]
struct Stats {
    total: u64,
    name: String,
    verbose: bool,
}

#[derive(Debug)]
enum Command {
    Add(u64),
    Rename(String),
    Reset,
}

#[unsugar]
impl Stats {
    async fn total(&self) -> u64 {
        ready(self.total).await
    }

    async fn record(&mut self, amount: u64) -> u64 {
        let confirmed = later(amount).await;
        self.total += confirmed;
        self.total
    }

    async fn report(&self, period: &str) -> u64 {
        if self.verbose {
            eprintln!("{}: sending the {period} report", self.name);
        }
        let sent = later(self.total).await;
        if self.verbose {
            eprintln!("{}: the {period} report said {sent}", self.name);
        }
        sent
    }

    async fn apply(&mut self, command: Command) -> Option<Command> {
        match command {
            Command::Add(amount) => self.total += later(amount).await,
            Command::Rename(name) => {
                if !later(name.len() < 64).await {
                    return Some(Command::Reset);
                }
                self.name = name;
            }
            Command::Reset => return Some(Command::Add(later(self.total).await)),
        }
        None
    }

    async fn record_all(&mut self, amounts: &[u64]) -> usize {
        let mut count = 0;
        for amount in amounts.iter().filter(|amount| **amount > 0) {
            self.total += later(*amount).await;
            count += 1;
        }
        count
    }
}

struct Query {
    id: u64,
    table: String,
    filter: Option<String>,
}

#[unsugar]
impl Query {
    async fn send(self) -> io::Result<(u64, String)> {
        let length = self.filter.as_ref().map_or(0, |filter| filter.len() as u64);
        let rows = later(io::Result::Ok(self.id + length)).await?;
        Ok((rows, self.table))
    }
}

#[derive(Default)]
struct Cache<V> {
    shared: Mutex<V>,
    pinned: Option<V>,
}

#[unsugar]
impl<V: Clone + Unpin> Cache<V> {
    async fn replace(&self, value: V) -> V {
        let mut current = self.shared.lock().await;
        std::mem::replace(&mut *current, value)
    }

    #[allow(clippy::await_holding_refcell_ref, reason = "it stands for an async mutex's guard")]
    async fn refresh(&self, key: V) -> V {
        let mut current = self.shared.lock().await;
        let fresh = later(key).await;
        *current = fresh.clone();
        fresh
    }

    async fn get_or_load(&self, load: impl FnOnce() -> V) -> V {
        if let Some(value) = &self.pinned {
            return value.clone();
        }
        later(load()).await
    }
}
