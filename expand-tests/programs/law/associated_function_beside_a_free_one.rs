// With no `self` and no `Self` it looks free, and must not run the body of the one that is.
struct Device;

#[unsugar::unsugar]
async unsafe fn read(n: u8) -> u8 {
    later(n).await
}

// With no indentation, the file gives no hint that this is an `impl`.
impl Device {
#[unsugar::unsugar] //~ error: need a name
async unsafe fn read(n: u8) -> u8 {
    later(n + 1).await
}
}

fn main() {
    println!("{:?}", unsafe { (run(read(7)), run(Device::read(7))) });
}
