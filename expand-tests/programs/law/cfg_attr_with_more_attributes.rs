// Settling the `cfg` must leave the `repr`.
#![allow(unused, non_upper_case_globals)]

#[unsugar::unsugar]
async fn size() -> usize {
    #[cfg_attr(all(), cfg(all()), repr(u32))]
    enum Kind {
        A,
        B,
    }
    pause().await;
    let double = |#[cfg(any())] &absent, #[cfg(all())] &size: &usize| 2 * size;
    double(&size_of::<Kind>())
}

fn main() {
    println!("{}", run(size()));
}
