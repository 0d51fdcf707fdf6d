// The user's own `panic!` ignores its arguments.
// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! panic { ($($ignored:tt)*) => { std::panic!("own") }; }
}

#[unsugar::unsugar]
async fn fail() {
    panic!("{}", later(1).await) //~ error: E0659
}

fn main() {
    print_panics();
    let _ = std::panic::catch_unwind(|| run(fail()));
}
