// The user's own `assert!` does not evaluate its argument.
// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! assert { ($condition:expr) => { if false { let _ = $condition; } }; }
}

#[unsugar::unsugar]
async fn check() {
    assert!(later(false).await); //~ error: E0659
    println!("went on");
}

fn main() { run(check()) }
