// A closure drops its captures in the order in which the expansion names them.
macro_rules! note {
    ($($words:tt)*) => {
        ()
    };
}
macro_rules! backwards {
    ($a:expr, $b:expr) => {
        println!("{} {}", name(&$b), name(&$a))
    };
}

fn name(it: &Loud) -> &str {
    it.0
}

#[unsugar::unsugar]
async fn silent(a: Loud, b: Loud) {
    pause().await;
    let _job = || {
        note!("{}", b.0);
        drop(a);
        drop(b);
    };
    pause().await;
}

#[unsugar::unsugar]
async fn beside_borrows(a: Loud, b: Loud) {
    let (mut count, step, large) = (0_u8, name(&Loud("xy")).len() as u8, [1_u64; 9].map(|it| it));
    pause().await;
    let job = |more: u8| {
        backwards!(a, b);
        count += step + more;
        drop((a, b, large));
    };
    pause().await;
    job(1);
    later(println!("{count}")).await;
}

fn main() {
    for polls in 0..5 {
        cancel(silent(Loud("a"), Loud("b")), polls);
        cancel(beside_borrows(Loud("a"), Loud("b")), polls);
    }
}
