// Natively the `Deref` runs before the macro's guard drops.
struct Smart(u32);

impl std::ops::Deref for Smart {
    type Target = u32;

    fn deref(&self) -> &u32 {
        println!("deref");
        &self.0
    }
}

static SMART: Smart = Smart(5);

macro_rules! guarded {
    ($value:expr) => {{
        let _guard = Loud("guard");
        $value
    }};
}

#[unsugar::unsugar]
async fn in_a_tuple() -> u32 {
    let pair: (u8, &u32) = (1, guarded!(later(&SMART).await));
    *pair.1
}

fn main() {
    println!("{}", run(in_a_tuple()));
}
