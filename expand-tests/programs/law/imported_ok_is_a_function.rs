/// As anyhow has.
#[allow(non_snake_case)]
fn Ok<T>(value: T) -> Result<T, ()> {
    Result::Ok(value)
}

struct D(u8);

impl Drop for D {
    fn drop(&mut self) {
        println!("drop {}", self.0)
    }
}

fn check() {
    panic!()
}

#[unsugar::unsugar]
async fn f() -> Result<D, ()> {
    let all = [D(0), D(1), D(2)];
    pause().await;
    check();
    let [first, ..] = all;
    Ok(first) //~ error: expected a pattern, found a function call
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let _ = std::panic::catch_unwind(|| run(f()).is_ok());
}
