struct Handle {
    number: i32,
    flags: u32,
}

impl Drop for Handle {
    fn drop(&mut self) {
        println!("drop {} {}", self.number, self.flags);
    }
}

// Its fields are copied, and it drops once.
#[unsugar::unsugar]
async fn with_a_destructor(old: Handle) {
    pause().await;
    let _new = Handle { flags: 1, ..old };
    println!("end");
}

struct Request {
    _url: Loud,
    body: Loud,
}

#[unsugar::unsugar]
async fn gives_a_field_first(old: Request) {
    let _new = Request { body: later(old.body).await, ..old };
}

fn main() {
    run(with_a_destructor(Handle { number: 3, flags: 0 }));
    for polls in 1..=2 {
        cancel(gives_a_field_first(Request { _url: Loud("url"), body: Loud("body") }), polls);
    }
}
