// Nothing can change the inner one during the await.
#![allow(unused)]

#[unsugar::unsugar]
async fn f(names: Vec<&str>) -> usize {
    let mut count = 0;
    for name in &names {
        let arguments: Vec<&str> = vec![name, later("a").await];
        count += arguments.len();
    }
    count
}

fn main() {
    println!("{:?}", run(f(vec!["a"])));
}
