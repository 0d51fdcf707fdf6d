// rustc checks the first branch to its end before it looks at the second.
trait Absolute { fn abs(self) -> Self; }
impl Absolute for f32 { fn abs(self) -> f32 { println!("the trait"); self } }
impl Absolute for f64 { fn abs(self) -> f64 { println!("the trait"); self } }

struct One;
struct Two;
impl std::ops::Deref for Two { type Target = One; fn deref(&self) -> &One { println!("to one"); &One } }
impl std::ops::Deref for One { type Target = Two; fn deref(&self) -> &Two { println!("to two"); &Two } }

#[unsugar::unsugar]
async fn chooses_a_method(awaits: bool) -> f32 {
    let mut number = -1.0;
    if awaits { number = later(-2f32).await; } else { number = number.abs(); }
    number
}

#[unsugar::unsugar]
async fn chooses_a_coercion(awaits: Option<u8>) {
    let either;
    match awaits {
        Some(1) => { pause().await; either = &One; }
        other => { println!("{other:?}"); either = &Two; }
    }
    println!("{}", std::any::type_name_of_val(either));
}

fn main() {
    println!("{} {}", run(chooses_a_method(false)), Absolute::abs(1f32));
    run(chooses_a_coercion(Some(1)));
    run(chooses_a_coercion(None));
}
