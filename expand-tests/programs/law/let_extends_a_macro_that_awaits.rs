// The macro's value lasts to the end of the block, and its other temporaries to the end of the `let`.
macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

async fn fetch(_: &Loud) -> Result<(Loud, String), ()> {
    later(Ok((Loud("fetched"), "a text on the heap".into()))).await
}

#[unsugar::unsugar]
async fn borrows(key: Loud) -> Result<(), ()> {
    let _early = Loud("early");
    let pair = &tri!(fetch(&Loud("temporary")).await);
    let other = later("another text there".to_string()).await;
    for _ in 0..2 {
        let text = &mut tri!(fetch(&key).await).1;
        let _late = Loud("late");
        text.push('!');
        println!("{} {other} {text}", pair.1);
    }
    Ok(())
}

fn main() {
    (0..6).for_each(|polls| cancel(borrows(Loud("key")), polls));
}
