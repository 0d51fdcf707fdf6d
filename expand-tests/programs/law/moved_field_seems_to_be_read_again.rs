// Syntax shows a way to the later read on which the field is not filled again. rustc knows that there is none.
struct Three { a: Loud, b: Loud, c: Loud }

fn three() -> Three { Three { a: Loud("a"), b: Loud("b"), c: Loud("c") } }
fn give_up() -> ! { panic!("gave up") }
async fn serve() -> ! { pause().await; give_up() }

#[macro_use]
mod macros {
    macro_rules! disabled { ($($any:tt)*) => {}; }
}

#[unsugar::unsugar]
async fn by_a_pattern(goes_on: bool) {
    let mut pair = (Loud("a"), Loud("b"));
    let (_a, _b) = pair;
    pause().await;
    if goes_on { pair.1 = Loud("new") } else { give_up() }
    println!("{}", pair.1.0);
}

#[unsugar::unsugar]
async fn beside_an_endless_await(goes_on: bool) {
    let mut all = three();
    pause().await;
    let Three { a: _a, b: _b, .. } = all;
    if goes_on { all.b = Loud("new") } else { serve().await }
    println!("{}", all.b.0);
    pause().await
}

#[unsugar::unsugar]
async fn in_a_loop(goes_on: bool) {
    let mut all = three();
    for _ in 0..2 {
        let Three { a, b: _b, .. } = all;
        pause().await;
        all.a = a;
        if goes_on { all.b = Loud("new") } else { give_up() }
    }
}

#[unsugar::unsugar]
async fn before_a_disabled_log(_: bool) {
    let mut all = three();
    let Three { a: _a, b: _b, .. } = all;
    disabled!("{}", all.b.0);
    pause().await;
    all.b = Loud("new");
    println!("{}", all.b.0);
}

#[unsugar::unsugar]
async fn by_an_update(goes_on: bool) {
    let mut all = three();
    let other = Three { a: Loud("other"), ..all };
    pause().await;
    if goes_on { all.b = Loud("new") } else { give_up() }
    println!("{} {}", all.b.0, other.c.0);
}

macro_rules! each {
    ($($name:ident),*) => {$(
        run($name(true));
        cancel($name(true), 1);
        let _ = std::panic::catch_unwind(|| cancel($name(false), 3));
    )*};
}

fn main() {
    print_panics();
    each!(by_a_pattern, beside_an_endless_await, in_a_loop, before_a_disabled_log, by_an_update);
}
