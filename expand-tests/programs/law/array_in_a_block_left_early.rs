#[unsugar::unsugar]
async fn f(urgent: bool, limit: Option<u8>) -> Option<u8> {
    for _ in 0..1 {
        let n = {
            let all = [Loud("a"), Loud("b"), Loud("c")]; //~ error: cannot keep the order in which rustc drops what is left of this array
            pause().await;
            if urgent {
                let [first, ..] = all;
                drop(first);
                continue;
            }
            limit?
        };
        later(n).await;
    }
    None
}

fn main() {
    run(f(false, None));
}
