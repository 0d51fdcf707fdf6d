use std::future::Future;

struct Job {
    id: u32,
    input: Loud,
    output: Loud,
}

fn job() -> Job {
    Job { id: 1, input: Loud("input"), output: Loud("output") }
}

macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

#[unsugar::unsugar(blocks)]
async fn of_a_closures_parameter(owned: Vec<Job>, borrowed: Vec<Job>) {
    for task in owned.into_iter().map(|job| async move { later(job.input).await.0 }) {
        println!("{}", task.await);
    }
    for task in borrowed.iter().map(|job| async move { later(job.id).await }) {
        println!("{}", task.await);
    }
}

#[unsugar::unsugar(blocks)]
async fn of_a_stored_variable(job: Job) {
    let task = async move { later(job.output).await.0.len() + job.id as usize };
    pause().await;
    println!("{} {}", task.await, job.input.0);
}

#[unsugar::unsugar(blocks)]
async fn filled_again(mut job: Job, is_taken: bool) {
    pause().await;
    if is_taken {
        async move { drop(later(job.input).await) }.await;
        job.input = Loud("new");
    }
    pause().await;
}

#[unsugar::unsugar]
fn named_in_a_macro(job: Job) -> impl Future<Output = ()> {
    async move {
        show!(job.id);
        later(job.input).await;
    }
}

macro_rules! call {
    ($variable:ident.$field:ident.$method:ident) => {
        $variable.$field.$method()
    };
}

impl Job {
    fn id(&self) -> u32 {
        self.id
    }
}

struct Queue {
    next: Job,
    _rest: Loud,
}

#[unsugar::unsugar(blocks)]
async fn macro_calls_a_method(queue: Queue) {
    let task = async move { later(call!(queue.next.id)).await };
    pause().await;
    println!("{}", task.await);
}

fn main() {
    for polls in 0..5 {
        cancel(of_a_closures_parameter(vec![job(), job()], vec![job()]), polls);
        cancel(of_a_stored_variable(job()), polls);
        cancel(filled_again(job(), true), polls);
        cancel(filled_again(job(), false), polls);
        cancel(named_in_a_macro(job()), polls);
        cancel(macro_calls_a_method(Queue { next: job(), _rest: Loud("rest") }), polls);
    }
}
