trait Work {
    async fn work(&self);
}

// The other attribute must see the `async fn`, so that its line is printed at the first poll.
#[unsugar::unsugar]
#[attributes::logged]
impl Work for u8 {
    async fn work(&self) {
        println!("{}", later(self).await);
    }
}

// In the body, the name means the function that blocks.
#[unsugar::unsugar]
#[attributes::main]
async fn counts_down(number: u8) {
    println!("{}", later(number).await);
    if number > 0 {
        counts_down(number - 1);
    }
}

fn main() {
    let future = 7.work();
    println!("made");
    run(future);
    counts_down(2);
}
