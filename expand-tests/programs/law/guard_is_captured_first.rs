// These patterns do not read the scrutinee, so the block captures the variable of the guard first.
#![allow(unused, non_upper_case_globals)]

struct Wrapper(Loud);
fn test(_: &Loud) -> bool {
    false
}

#[unsugar::unsugar]
fn tuple_struct(a: Wrapper, b: Loud) -> impl std::future::Future {
    async move {
        match a { //~ error: cannot tell how the block captures `a`
            Wrapper(_) if test(&b) => {}
            ref _whole => {}
        }
        pause().await
    }
}

#[unsugar::unsugar]
fn alternatives(a: Result<Loud, u8>, b: Loud) -> impl std::future::Future {
    async move {
        match a { //~ error: cannot tell how the block captures `a`
            _ | _ if test(&b) => {}
            Ok(_) => {}
            Err(_) => {}
        }
        pause().await
    }
}

fn main() {
    run(tuple_struct(Wrapper(Loud("a")), Loud("b")));
    run(alternatives(Ok(Loud("a")), Loud("b")));
}
