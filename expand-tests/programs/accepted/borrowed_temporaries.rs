use std::cell::Cell;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

#[derive(Debug)]
struct Setting(u8);

struct Named {
    name: &'static str,
}

async fn read(n: &u32) -> u32 {
    later(*n).await
}

async fn keep<T>(value: &'static T) -> &'static T {
    later(value).await
}

async fn show(lock: &Mutex<Box<dyn Debug>>) {
    println!("{:?}", later(lock).await);
}

#[unsugar::unsugar]
async fn coerced(shared: Arc<u32>) -> u32 {
    show(&Mutex::new(Box::new(1))).await;
    read(&Box::new(4)).await + read(&shared.clone()).await
}

#[unsugar::unsugar]
async fn promoted() -> (&'static Setting, &'static str) {
    let named = &Named { name: "named" };
    let not_promoted = &Loud("extended");
    later(&Loud("temporary")).await;
    later(&Some(Cell::new(1))).await;
    println!("{}", not_promoted.0);
    (keep(&Setting(7)).await, keep(named).await.name)
}

#[unsugar::unsugar]
async fn formatted(n: u8) -> String {
    let arguments = format_args!("{n} and {}", Loud("argument").0);
    pause().await;
    arguments.to_string()
}

#[unsugar::unsugar]
async fn elements() -> usize {
    let list = [Loud("a"), later(Loud("b")).await, Loud("c"), later(Loud("d")).await];
    let [first, second];
    first = later(Loud("first")).await;
    second = later(Loud("second")).await;
    list.len() + first.0.len() + second.0.len()
}

fn main() {
    let (setting, name) = run(promoted());
    println!("{} {} {name} {}", run(coerced(Arc::new(5))), setting.0, run(formatted(1)));
    for polls in 1..6 {
        cancel(promoted(), polls);
        cancel(elements(), polls);
    }
}
