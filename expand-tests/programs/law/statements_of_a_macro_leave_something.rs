struct Silent;

impl Drop for Silent {
    fn drop(&mut self) {
        println!("drop")
    }
}

macro_rules! guard {
    () => {
        println!("before");
        let _guard = Silent;
    };
}
macro_rules! maybe {
    ($is_early:expr) => {
        let guard = Loud("guard");
        if $is_early {
            drop(guard);
        }
    };
}
macro_rules! anew {
    ($name:ident) => {
        println!("anew");
        let $name = $name + 1;
    };
}
macro_rules! point {
    ($pointer:expr) => {
        let hidden = 7_u64;
        $pointer = &raw const hidden;
    };
}

#[unsugar::unsugar]
async fn of_no_size() {
    guard!(); //~ error: cannot see the variable that `guard!` declares
    pause().await;
}

#[unsugar::unsugar]
async fn on_one_path(is_early: bool) {
    maybe!(is_early); //~ error: cannot see the variable that `maybe!` declares
    pause().await;
}

#[unsugar::unsugar]
async fn shadows(number: u8) -> u8 {
    anew!(number); //~ error: cannot see the variable that `anew!` declares
    later(number).await
}

#[unsugar::unsugar]
async fn borrowed(mut pointer: *const u64) -> bool {
    assert!(pointer.is_null());
    point!(pointer); //~ error: cannot see the variable that `point!` declares
    later(pointer).await.is_null()
}

fn main() {
    run(of_no_size());
    run(on_one_path(false));
    println!("{} {}", run(shadows(1)), run(borrowed(std::ptr::null())));
}
