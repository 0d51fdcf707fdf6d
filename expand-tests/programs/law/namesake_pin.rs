// The user's own `pin!` keeps no temporary alive.
// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! pin { ($value:expr) => { $value.0.len() }; }
}

#[unsugar::unsugar]
async fn length() -> usize {
    let length = pin!(Loud("temporary")); //~ error: E0659
    pause().await;
    length
}

fn main() { println!("{}", run(length())) }
