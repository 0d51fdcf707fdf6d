fn pair(number: &u8) -> (&u8, Loud) {
    (number, Loud("temporary"))
}

#[unsugar::unsugar]
async fn under_a_reference_pattern() {
    let (&ref number, _) = pair(&5);
    pause().await;
    println!("{number}");
}

fn main() { run(under_a_reference_pattern()) }
