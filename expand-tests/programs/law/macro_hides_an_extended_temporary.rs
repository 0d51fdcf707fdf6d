// No borrow and no word of these functions shows that `let` extends a temporary.
struct Silent;

impl Drop for Silent {
    fn drop(&mut self) { println!("drop") }
}

macro_rules! address {
    ($value:expr) => { &$value as *const _ as usize };
}

macro_rules! pair {
    ($value:expr) => { (address!($value), 1) };
}

#[unsugar::unsugar]
async fn whole() {
    let _address = address!(Loud("extended")); //~ error: a temporary that `let` extends
    pause().await;
}

#[unsugar::unsugar]
async fn of_no_size() {
    let _address = address!(Silent); //~ error: a temporary that `let` extends
    pause().await;
}

#[unsugar::unsugar]
async fn in_a_branch(mut list: Vec<u8>) {
    let _address = if list.is_empty() { (0,) } else { (address!(list.pop()),) }; //~ error: a temporary that `let` extends
    pause().await;
}

#[unsugar::unsugar]
async fn before_an_await() {
    let _both = (address!(Loud("extended")), later(1).await); //~ error: a temporary that `let` extends
    pause().await;
}

#[unsugar::unsugar]
async fn taken_apart() {
    let (_address, _) = pair!(Loud("extended")); //~ error: a temporary that `let` extends
    pause().await;
}

macro_rules! wait {
    ($future:expr) => { $future.await };
}

// The block that is weighed must not let an await pass.
#[unsugar::unsugar]
async fn hidden_await() -> u8 {
    let number = wait!(later(1)); //~ error: cannot see the await in this macro
    later(number).await
}

fn main() {
    run(whole());
    run(of_no_size());
    run(in_a_branch(vec![1]));
    run(before_an_await());
    run(taken_apart());
    run(hidden_await());
}
