// A method called `clone` is taken to read its receiver, and rustc confirms it.
#[derive(Clone, Copy)]
struct Counter(u64);

impl Counter {
    fn clone(&mut self) -> u64 {
        self.0 += 1;
        0
    }

    fn plus(self, more: u64) -> u64 {
        self.0 + more
    }

    fn show(&self) {
        println!("{}", self.0);
    }
}

#[unsugar::unsugar]
async fn counted() -> u64 {
    let mut owner = Counter(1);
    let counter = &mut owner;
    counter.show();
    counter.plus(later(counter.clone()).await) //~ error: E0596
}

fn main() {
    println!("{}", run(counted()));
}
