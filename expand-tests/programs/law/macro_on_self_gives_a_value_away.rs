macro_rules! take {
    ($it:expr) => {
        $it.0.take()
    };
}

struct Holder(Option<Loud>);

#[unsugar::unsugar]
impl Holder {
    async fn either(&mut self) -> Option<Loud> {
        take!(self).xor(later(None).await) //~ error: cannot give this macro's value to a method
    }
}

fn main() {
    run(Holder(Some(Loud("held"))).either());
}
