// The closure takes the inner reference when it is made.
#![allow(unused, non_snake_case)]

async fn overwrite(w: &mut &'static str) -> &'static str {
    *w = "other";
    later("w").await
}
struct Entry {
    word: &'static str,
}
fn call<T>(f: impl Fn() -> usize, _: T) -> usize {
    f()
}

#[unsugar::unsugar]
async fn closure() -> usize {
    let mut e = Entry { word: "word" };
    let view = &e;
    call(|| view.word.len(), overwrite(&mut e.word).await)
}

fn main() {
    println!("closure: {:?}", run(closure()));
}
