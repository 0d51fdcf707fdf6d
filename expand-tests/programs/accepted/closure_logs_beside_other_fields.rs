// A macro in a closure names one field, while others are moved or changed.
use std::future::Future;

macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

struct Request {
    id: u32,
    tries: u32,
    body: Loud,
}

impl Request {
    fn finish(self) {}
}

struct Holder<F>(F);

impl<F> Drop for Holder<F> {
    fn drop(&mut self) {}
}

fn request() -> Request {
    Request { id: 1, tries: 0, body: Loud("body") }
}

#[unsugar::unsugar]
async fn of_a_parameter(request: Request) -> u32 {
    later(request.body).await;
    Holder(|| { show!(request.id); request.id }).0()
}

#[unsugar::unsugar]
async fn of_each_kind_of_binding() {
    let declared = request();
    later(declared.body).await;
    None.unwrap_or_else(|| { show!(declared.id); declared.id });
    for item in [request()] {
        later(item.body).await;
        Holder(|| { show!(item.id); item.id }).0();
    }
    if let Some(found) = Some(request()) {
        later(found.body).await;
        Holder(|| { show!(found.id); found.id }).0();
    }
    match Ok::<_, ()>(request()) {
        Ok(matched) => {
            later(matched.body).await;
            Holder(|| { show!(matched.id); matched.id }).0();
        }
        Err(()) => {}
    }
}

#[unsugar::unsugar]
async fn another_field_changes(mut request: Request) {
    let print = || show!(request.id);
    request.tries += later(1).await;
    print();
    request.finish();
}

#[unsugar::unsugar]
fn of_a_block(request: Request) -> impl Future<Output = u32> {
    async move {
        let _ = &request;
        later(request.body).await;
        None.unwrap_or_else(|| { show!(request.id); request.id })
    }
}

#[unsugar::unsugar]
async fn is_returned_later(mut lists: (Vec<u8>, (usize, usize))) -> (Vec<u8>, (usize, usize)) {
    let mut add = || { lists.0.push(1); show!(lists.0.len()) };
    lists.1.0 += later(1).await;
    add();
    lists
}

#[unsugar::unsugar]
async fn inside_a_known_macro(mut list: Vec<u8>, numbers: ((usize, usize), u8)) {
    pause().await;
    println!("{}", (|| { list.push(1); show!(list.len()); numbers.0.1 })());
}

fn main() {
    println!("{:?}", run(is_returned_later((Vec::new(), (0, 0)))));
    run(inside_a_known_macro(Vec::new(), ((1, 2), 3)));
    show!(run(of_a_parameter(request())));
    run(of_each_kind_of_binding());
    run(another_field_changes(request()));
    show!(run(of_a_block(request())));
}
