#![forbid(unsafe_op_in_unsafe_fn, unused_must_use, unused_mut, unused_variables)]
#![deny(deprecated, unsafe_code)]

#[deprecated]
struct Old;

#[unsugar::unsugar]
#[allow(deprecated, unsafe_code)]
async fn lenient(_old: Old, text: String) -> usize {
    #[allow(overflowing_literals)]
    let wrapped: u8 = 256;
    let length = later(text.into_bytes().len()).await;
    length + usize::from(unsafe { std::ptr::read(&wrapped) })
}

#[allow(deprecated)]
fn main() {
    println!("{}", run(lenient(Old, Loud("text").0.into())));
}
