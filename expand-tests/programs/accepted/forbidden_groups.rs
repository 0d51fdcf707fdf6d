// Under the `forbid` of a group, an `allow` of ours would be a warning or an error.
#![forbid(rust_2024_compatibility)]

#[forbid(unused, warnings)]
mod strict {
    #[unsugar::unsugar]
    pub async fn sum(numbers: Vec<u8>) -> u8 {
        let mut sum = 0;
        for n in numbers {
            sum += crate::later(n).await;
        }
        sum
    }
}

fn main() {
    println!("{}", run(strict::sum(vec![1, 2])));
}
