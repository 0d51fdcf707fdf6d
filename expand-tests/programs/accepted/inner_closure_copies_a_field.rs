// The outer closure only borrows the variable, of which the inner one copies a field.
struct Settings {
    port: u8,
    name: Loud,
}

fn view(settings: &Settings) -> &Settings {
    settings
}

#[unsugar::unsugar]
async fn ports(settings: Settings) -> u8 {
    let borrowed = view(&settings);
    pause().await;
    let mut sum = 0;
    for block in (0..2).map(|offset| async move { later(settings.port + offset).await }) {
        sum += block.await;
    }
    let lengths = (0..2).map(|_| async move { later(borrowed.name.0.len()).await });
    for block in lengths {
        println!("{}", block.await);
    }
    let adders = (0..2).map(|offset| move |more: u8| settings.port + offset + more);
    pause().await;
    sum + adders.map(|add| add(1)).sum::<u8>()
}

#[unsugar::unsugar]
async fn beside_a_move(all: (u8, Loud, Loud)) -> u8 {
    pause().await;
    let make = || {
        drop(all.1);
        move || all.0
    };
    let get = make();
    later(get()).await
}

fn main() {
    println!("{}", run(beside_a_move((1, Loud("moved"), Loud("left")))));
    for polls in 0..7 {
        cancel(ports(Settings { port: 7, name: Loud("name") }), polls);
    }
    println!("{}", run(ports(Settings { port: 7, name: Loud("name") })));
}
