#[unsugar::unsugar]
async fn binds(pair: (Loud, Loud), wanted: Option<&'static str>) {
    match pair {
        (first, _) if let Some(it) = later((wanted.map(Loud), &Loud("lent"))).await.0 && it.0 != first.0 => {
            pause().await;
            println!("{} {}", first.0, it.0);
        }
        (_, second) if let Some(it) = wanted.map(Loud) => println!("{} {}", later(it).await.0, second.0),
        (first, _) if let (it, _) = later((Loud("bound"), Loud("rest"))).await && it.0 != first.0 => println!("last"),
        _ => {}
    }
    println!("end");
}

fn main() {
    for wanted in [Some("other"), Some("first"), None] {
        (1..5).for_each(|polls| cancel(binds((Loud("first"), Loud("second")), wanted), polls));
    }
}
