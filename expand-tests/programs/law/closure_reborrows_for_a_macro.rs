// Each closure captures what its variable points to, and so does not depend on the variable.
macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

#[unsugar::unsugar]
async fn outlives_the_variable(text: &str) {
    let print = {
        let name = text.trim();
        pause().await;
        || show!(name.to_uppercase())
    };
    later([9_usize; 8]).await;
    print();
}

#[unsugar::unsugar]
async fn made_in_a_loop(names: &[String]) {
    let mut pending = Vec::new();
    for name in names {
        pause().await;
        pending.push(async { show!(name.len()) });
    }
    for it in pending {
        it.await;
    }
}

#[unsugar::unsugar]
async fn variable_is_assigned(first: &str, second: &str) {
    let mut name = first;
    let print = || show!(name.len());
    name = second;
    pause().await;
    print();
    show!(name);
}

#[unsugar::unsugar]
async fn owner_is_assigned() {
    let mut owner = "old";
    let name = &owner;
    let print = || show!(name.len());
    owner = "much longer";
    pause().await;
    print();
    show!(owner);
}

// This one takes its variable apart, and borrows another.
#[unsugar::unsugar]
async fn takes_two_fields(text: &str, pair: (Vec<Loud>, Vec<Loud>)) {
    let length = {
        let name = text.trim();
        pause().await;
        || pair.1.into_iter().count() + pair.0.into_iter().count() + name.len()
    };
    later([9_usize; 8]).await;
    show!(length());
}

fn main() {
    run(outlives_the_variable("hello"));
    run(made_in_a_loop(&["a".into(), "bb".into(), "ccc".into()]));
    run(variable_is_assigned("a", "bb"));
    run(owner_is_assigned());
    run(takes_two_fields("hello", (vec![Loud("a")], vec![Loud("b")])));
}
