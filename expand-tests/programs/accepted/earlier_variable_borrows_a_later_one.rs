async fn fetch() -> Vec<Loud> {
    later(vec![Loud("short"), Loud("longer")]).await
}

#[unsugar::unsugar]
async fn longest() -> Option<&'static str> {
    let mut best: Option<&Loud> = None;
    let all = fetch().await;
    for item in &*all {
        match &mut best {
            Some(best) if best.0.len() < item.0.len() => *best = item,
            Some(_) => {}
            None => best = Some(item),
        }
    }
    best.map(|it| it.0)
}

#[unsugar::unsugar]
async fn in_each_round(rounds: u8) -> usize {
    let mut total = 0;
    for _ in 0..rounds {
        let (mut names, _last) = (Vec::new(), Loud("last"));
        let (first, second) = (fetch().await, Loud("second"));
        names.extend(&first);
        let third = Loud("third");
        let through = &mut names;
        through.extend([&second, &third]);
        total += names.len();
        if total > 4 {
            break;
        }
    }
    later(total).await
}

#[unsugar::unsugar]
async fn in_a_parameter(mut name: &str) -> usize {
    pause().await;
    let owned;
    if name.is_empty() {
        owned = String::from("nobody");
        name = &owned;
    }
    name.len()
}

fn main() {
    println!("{:?} {} {}", run(longest()), run(in_each_round(3)), run(in_a_parameter("")));
    cancel(in_each_round(2), 2);
}
