struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        println!("drop guard");
    }
}

#[repr(C, packed)]
struct Packed {
    text: Text,
    _guard: Guard,
}

#[repr(C, packed)]
struct Text(Loud);

#[unsugar::unsugar] //~ error: assign to part of moved value
fn show(packed: Packed) -> impl std::future::Future<Output = ()> {
    async move {
        later(&packed.text).await;
    }
}

fn main() {
    let future = show(Packed { text: Text(Loud("text")), _guard: Guard });
    println!("made");
    run(future);
}
