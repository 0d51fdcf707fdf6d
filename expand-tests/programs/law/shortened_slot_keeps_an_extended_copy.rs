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
async fn directly(table: &Table) -> u64 {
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

#[allow(non_camel_case_types)]
struct wrap<T>(T);

#[unsugar::unsugar]
async fn through_a_constructor(table: &Table) -> u64 {
    let mut all = Vec::new();
    {
        pause().await;
        let row = wrap(&table[0]); //~ error: temporary value dropped while borrowed
        let text = String::from("text");
        all.push(label(&text));
        all.push(row.0);
    }
    pause().await;
    all[1].0
}

fn main() {
    println!("{} {}", run(directly(&Table(7))), run(through_a_constructor(&Table(7))));
}
