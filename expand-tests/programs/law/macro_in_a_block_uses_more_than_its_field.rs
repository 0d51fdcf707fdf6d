use std::future::Future;

struct Job {
    id: u32,
    _rest: Loud,
}

macro_rules! whole {
    ($variable:ident.$field:ident) => {{
        let whole = &$variable;
        whole.$field
    }};
}

#[unsugar::unsugar]
fn id(job: Job) -> impl Future<Output = u32> {
    async move { later(whole!(job.id)).await } //~ error: E0382
}

fn main() {
    println!("{}", run(id(Job { id: 1, _rest: Loud("rest") })));
}
