fn index() -> usize {
    println!("index");
    1
}

#[unsugar::unsugar]
async fn alternatives(pair: (i32, i32)) -> i32 {
    match pair {
        (9, _) => 9,
        (n, _) | (_, n) if later(n > 1).await => later(n).await,
        (n, 0) | (0, n) if later(n == 1).await => -n,
        _ => 0,
    }
}

#[unsugar::unsugar]
async fn variants(value: Result<Loud, Loud>) {
    match value {
        Ok(it) | Err(it) if later(it.0 == "taken").await => println!("{}", it.0),
        _ => pause().await,
    }
    println!("end");
}

#[unsugar::unsugar]
async fn indexed(list: Vec<Option<i32>>) -> i32 {
    match list[index()] {
        Some(n) if later(n > 5).await => n,
        Some(n) if later(n > 0).await => -n,
        _ => 0,
    }
}

fn main() {
    for pair in [(9, 9), (2, 3), (1, 3), (0, 1), (1, 1)] {
        println!("{}", run(alternatives(pair)));
    }
    for polls in 1..4 {
        cancel(variants(Ok(Loud("taken"))), polls);
        cancel(variants(Err(Loud("left"))), polls);
    }
    println!("{}", run(indexed(vec![None, Some(2)])));
}
