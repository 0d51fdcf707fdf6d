//! Prints what the program knows of each machine: its size, and the state in which it first waits.

#![allow(dead_code)]

use std::future::{pending, ready};
use std::pin::{Pin, pin};
use std::sync::Mutex;
use std::task::{Context, Waker};

use async_trait::async_trait;
use tracing::instrument;
use unsugar::unsugar;

#[unsugar]
#[instrument]
async fn traced(unused: [u64; 4], name: String, id: u16) -> usize {
    let length = ready(id).await;
    pending::<()>().await;
    drop(name);
    length.into()
}

#[unsugar]
#[instrument(err)]
async fn fallible(id: u8) -> Result<u8, u8> {
    let first = ready(Ok::<_, u8>(id)).await?;
    Ok(first + pending::<u8>().await)
}

struct Store(Vec<u64>);

#[unsugar]
impl Store {
    #[instrument(skip(self))]
    async fn count(&self) -> usize {
        pending::<usize>().await + self.0.len()
    }
}

#[async_trait]
trait Put {
    async fn put(&mut self, key: &str, value: Vec<u64>, pair: (u8, u32)) -> usize;
    async fn clear(&mut self);
}

#[unsugar]
#[async_trait]
impl Put for Store {
    async fn put(&mut self, key: &str, mut value: Vec<u64>, (small, _): (u8, u32)) -> usize {
        let length = ready(key.len()).await;
        value.push(pending().await);
        self.0 = value;
        length + usize::from(small)
    }

    #[instrument(skip(self))]
    async fn clear(&mut self) {
        pending::<()>().await;
        self.0.clear();
    }
}

#[unsugar]
fn returned(text: String, wait: bool) -> impl Future<Output = ()> {
    let length = text.len();
    async move {
        if wait {
            pending::<()>().await;
            assert_eq!(length, 0);
        }
    }
}

#[unsugar]
fn boxed(text: &str) -> Pin<Box<dyn Future<Output = Option<u8>> + '_>> {
    Box::pin(async move {
        let number: u8 = ready(text).await.parse().ok()?;
        Some(number + pending::<u8>().await)
    })
}

#[unsugar(blocks)]
async fn spawns(name: String) {
    let task = async move {
        pending::<()>().await;
        drop(name);
    };
    task.await
}

#[unsugar(blocks)]
fn captures(bytes: [u8; 40]) -> impl Future<Output = ()> {
    let first = async move {
        ready(bytes).await;
        pending::<()>().await;
    };
    async move { first.await }
}

#[unsugar]
mod module {
    pub async fn inside(byte: u8) -> u8 {
        async fn unreached() {}
        std::future::pending::<u8>().await + byte
    }
}

/// rustc may capture only a field of `pair`, so these two blocks stay as they are.
#[unsugar]
#[instrument]
async fn partial(pair: (String, String)) -> usize {
    ready(pair.0.len()).await
}

#[unsugar]
impl Store {
    fn part(pair: (String, String)) -> impl Future<Output = usize> {
        async move { ready(pair.0.len()).await }
    }
}

/// `size` is `null` where the viewer has no way to know it.
fn print(name: &str, size: Option<usize>, future: impl Future) {
    let (frames, mut cx) = (Mutex::new(Vec::new()), Context::from_waker(Waker::noop()));
    let _ = unsugar::backtrace::trace(pin!(future), &mut cx, |it| frames.lock().unwrap().push(it));
    let state = frames.into_inner().unwrap()[0].state();
    let size = size.map_or("null".into(), |it| it.to_string());
    let mut variables = state.variables().to_vec();
    variables.sort_unstable();
    println!("{name} {size} {} {} {}", state.name(), state.line(), variables.join(","));
}

fn bare(name: &str, future: impl Future) {
    print(name, Some(size_of_val(&future)), future);
}

fn in_a_box<T>(name: &str, future: Pin<Box<dyn Future<Output = T> + '_>>) {
    print(name, Some(size_of_val(&*future)), future);
}

fn main() {
    let mut store = Store(Vec::new());
    bare("traced", traced([0; 4], String::new(), 0));
    bare("fallible", fallible(0));
    bare("Store::count", store.count());
    in_a_box("Store::put", store.put("", Vec::new(), (0, 0)));
    print("Store::clear", None, store.clear());
    bare("returned", returned(String::new(), true));
    in_a_box("boxed", boxed("1"));
    bare("module::inside", module::inside(0));
    // The whole of the outer machine is its tag, and then the block.
    let outer = spawns(String::new());
    print("spawns::block1", Some(size_of_val(&outer) - align_of_val(&outer)), outer);
}
