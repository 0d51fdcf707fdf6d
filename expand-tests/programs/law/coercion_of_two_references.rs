// A coercion reads the inner reference at once, and so lets a later operand change it.
#![allow(unused, non_snake_case)]

async fn overwrite(w: &mut &'static str) -> &'static str {
    *w = "other";
    later("w").await
}
fn first<'a>(a: &'a str, _: &str) -> &'a str {
    a
}
#[unsugar::unsugar(named)]
async fn named<T>(t: T, f: std::future::Ready<&'static str>) -> &'static str {
    let mut word: &'static str = "word";
    let view: &&'static str = &word;
    let fut: std::future::Ready<&'static str> = f;
    first(view, { //~ error: cannot keep what a `Deref` gives here across the await
        word = "other";
        fut.await
    })
}

#[unsugar::unsugar]
async fn array() -> String {
    let mut word = "word";
    let all: [&str; 2] = [&word, overwrite(&mut word).await]; //~ error: cannot run a `Deref` on this value as early as native code does
    all.concat()
}

#[unsugar::unsugar]
async fn assigned() -> String {
    let mut word = "word";
    let mut out = [""; 2];
    out[overwrite(&mut word).await.len()] = &word; //~ error: cannot run a `Deref` on this value as early as native code does
    out.concat()
}

#[unsugar::unsugar]
async fn freed() -> String {
    let words = vec!["word"];
    let all: Vec<&str> = vec![&words[0], { //~ error: cannot run a `Deref` on this value as early as native code does
        drop(words);
        Box::leak(Box::new("other"));
        later("w").await
    }];
    all.concat()
}

#[unsugar::unsugar]
async fn ends_with_its_block() -> usize {
    let pair: (&str, u8) = ({ let words = vec!["word"]; pause().await; &words[0] }, later(1).await); //~ error: cannot run a `Deref` on this value as early as native code does
    pair.0.len()
}

fn main() {
    println!("{}", run(ends_with_its_block()));
    println!(
        "{:?}",
        (run(array()), run(assigned()), run(freed()), run(named(1, std::future::ready("w"))))
    );
}
