enum Command {
    Set(Loud, #[allow(dead_code)] Loud),
    Quit,
}

#[unsugar::unsugar]
async fn by_if_let(schema: Option<Loud>, command: Command) -> Option<u8> {
    let result = later(Some(1)).await.map(|number| {
        if let Some(schema) = schema {
            println!("{}", schema.0);
        }
        if let Command::Set(key, _) = command {
            drop(key);
        }
        number
    });
    later(result).await
}

#[unsugar::unsugar]
async fn by_let_else(pair: (Result<Loud, Loud>, Loud)) {
    let job = |number: u8| {
        let Ok(value) = pair.0 else { return 0 };
        println!("{}", value.0);
        number
    };
    pause().await;
    job(1);
    pause().await;
}

#[unsugar::unsugar]
#[deny(unused)]
async fn with_move(command: Command) {
    let job = move |_: u8| match command {
        Command::Set(key, _) => drop(key),
        _ => {}
    };
    pause().await;
    job(1);
    pause().await;
}

#[unsugar::unsugar]
async fn with_an_import(order: std::cmp::Ordering) -> bool {
    pause().await;
    let is_less = move || {
        use std::cmp::Ordering;
        if let Ordering::Less = order { true } else { false }
    };
    is_less()
}

fn main() {
    println!("{}", run(with_an_import(1.cmp(&2))));
    let set = || Command::Set(Loud("key"), Loud("value"));
    for polls in 1..4 {
        cancel(by_if_let(Some(Loud("schema")), set()), polls);
        cancel(by_if_let(None, Command::Quit), polls);
        cancel(by_let_else((Ok(Loud("ok")), Loud("other"))), polls);
        cancel(by_let_else((Err(Loud("error")), Loud("other"))), polls);
        cancel(with_move(set()), polls);
    }
}
