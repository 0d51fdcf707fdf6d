macro_rules! twice {
    ($value:expr) => {
        2 * $value
    };
}

trait Measured: Sized {
    fn size(&self) -> usize;

    #[unsugar::unsugar]
    async fn doubled(self, pair: (Loud, usize)) -> usize {
        pause().await;
        let size = twice!(self.size());
        let more = twice!(pair.1);
        pause().await;
        size + more + size_of_val(&pair.0)
    }
}

impl Measured for Loud {
    fn size(&self) -> usize {
        self.0.len()
    }
}

fn main() {
    println!("{}", run(Loud("self").doubled((Loud("pair"), 3))));
}
