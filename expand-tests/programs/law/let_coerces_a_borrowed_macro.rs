// Natively each `Deref` runs before the macro's other temporaries drop.
struct Smart(u8);

impl std::ops::Deref for Smart {
    type Target = u8;

    fn deref(&self) -> &u8 {
        println!("deref");
        &self.0
    }
}

macro_rules! smart {
    () => {
        Smart(Loud("temporary").0.len() as u8)
    };
}

#[unsugar::unsugar]
async fn by_a_cast() {
    let number = &smart!() as &u8; //~ error: cannot keep this macro's temporaries
    println!("{}", later(number).await);
}

#[unsugar::unsugar]
async fn in_a_tuple() {
    let number: (&u8,) = (&smart!(),); //~ error: cannot run a `Deref`
    println!("{:?}", later(number).await);
}

fn main() {
    run(by_a_cast());
    run(in_a_tuple());
}
