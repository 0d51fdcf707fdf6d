// A guard that is split keeps a borrow of a binding, which natively lies outside the scrutinee or lasts for the arm.
#[unsugar::unsugar]
async fn behind_a_reference(ids: &[u64]) -> String {
    let mut seen = Vec::new();
    for at in 0..ids.len() {
        match ids.get(at) {
            Some(&id) if { seen.push(&id); later(true).await } => {}
            _ => {}
        }
    }
    format!("{seen:?}")
}

/// Only types tell that `name` is a copy of a reference, and `length` a new one.
#[unsugar::unsugar]
async fn reference_behind_a_reference(entries: &[(&'static str, &Option<u64>)]) -> String {
    let mut kept = &"";
    match entries.first() {
        Some(&(name, Some(length))) if { kept = &name; later(*length).await > 0 } => {}
        _ => {}
    }
    let other = [8usize; 16];
    later(&other).await;
    kept.to_string()
}

#[unsugar::unsugar]
async fn in_each_alternative(pair: (&u64, &u64)) -> Vec<u64> {
    let mut seen = Vec::new();
    match pair {
        (&n, _) | (_, &n) if { seen.push(&n); later(false).await } => {}
        _ => {}
    }
    seen.into_iter().copied().collect()
}

#[unsugar::unsugar]
async fn made_by_the_pattern(option: &Option<u64>) -> u64 {
    let mut kept = &&0;
    print!("{kept} ");
    match option {
        Some(found) if { kept = &found; later(true).await } => {
            let other = [&5u64; 8];
            later(&other).await;
            **kept
        }
        _ => 0,
    }
}

#[unsugar::unsugar]
async fn by_a_pattern(option: &Option<u64>) -> u64 {
    let mut kept = &&0;
    print!("{kept} ");
    match option {
        Some(found) if { let ref inner = found; kept = inner; later(true).await } => {
            later([0xAA_u64; 16]).await;
            **kept
        }
        _ => 0,
    }
}

#[unsugar::unsugar]
async fn by_a_closure(numbers: &[u64]) -> Vec<u64> {
    let mut closures = Vec::new();
    for at in 0..numbers.len() {
        match numbers.get(at) {
            Some(&number) if { closures.push(|| number + 1); later([1].iter().any(|it| number > *it)).await } => {}
            _ => {}
        }
    }
    later([0xAA_u64; 16]).await;
    closures.iter().map(|it| it()).collect()
}

#[unsugar::unsugar]
async fn through_a_reference(names: [&str; 2]) {
    let mut lengths = Vec::new();
    for name in names {
        match Some(name) {
            Some(it) if { lengths.push(|| it.len()); later(true).await } => {}
            _ => {}
        }
    }
    lengths.iter().for_each(|it| println!("{}", it()));
}

fn main() {
    run(through_a_reference(["a", "bb"]));
    println!("{} {:?}", run(by_a_pattern(&Some(5))), run(by_a_closure(&[1, 2])));
    println!("{}", run(behind_a_reference(&[5, 6, 7])));
    println!("{}", run(reference_behind_a_reference(&[("hello", &Some(5))])));
    println!("{:?}", run(in_each_alternative((&1, &2))));
    println!("{}", run(made_by_the_pattern(&Some(77))));
}
