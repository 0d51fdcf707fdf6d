// The macro may be a place that is read at once, or one that is borrowed.
macro_rules! same { ($place:expr) => { $place }; }

#[unsugar::unsugar]
async fn compare(mut count: u8) {
    let is_same = same!(count) == { count += 1; later(1).await };
    println!("{is_same} {count}");
}

fn main() { run(compare(1)) }
