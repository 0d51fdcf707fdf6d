// Without the item, the `match` is the tail, and its temporary drops as the edition says.
#[unsugar::unsugar]
async fn ends() {
    let _local = Loud("local");
    pause().await;
    match Loud("temporary").0 {
        _ => {}
    }
    #[cfg(any())]
    struct Never;
}

fn main() { run(ends()) }
