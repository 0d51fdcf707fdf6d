// What is left of each would have to drop in its own turn, and where it was borrowed.
macro_rules! perhaps {
    ($value:expr, $test:expr) => { if $test { $value; } };
}

#[unsugar::unsugar]
async fn borrowed(value: Loud, moves: bool) {
    later(&value).await;
    perhaps!(drop(value), moves); //~ error: value_is_moved_on_every_path
    pause().await;
}

#[unsugar::unsugar]
async fn awaited(value: Loud, moves: bool) {
    perhaps!(later(value).await, moves); //~ error: value_is_moved_on_every_path
    pause().await;
}

fn main() {
    run(borrowed(Loud("borrowed"), false));
    run(awaited(Loud("awaited"), false));
}
