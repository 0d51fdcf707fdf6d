// Natively the coercion reads the inner reference before the await replaces it.
use std::cell::UnsafeCell;

struct Name(UnsafeCell<&'static str>);

async fn rename(name: &Name) {
    pause().await;
    unsafe { *name.0.get() = "new" }
}

#[unsugar::unsugar]
async fn f(name: &Name) {
    let both: (&str, ()) = (unsafe { &*name.0.get() }, rename(name).await); //~ error: cannot run a `Deref` on this value as early as native code does
    println!("{}", both.0);
}

fn main() {
    run(f(&Name(UnsafeCell::new("old"))));
}
