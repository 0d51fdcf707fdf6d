// Its `Deref` runs before the await.
#![allow(unused, non_snake_case)]

struct Smart;
impl std::ops::Deref for Smart {
    type Target = str;
    fn deref(&self) -> &str {
        println!("deref");
        "s"
    }
}
const SMART: &Smart = &Smart;
async fn say() -> u8 {
    println!("awaited");
    later(1).await
}

#[unsugar::unsugar]
async fn constant() -> usize {
    let t: (&str, u8) = (SMART, say().await); //~ error: cannot run a `Deref` on this value as early as native code does
    t.0.len()
}

fn main() {
    println!("constant: {:?}", run(constant()));
}
