#[unsugar::unsugar]
async fn of_a_variable() {
    let pair = (200, 1.0);
    pause().await;
    let (whole, real): (u8, f32) = pair;
    println!("{} {}", !whole, real / 3.0);
}

#[unsugar::unsugar]
async fn of_a_temporary() {
    let (ref whole, _loud): (u8, Loud) = (200, later(Loud("second")).await);
    pause().await;
    println!("{}", !whole);
}

fn main() {
    run(of_a_variable());
    run(of_a_temporary());
}
