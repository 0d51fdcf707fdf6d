enum Reply {
    Ok(Loud),
    Some(#[allow(dead_code)] Loud, u8),
    None,
}

#[unsugar::unsugar]
async fn finish(mut last: Option<Reply>) -> u8 {
    match last.take() {
        Some(Reply::Ok(value)) => later(value).await.0.len() as u8,
        Some(Reply::Some(_, number)) => later(number).await,
        Some(Reply::None) | None => 0,
    }
}

fn main() {
    for reply in [Reply::Ok(Loud("ok")), Reply::Some(Loud("some"), 1), Reply::None] {
        println!("{}", run(finish(Some(reply))));
    }
}
