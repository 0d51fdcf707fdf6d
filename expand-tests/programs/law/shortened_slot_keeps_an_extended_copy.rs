struct Table(u64);

impl<'a> std::ops::Index<usize> for &'a Table {
    type Output = &'a Table;
    fn index(&self, _: usize) -> &&'a Table {
        self
    }
}

static ONE: &Table = &Table(1);

fn label(_: &str) -> &'static &'static Table {
    &ONE
}

#[unsugar::unsugar]
async fn f(table: &Table) -> u64 {
    let mut all = Vec::new();
    {
        pause().await;
        let row = &table[0]; //~ error: temporary value dropped while borrowed
        let text = String::from("text");
        all.push(label(&text));
        all.push(row);
    }
    pause().await;
    all[1].0
}

fn main() {
    println!("{}", run(f(&Table(7))));
}
