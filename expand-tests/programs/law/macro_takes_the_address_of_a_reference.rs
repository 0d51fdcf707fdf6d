// Nothing in these functions is a sign of raw pointers.
macro_rules! address {
    ($place:expr) => { (&raw const $place).addr() };
}

macro_rules! bump {
    ($count:expr) => {{ let moved = $count; *moved += 1 }};
}

struct Holder(u8);

#[unsugar::unsugar]
impl Holder {
    async fn compare(&self, count: &mut u8) {
        let of_self = address!(self);
        let of_count = address!(count);
        pause().await;
        let again = address!(self);
        println!("{} {}", of_self == again, of_count == Self::locate(&count));
        bump!(count);
        later(self.0).await;
    }

    fn locate<T>(place: &T) -> usize { std::ptr::from_ref(place).addr() }
}

#[inline(never)]
fn poll_deeper(future: std::pin::Pin<&mut impl std::future::Future>) {
    std::hint::black_box([0_u8; 4096]);
    cancel(future, 1);
}

fn main() {
    let mut count = 0;
    {
        let mut future = std::pin::pin!(Holder(1).compare(&mut count));
        poll_deeper(future.as_mut());
        run(future);
    }
    println!("{count}");
}
