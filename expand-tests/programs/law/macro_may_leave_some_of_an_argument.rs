macro_rules! maybe {
    ($is_taken:expr, $value:expr) => {
        if $is_taken { Some($value) } else { None }
    };
}

macro_rules! first {
    ($pair:expr) => {
        $pair.0
    };
}

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        println!("drop guard");
    }
}

#[unsugar::unsugar]
async fn on_some_paths(guard: Guard, is_taken: bool) {
    later(maybe!(is_taken, guard)).await; //~ error: cannot give this variable to a macro that borrows it or may leave some of it
    pause().await;
}

#[unsugar::unsugar]
async fn a_part(pair: (Loud, Guard)) {
    later(first!(pair)).await; //~ error: cannot give this variable to a macro that borrows it or may leave some of it
    pause().await;
}

fn main() {
    run(on_some_paths(Guard, false));
    run(a_part((Loud("first"), Guard)));
}
