macro_rules! consume {
    ($value:expr) => {
        drop($value)
    };
}

macro_rules! renew {
    ($pair:ident . $field:tt) => {
        $pair.0 = Loud("new")
    };
}

#[unsugar::unsugar]
async fn assigned(mut pair: (Loud, Loud)) {
    pause().await;
    consume!(pair.0);
    pause().await;
    pair.0 = Loud("new"); //~ error: E0382
    later(&pair.1).await;
}

#[unsugar::unsugar]
async fn assigned_by_a_macro(mut pair: (Loud, Loud)) {
    pause().await;
    consume!(pair.0);
    pause().await;
    renew!(pair.1); //~ error: E0382
    later(&pair.1).await;
}

fn main() {
    run(assigned((Loud("first"), Loud("second"))));
    run(assigned_by_a_macro((Loud("first"), Loud("second"))));
}
