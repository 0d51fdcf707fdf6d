// Each operand is made of constants, and yet runs code before the await.
#![allow(non_upper_case_globals, unconditional_panic)]

struct Smart;

impl std::ops::Deref for Smart {
    type Target = str;

    fn deref(&self) -> &str {
        println!("deref");
        "text"
    }
}

impl PartialEq for Smart {
    fn eq(&self, _: &Self) -> bool {
        println!("eq");
        true
    }
}

static SMART: Smart = Smart;
static lower: Smart = Smart;

#[unsugar::unsugar]
async fn coerced() {
    println!("{}", (&SMART as &str).starts_with(later("t").await));
    println!("{}", Some::<&str>(&SMART).unwrap_or(later("other").await));
    println!("{}", &SMART as &str == later("text").await);
    println!("{} {}", &SMART as &str, later(1).await);
    println!("{}", (lower == lower).max(later(true).await));
}

#[unsugar::unsugar]
async fn divided() -> u8 {
    (1_u8 / 0).max(later(1).await)
}

fn main() {
    print_panics();
    run(coerced());
    println!("{}", std::panic::catch_unwind(|| cancel(divided(), 1)).is_ok());
}
