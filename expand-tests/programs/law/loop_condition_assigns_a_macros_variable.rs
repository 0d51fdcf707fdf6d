macro_rules! next {
    ($number:expr) => {
        $number + 1
    };
}

#[unsugar::unsugar]
async fn count(mut number: u32, limit: u32) -> u32 {
    pause().await;
    while let ((), true) = (number = next!(number), limit > 0) {
        println!("{number}");
        if number > limit {
            break;
        }
    }
    number
}

fn main() {
    println!("{}", run(count(1, 3)));
}
