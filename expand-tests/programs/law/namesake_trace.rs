macro_rules! trace {
    ($value:expr) => { $value };
}

#[unsugar::unsugar]
async fn keeps_the_temporary() {
    match trace!(Loud("temporary").0.len() + later(1).await) {
        _ => println!("arm"),
    }
    println!("after");
}

fn main() { run(keeps_the_temporary()) }
