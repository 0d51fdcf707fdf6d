struct Job {
    id: usize,
    name: String,
    payload: Loud,
}

macro_rules! length {
    ($text:expr) => {
        $text.len()
    };
}

#[unsugar::unsugar]
async fn beside_a_copied_field(job: Job) -> Option<usize> {
    pause().await;
    Some(1).map(|_| length!(job.name) + job.id)
}

#[unsugar::unsugar]
async fn beside_an_inner_closure(job: Job) -> Option<usize> {
    pause().await;
    Some(1).map(|_| {
        let numbers = (0..length!(job.name)).map(|it| it + 1);
        drop(job.payload);
        numbers.sum()
    })
}

fn main() {
    let job = || Job { id: 1, name: "name".into(), payload: Loud("payload") };
    println!("{:?}", run(beside_a_copied_field(job())));
    println!("{:?}", run(beside_an_inner_closure(job())));
}
