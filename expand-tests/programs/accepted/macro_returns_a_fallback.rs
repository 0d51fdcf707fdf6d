macro_rules! or_return {
    ($option:expr, $fallback:expr) => {
        match $option {
            Some(value) => value,
            None => return $fallback,
        }
    };
}

#[unsugar::unsugar]
async fn whole(number: Option<u8>, fallback: Loud) -> Loud {
    let _guard = Loud("guard");
    let number = or_return!(number, fallback);
    later(number).await;
    fallback
}

#[unsugar::unsugar]
async fn beside_another_move(value: Option<Loud>, fallback: Loud) -> Result<Loud, Loud> {
    let _guard = Loud("guard");
    pause().await;
    let value = or_return!(value, Err(fallback));
    later(value).await;
    Ok(fallback)
}

#[unsugar::unsugar]
async fn copied(value: Option<Loud>, order: std::cmp::Ordering) -> std::cmp::Ordering {
    pause().await;
    let value = or_return!(value, order);
    later(value).await;
    order
}

fn main() {
    for polls in 0..4 {
        for is_some in [false, true] {
            let value = || is_some.then(|| Loud("value"));
            cancel(whole(is_some.then_some(1), Loud("fallback")), polls);
            cancel(beside_another_move(value(), Loud("fallback")), polls);
            cancel(copied(value(), std::cmp::Ordering::Less), polls);
        }
    }
}
