use std::fmt::Debug;

macro_rules! or_return {
    ($result:expr) => {
        match $result {
            Ok(it) => it,
            Err(error) => return Err(error.into()),
        }
    };
}

macro_rules! boxed {
    ($value:expr) => {
        Box::new($value)
    };
}

#[unsugar::unsugar]
async fn of_a_macro(text: Result<&String, String>) -> Result<String, Box<dyn std::error::Error>> {
    let number: u8 = or_return!("1".parse());
    let text: &str = or_return!(text.clone());
    let any: Box<dyn Debug> = boxed!(2);
    pause().await;
    Ok(format!("{number} {text} {any:?}"))
}

#[unsugar::unsugar]
async fn of_a_closure(n: u8) -> impl Fn(u8) -> u8 {
    let n = later(n).await;
    move |it| it + n
}

#[unsugar::unsugar]
async fn of_a_closure_that_borrows(n: usize) -> Option<impl FnMut(&str, &mut Vec<usize>) + use<>> {
    pause().await;
    Some(move |text: &str, list: &mut Vec<usize>| list.push(text.len() + n))
}

#[unsugar::unsugar]
async fn of_a_closure_with_a_slice(n: usize) -> impl Fn(&[u8]) -> usize {
    pause().await;
    move |bytes| bytes.len() + n
}

fn main() {
    println!("{:?}", run(of_a_macro(Ok(&"text".into()))));
    println!("{}", run(of_a_closure(1))(2));
    let mut list = Vec::new();
    run(of_a_closure_that_borrows(1)).unwrap()("ab", &mut list);
    println!("{list:?} {}", run(of_a_closure_with_a_slice(1))(&[1]));
}
