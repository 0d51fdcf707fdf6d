// `let` extends these temporaries, though a stored variable is taken apart on the way.
#![allow(unused, non_upper_case_globals)]

#[unsugar::unsugar]
async fn moving_arm_loses_extension(name: Option<&'static str>) {
    pause().await;
    let _pointer = match name {
        Some(name) => &Loud(name) as *const Loud,
        None => std::ptr::null(),
    };
    println!("after");
}

struct S<'a> {
    r: &'a Loud,
    name: String,
}
static L: Loud = Loud("static");

#[unsugar::unsugar]
async fn update_loses_extension(base: S<'_>) {
    pause().await;
    let _s = S { r: &Loud("extended"), ..base };
    println!("after");
}

fn main() {
    run(moving_arm_loses_extension(Some("a")));
    run(update_loses_extension(S { r: &L, name: String::new() }));
}
