use unsugar::unsugar;

#[unsugar]
async fn never_called() { //~ warning: dead_code
    std::future::ready(()).await;
}

#[unsugar]
async fn never_called_generic<T>(value: T) { //~ warning: dead_code
    std::future::ready(value).await;
}
