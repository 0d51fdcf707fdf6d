use unsugar::unsugar;

#[unsugar(boxed)] //~ error: unknown option; #[unsugar] takes `name = Type`
pub async fn unknown() {}

#[unsugar(?Sync)] //~ error: unknown option
pub async fn unknown_maybe() {}

#[unsugar(name)] //~ error: expected `=`
pub async fn name_without_a_value() {}

#[unsugar(name = "Text")] //~ error: expected identifier
pub async fn name_in_quotes() {}

pub struct Connection;

#[unsugar(name = Shared)] //~ error: each method has a future of its own
impl Connection {
    pub async fn read(&self) {}
}

impl Connection {
    #[unsugar(name = Lone)] //~ error: can have a name only if #[unsugar] is on the `impl` block too
    pub async fn write(&self) {}
}

mod under_another_macro {
    use unsugar::unsugar as other;

    pub struct Client;

    #[unsugar::unsugar]
    impl Client {
        #[unsugar(name = Get)] //~ error: under another attribute macro cannot be named
        #[other(skip)]
        pub async fn get(&self) {}

        #[unsugar(Unpin)] //~ error: under another attribute macro cannot be named
        #[other(skip)]
        pub async fn put(&self) {}
    }
}

#[unsugar::unsugar(name = #[repr(C)] Shown)] //~ error: must choose the layout of the future
pub async fn laid_out(_number: u8) {}

#[unsugar::unsugar(name = #[r#repr(C)] Raw)] //~ error: must choose the layout of the future
pub async fn laid_out_by_a_raw_name(_number: u8) {}
