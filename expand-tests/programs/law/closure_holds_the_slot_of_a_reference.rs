// Natively each closure captures what its variable points to. Ours would read the variable when it runs.
use std::task::Poll;

macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

struct Job {
    id: u32,
    name: &'static str,
}

#[unsugar::unsugar]
async fn made_in_a_loop(jobs: &[Job]) {
    let mut pending = Vec::new();
    for job in jobs { //~ error: E0597
        pause().await;
        pending.push(async {
            show!(job.name);
            job.id
        });
    }
    for it in pending {
        show!(it.await);
    }
}

#[unsugar::unsugar]
async fn variable_is_assigned(first: &str, second: &str) {
    let mut name = first;
    let length = || {
        show!(name.len());
        name.len()
    };
    name = second; //~ error: E0506
    pause().await;
    println!("{} {name}", length());
}

#[unsugar::unsugar]
async fn field_is_assigned(mut job: Job) {
    let length = || {
        show!(job.name.len());
        job.name.len()
    };
    job.name = "another"; //~ error: E0506
    pause().await;
    println!("{} {}", length(), job.name);
}

#[unsugar::unsugar]
async fn inside_a_known_macro(first: &str) {
    let lengths = {
        let name = first.trim(); //~ error: E0597
        pause().await;
        vec![|| { show!(name.len()); name.len() }]
    };
    println!("{}", lengths[0]());
}

#[unsugar::unsugar]
async fn takes_a_variable_apart(text: &str, pair: (Loud, Loud)) {
    let length = {
        let name = text.trim();
        pause().await;
        || { //~ error: E0373
            let (_first, _) = pair;
            name.len()
        }
    };
    later([9_usize; 8]).await;
    println!("{}", length());
}

#[unsugar::unsugar]
async fn is_made_for_each_poll() {
    let mut names = vec!["first"];
    let (head, mut polls) = (&names[0], 0);
    std::future::poll_fn(|_| { //~ error: E0502
        println!("{}", head.len());
        names = Vec::new();
        polls += 1;
        if polls < 2 { Poll::Pending } else { Poll::Ready(()) }
    })
    .await;
    println!("{names:?}");
}

#[unsugar::unsugar]
async fn pointer_is_freed(job: &Job) {
    let boxed = Box::new(job);
    let length = || { show!(boxed.name.len()); boxed.name.len() };
    drop(boxed); //~ error: E0505
    pause().await;
    show!(length());
}

impl Job {
    fn rename_before(&mut self, then: impl Fn() -> usize) -> usize {
        self.name = "much longer";
        then()
    }
}

#[unsugar::unsugar]
async fn receiver_changes_it(mut job: Job) {
    pause().await;
    job.rename_before(|| { show!(job.name.len()); job.name.len() }); //~ error: E0502
}

#[unsugar::unsugar]
async fn assignment_is_around_it(mut job: Job) {
    let length;
    job.name = { //~ error: E0506
        length = || { show!(job.name.len()); job.name.len() };
        "much longer"
    };
    pause().await;
    println!("{} {}", length(), job.name);
}

fn main() {
    run(pointer_is_freed(&Job { id: 1, name: "a" }));
    run(receiver_changes_it(Job { id: 1, name: "a" }));
    run(assignment_is_around_it(Job { id: 1, name: "a" }));
    run(made_in_a_loop(&[Job { id: 1, name: "a" }, Job { id: 2, name: "b" }]));
    run(variable_is_assigned("a", "bb"));
    run(field_is_assigned(Job { id: 1, name: "a" }));
    run(inside_a_known_macro("a"));
    run(takes_a_variable_apart("hello", (Loud("a"), Loud("b"))));
    run(is_made_for_each_poll());
}
