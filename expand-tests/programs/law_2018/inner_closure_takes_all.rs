// The block takes all of the variable, and so does the closure around it.
struct Record {
    _guard: Loud,
    number: u8,
}

#[unsugar::unsugar]
async fn nested(record: Record) {
    pause().await;
    drop(|| async move { record.number }); //~ error: cannot tell how this closure takes the variable apart
    println!("end");
}

fn main() {
    run(nested(Record { _guard: Loud("guard"), number: 1 }));
}
