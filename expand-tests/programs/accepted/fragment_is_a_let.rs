#![allow(redundant_semicolons)]
macro_rules! define {
    ($first:stmt, $second:stmt, $result:expr) => {
        #[unsugar::unsugar]
        async fn defined() -> usize { $first; $second; pause().await; $result }
    };
}
define!(let kept = Loud("kept"), let length: usize = later(kept.0.len()).await, length + kept.0.len());

fn main() { println!("{}", run(defined())); cancel(defined(), 1) }
