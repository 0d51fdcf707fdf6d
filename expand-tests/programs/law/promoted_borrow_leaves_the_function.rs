// rustc promotes each of these values, which the machine would keep in the future.
#![allow(unused, non_upper_case_globals)]

#[unsugar::unsugar]
async fn promoted_call_with_mixed_bindings() -> &'static usize {
    match size_of::<u64>() {
        _n @ 0 => &0,
        ref r => {
            pause().await;
            r //~ error: cannot return value referencing temporary value
        }
    }
}

#[unsugar::unsugar]
async fn promoted_closure(a: u8) -> &'static [u64; 4] {
    let r = &(
        || {
            let _ = a;
        },
        [1u64; 4],
    )
        .1;
    pause().await;
    r //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn promoted_lazy(ok: bool) -> &'static [u64; 4] {
    let r = &(ok || panic!(), [1u64; 4]).1;
    pause().await;
    r //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn promoted_scrutinee_with_guard() -> &'static [u64; 4] {
    match Some([1u64; 4]) {
        Some(ref a) if a[0] > 0 => {
            pause().await;
            a //~ error: cannot return value referencing temporary value
        }
        _ => &[0; 4],
    }
}

#[unsugar::unsugar]
async fn promoted_scrutinee_with_guard_too() -> &'static [u64; 4] {
    match Some([1u64; 4]) {
        Some(ref a) if later(true).await => a, //~ error: cannot return value referencing temporary value
        _ => &[0; 4],
    }
}

#[unsugar::unsugar]
async fn promoted_zero_repeat(a: u8) -> &'static [u64; 4] {
    let r = &([a; 0], [1u64; 4]).1;
    pause().await;
    r //~ error: cannot return value referencing temporary value
}

fn main() {
    let a = run(promoted_call_with_mixed_bindings());
    run(later([7u64; 32]));
    println!("{a:?}");
    let a = run(promoted_closure(1));
    run(later([7u64; 32]));
    println!("{a:?}");
    let a = run(promoted_lazy(true));
    run(later([7u64; 32]));
    println!("{a:?}");

    let (a, b) = (run(promoted_scrutinee_with_guard()), run(promoted_scrutinee_with_guard_too()));
    run(later([7u64; 32]));
    println!("{a:?}\n{b:?}");

    let a = run(promoted_zero_repeat(1));
    run(later([7u64; 32]));
    println!("{a:?}");
}
