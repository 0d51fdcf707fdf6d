use std::cell::Cell;

struct Counted {
    count: Cell<u64>,
    text: String,
}

fn counted() -> Counted {
    Counted { count: Cell::new(1), text: String::new() }
}

struct Guard<'a>(&'a Cell<u64>);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        println!("guard {}", self.0.get())
    }
}

macro_rules! check {
    ($is_bad:expr, $it:expr) => {{
        $it.count.set(9);
        if $is_bad {
            return $it.text;
        }
    }};
}

#[unsugar::unsugar]
async fn extended(is_bad: bool) -> String {
    let it = counted();
    let _ = &Guard(&it.count);
    pause().await;
    check!(is_bad, it); //~ error: cannot give this variable to a macro that borrows it or may leave some of it
    String::new()
}

#[unsugar::unsugar]
async fn scrutinee(is_bad: bool) -> String {
    let count;
    let it = counted();
    count = &it.count;
    match Guard(count) {
        _ => {
            pause().await;
            check!(is_bad, it); //~ error: cannot give this variable to a macro that borrows it or may leave some of it
        }
    }
    String::new()
}

fn main() {
    run(extended(true));
    run(scrutinee(true));
}
