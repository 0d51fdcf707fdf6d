use std::future::Future;

fn see<T>(_: &T) -> bool {
    false
}

// The list is captured before its index.
#[unsugar::unsugar]
fn index(list: Vec<Loud>, other: Loud) -> impl Future<Output = ()> {
    async move {
        see(&list[{ let _other = &other; 0 }]); //~ error: cannot tell how the block captures `other`
        pause().await;
    }
}

// The guard runs before any pattern has looked at the scrutinee.
#[unsugar::unsugar]
fn guard(scrutinee: Option<Loud>, other: Loud) -> impl Future<Output = ()> {
    async move {
        match scrutinee { //~ error: cannot tell how the block captures `scrutinee`
            _ if see(&other) => {}
            Some(_) | None => {}
        }
        pause().await;
    }
}

fn main() {
    run(index(vec![Loud("list")], Loud("other")));
    run(guard(Some(Loud("scrutinee")), Loud("other")));
}
