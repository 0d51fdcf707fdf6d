// Each closure takes all of the variable, though it reads only the number.
macro_rules! same {
    ($value:expr) => {
        $value
    };
}

struct Record {
    _guard: Loud,
    number: u8,
}

fn call<T>(closure: impl Fn() -> T) -> T {
    closure()
}

#[unsugar::unsugar]
async fn unknown(record: Record) {
    pause().await;
    println!("{}", call(move || same!(record.number)));
    pause().await;
}

#[unsugar::unsugar]
async fn known(record: Record) {
    pause().await;
    println!("{}", call(move || matches!(record.number, 1)));
    pause().await;
}

#[unsugar::unsugar]
async fn discards(record: Record) {
    pause().await;
    call(move || _ = record.number.to_string());
    pause().await;
}

fn main() {
    run(discards(Record { _guard: Loud("discarding"), number: 1 }));
    run(unknown(Record { _guard: Loud("unknown"), number: 1 }));
    run(known(Record { _guard: Loud("known"), number: 1 }));
}
