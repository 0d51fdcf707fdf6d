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
    println!("{:?}", run(counting()));
    (0..3).for_each(|polls| cancel(popping(), polls));
}
