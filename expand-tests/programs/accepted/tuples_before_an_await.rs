use std::fmt::Debug;

fn show(headers: &[(&str, &str)]) {
    println!("{headers:?}")
}

#[unsugar::unsugar]
async fn dereferences(host: String) {
    show(&[("host", &host), ("token", later("secret").await)]);
}

#[unsugar::unsugar]
async fn unsizes(name: String) {
    let fields: [(&str, &dyn Debug); 2] = [("name", &name), ("size", &later(1).await)];
    pause().await;
    println!("{fields:?}");
}

#[unsugar::unsugar]
async fn boxes() {
    let _all: Vec<(u8, Box<dyn Send>)> = vec![
        (1, Box::new(Loud("first"))),
        (2, Box::new(later(Loud("second")).await)),
        (3, Box::new(later(3).await)),
    ];
    pause().await;
}

#[unsugar::unsugar]
async fn keeps_the_order() {
    let _all = ((Loud("first"), Loud("second")), (&Loud("extended"), Loud("third")), pause().await);
    pause().await;
}

fn main() {
    run(dereferences("localhost".into()));
    run(unsizes("list".into()));
    for polls in 1..5 {
        cancel(boxes(), polls);
        cancel(keeps_the_order(), polls);
    }
}
