// The guard's bindings hide those of the pattern, and drop before them.
#![allow(unused, non_upper_case_globals)]

fn next(_: &Loud) -> Option<Loud> {
    Some(Loud("inner"))
}

#[unsugar::unsugar]
async fn guard_binding_shadowed(s: Option<Loud>) {
    pause().await;
    match s {
        Some(x) if let Some(x) = next(&x) => println!("arm {}", x.0),
        _ => {}
    }
}

fn mk(n: &'static str) -> Option<Loud> {
    Some(Loud(n))
}

#[unsugar::unsugar]
async fn guard_let_drop_order() {
    let s = mk("x");
    pause().await;
    match s {
        Some(x) if let Some(y) = mk("y") => println!("arm"),
        _ => {}
    }
}

#[unsugar::unsugar]
async fn guard_let_drop_order_too() {
    let s = mk("x");
    pause().await;
    match s {
        Some(x) if let Some(_) = mk("temp") => println!("arm"),
        _ => pause().await,
    }
}

fn main() {
    run(guard_binding_shadowed(Some(Loud("outer"))));
    run(guard_let_drop_order());
    run(guard_let_drop_order_too());
}
