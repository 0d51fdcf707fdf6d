macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(it) => it,
            Err(error) => return Err(error),
        }
    };
}

fn fill(buffer: &mut Vec<Loud>, last: &Loud) -> Result<Loud, Loud> {
    buffer.push(Loud(last.0));
    if buffer.len() < 3 { Ok(Loud("next")) } else { Err(Loud("full")) }
}

#[unsugar::unsugar]
async fn fill_up(rounds: u8) -> Result<usize, Loud> {
    let (mut buffer, mut last) = (Vec::new(), Loud("first"));
    for _ in 0..rounds {
        pause().await;
        last = tri!(fill(&mut buffer, &last));
    }
    Ok(buffer.len())
}

fn main() {
    for polls in 1..5 {
        cancel(fill_up(2), polls);
        cancel(fill_up(4), polls);
    }
}
