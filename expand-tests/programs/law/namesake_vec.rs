// The user's own `vec!` evaluates its argument twice.
// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! vec { ($item:expr) => { [$item, $item] }; }
}

#[unsugar::unsugar]
async fn pair() -> usize {
    vec![later(1).await].len() //~ error: no rules expected
}

fn main() { println!("{}", run(pair())) }
