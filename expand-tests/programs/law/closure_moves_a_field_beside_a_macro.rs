// The closure borrows the fields that the macro names, and takes only the other.
macro_rules! show { ($($value:expr),*) => { println!("{:?}", ($(&$value,)*)) }; }

struct Request {
    id: u8,
    size: usize,
    body: Loud,
    _rest: Loud,
}

#[unsugar::unsugar]
async fn of_a_tuple(all: (u8, Loud, Loud)) {
    pause().await;
    let make = || {
        show!(all.0);
        drop(all.1);
    };
    pause().await;
    make();
    pause().await;
}

#[unsugar::unsugar]
async fn of_a_struct(request: Request) {
    pause().await;
    async {
        show!(request.id, request.size);
        later(request.body).await;
    }
    .await;
    pause().await;
}

fn main() {
    for polls in 0..5 {
        cancel(of_a_tuple((1, Loud("moved"), Loud("left"))), polls);
        cancel(
            of_a_struct(Request { id: 1, size: 2, body: Loud("body"), _rest: Loud("rest") }),
            polls,
        );
    }
}
