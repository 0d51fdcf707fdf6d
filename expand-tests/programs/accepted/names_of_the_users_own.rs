#![allow(dead_code, non_camel_case_types, non_upper_case_globals)]

static state: u8 = 1;
const cx: u8 = 2;
static value: u8 = 3;
struct frame;
struct future;
struct probed;
struct formatter;
struct bool;

trait ByReference {
    fn take(&self) {}
    fn set(&self) {}
    fn place(&self) {}
    fn mode(&self) {}
    fn next(&self) {}
}

trait ByValue: Sized {
    fn start(self) {}
    fn held(self) {}
    fn passed(self) {}
    fn or(self) {}
}

impl<T: ?Sized> ByReference for T {}
impl<T> ByValue for T {}

#[unsugar::unsugar]
async fn names_some(text: String) -> usize {
    let first = later(state).await + cx;
    later(text.into_bytes().len()).await + usize::from(first)
}

#[unsugar::unsugar]
async fn names_none<T>(given: T) -> T {
    let kept = later(given).await;
    later(kept).await
}

struct State(u8);

#[unsugar::unsugar]
impl State {
    async fn get(&self) -> u8 {
        later(self).await.0
    }
}

fn main() {
    println!("{}", run(State(1).get()));
    println!("{} {}", run(names_some("text".into())), run(names_none(value)));
}
