struct Pair {
    first: Loud,
    second: Loud,
}

struct Response(u8, Loud);

impl Response {
    async fn text(self) -> Result<&'static str, ()> {
        later(Ok(self.1.0)).await
    }
}

#[unsugar::unsugar]
async fn closure_takes_a_field_by_a_pattern(pair: Pair) {
    pause().await;
    let length = || {
        let Pair { first, .. } = pair;
        first.0.len()
    };
    pause().await;
    println!("{} {}", length(), later(pair.second).await.0);
}

#[unsugar::unsugar]
async fn message_uses_it_up(response: Response) -> Result<&'static str, ()> {
    assert_eq!(response.0 % 2, 1, "{}", response.text().await?);
    response.text().await
}

fn main() {
    print_panics();
    for polls in 0..5 {
        let pair = Pair { first: Loud("first"), second: Loud("second") };
        cancel(closure_takes_a_field_by_a_pattern(pair), polls);
    }
    for status in [1, 2] {
        let _ = std::panic::catch_unwind(|| run(message_uses_it_up(Response(status, Loud("body")))));
    }
}
