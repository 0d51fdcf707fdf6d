macro_rules! next {
    ($counter:ident) => {{
        $counter += 1;
        $counter
    }};
}

macro_rules! pop {
    ($list:ident) => {
        $list.pop()
    };
}

macro_rules! log {
    ($lines:ident, $line:expr) => {
        $lines.push($line)
    };
}

macro_rules! first {
    ($pair:ident) => {
        $pair.0
    };
}

macro_rules! bump {
    ($place:expr) => {
        $place += 1
    };
}

#[unsugar::unsugar]
async fn as_a_receiver() -> u8 {
    let mut pair = (Vec::new(), Loud("second"));
    first!(pair).push(later(1).await);
    let last = pair.0.last_mut().unwrap();
    pause().await;
    bump!(*last);
    later(*last).await
}

#[unsugar::unsugar]
async fn counting() -> (u8, u8, u8, u8) {
    let mut id = later(0).await;
    (id, next!(id), later(next!(id)).await, id)
}

#[unsugar::unsugar]
async fn popping() -> Option<Loud> {
    let mut list = vec![Loud("first")];
    log!(list, Loud("second"));
    log!(list, Loud("third"));
    later(pop!(list)).await;
    pop!(list)
}

fn main() {
    println!("{:?} {}", run(counting()), run(as_a_receiver()));
    (0..3).for_each(|polls| cancel(popping(), polls));
}
