use std::collections::BTreeMap;

macro_rules! bump {
    ($count:expr) => {
        $count += 1
    };
}

macro_rules! push {
    ($list:expr, $item:expr) => {
        $list.push($item)
    };
}

macro_rules! show {
    ($value:expr) => {
        println!("{:?}", $value)
    };
}

macro_rules! skip_if {
    ($condition:expr, $count:expr) => {
        if $condition {
            $count += 1;
            return false;
        }
    };
}

#[derive(Debug, Default)]
struct Totals {
    seen: u32,
    names: Vec<&'static str>,
}

#[unsugar::unsugar]
async fn in_a_statement() -> u32 {
    let mut count = 0;
    pause().await;
    (0..3).for_each(|_| bump!(count));
    later(count).await
}

#[unsugar::unsugar]
async fn beside_other_variables(words: Vec<&'static str>, limit: usize) {
    let (mut kept, mut skipped) = (Vec::new(), 0);
    kept.push(later(Loud("first")).await);
    let long = words
        .iter()
        .filter(|word| {
            skip_if!(word.len() < limit, skipped);
            push!(kept, Loud(word));
            true
        })
        .count();
    pause().await;
    println!("{long} {skipped} {}", words.len());
}

#[unsugar::unsugar]
async fn across_an_await() -> Totals {
    let mut totals = Totals::default();
    let mut note = |name| {
        bump!(totals.seen);
        push!(totals.names, name);
    };
    note("before");
    note(later("after").await);
    pause().await;
    totals
}

#[unsugar::unsugar]
async fn in_a_block() -> u32 {
    let mut count = 0;
    let job = async {
        bump!(count);
        pause().await;
        bump!(count);
    };
    job.await;
    count
}

#[unsugar::unsugar]
async fn in_a_loop(table: &mut BTreeMap<u8, u32>) {
    let mut misses = 0;
    for key in [1, 2, 1] {
        pause().await;
        let entry = table.entry(key).or_insert_with(|| {
            bump!(misses);
            misses
        });
        show!(entry);
    }
    println!("{misses}");
}

#[unsugar::unsugar]
async fn only_reads() {
    let mut list = vec![1];
    let first = &list[0];
    pause().await;
    let print = || show!(list);
    pause().await;
    print();
    show!(first);
    list.push(2);
    Some(1).inspect(|_| show!(list));
}

fn main() {
    println!("{}", run(in_a_statement()));
    run(beside_other_variables(vec!["a", "long", "longer"], 2));
    println!("{:?}", run(across_an_await()));
    println!("{}", run(in_a_block()));
    run(in_a_loop(&mut BTreeMap::new()));
    run(only_reads());
}
