use std::cell::Cell;

struct Counted(Cell<u64>);

macro_rules! bind {
    ($name:ident, $value:expr) => {
        let $name = $value;
    };
}
macro_rules! check {
    ($is_bad:expr, $it:expr, $count:expr) => {{
        $count.set(9);
        if $is_bad {
            return $it;
        }
    }};
}

#[unsugar::unsugar]
async fn f(is_bad: bool) -> Counted {
    let it = Counted(Cell::new(1));
    let other = Cell::new(0);
    let mut count = &other;
    count.set(2);
    pause().await;
    {
        let first = &it.0;
        bind!(second, first);
        count = second;
    }
    check!(is_bad, it, count); //~ error: cannot let this macro move a variable
    it
}

fn main() {
    println!("{}", run(f(false)).0.get());
}
