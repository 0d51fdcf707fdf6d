// As a pattern, the constant would take a ready future for a pending one.
#[allow(non_upper_case_globals)]
const value: u8 = 0;

#[unsugar::unsugar]
async fn five() -> u8 {
    later(5).await
}

fn main() {
    println!("{} {value}", run(five()));
}
