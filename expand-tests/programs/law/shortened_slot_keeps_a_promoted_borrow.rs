const STEP: u64 = 7;

fn second<T>(_: &String, value: T) -> T {
    value
}

#[unsugar::unsugar]
async fn steps() -> &'static [u64; 2] {
    let mut chosen = &[0; 2];
    println!("{chosen:?}");
    let promoted = &[STEP + 1, [STEP, STEP][1]];
    {
        let text = later(String::new()).await;
        chosen = second(&text, promoted);
    }
    chosen //~ error: cannot return value referencing temporary value
}

fn main() {
    println!("{:?}", run(steps()));
}
