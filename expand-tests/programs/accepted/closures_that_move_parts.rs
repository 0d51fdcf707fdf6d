struct Request {
    path: Loud,
    body: Loud,
    id: u32,
    rest: Loud,
}

fn request() -> Request {
    Request { path: Loud("path"), body: Loud("body"), id: 1, rest: Loud("rest") }
}

#[unsugar::unsugar]
async fn two_fields(request: Request, other: Loud) -> usize {
    pause().await;
    let job = || (request.body, request.id, request.path, request.rest.0.len() + other.0.len());
    pause().await;
    println!("{}", request.rest.0);
    job().3
}

#[unsugar::unsugar]
async fn by_a_pattern(request: Request) {
    let job = async {
        let Request { body, path, .. } = request;
        later((body, path)).await;
    };
    pause().await;
    job.await;
    println!("end");
}

#[unsugar::unsugar]
async fn only_copies(pair: std::rc::Rc<(u8, u8)>) -> u8 {
    let sum = || pair.0 + pair.1;
    pause().await;
    sum() + sum()
}

fn main() {
    for polls in 1..4 {
        cancel(two_fields(request(), Loud("other")), polls);
        cancel(by_a_pattern(request()), polls);
    }
    println!("{}", run(only_copies((1, 2).into())));
}
