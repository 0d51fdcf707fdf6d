// Each place is found, or its variable used, when rustc does so: an operand then redirects it or jumps away.
#[derive(Debug)]
struct Sum(u64);

impl Sum {
    fn add(&mut self, more: u64) {
        self.0 += more;
    }
}

impl std::ops::AddAssign<u64> for Sum {
    fn add_assign(&mut self, more: u64) {
        self.add(more);
    }
}

/// Overwrites the room of each variable that is taken for dead.
async fn overwrite() {
    std::hint::black_box(later([0xAA_u8; 256]).await);
}

#[unsugar::unsugar]
async fn behind_two_pointers() {
    let (mut first, mut second, mut third) = ((Sum(1),), (Sum(2),), (Sum(3),));
    let mut inner = &mut first;
    let outer = &mut inner;
    outer.0 += { *outer = &mut second; later(10).await };
    outer.0.add({ *outer = &mut third; later(20).await });
    println!("{:?}", outer.0);
    println!("{first:?} {second:?}");
}

#[unsugar::unsugar]
async fn in_an_array() {
    let (mut first, mut second) = (Sum(1), Sum(2));
    let mut sums = [&mut first];
    sums[0].add({ sums = [&mut second]; later(10).await });
    println!("{sums:?}");
    println!("{first:?}");
}

#[unsugar::unsugar]
#[allow(unused_assignments)]
async fn operand_assigns_the_variable() {
    let (mut first, mut second) = (Sum(1), Sum(2));
    let (short, long) = ((vec![1],), (vec![2, 3],));
    let (mut sum, mut list) = (&mut first, &short);
    overwrite().await;
    *sum += { sum = &mut second; 10 };
    println!("{} {first:?} {second:?}", list.0[{ list = &long; 0 }]);
}

#[unsugar::unsugar]
async fn index_gives_it_a_value() -> u64 {
    let slice: &[u64];
    let number = slice[{ slice = &[4, 5]; 0 }];
    later(number).await
}

fn through(_: Loud, sum: &mut Sum) -> &mut Sum {
    sum
}

fn spend(_: Loud) -> u64 {
    1
}

#[unsugar::unsugar]
async fn either_side_jumps() {
    let (kept, moved, mut sum) = (Loud("kept"), Loud("moved"), Sum(0));
    let jumps = later(true).await;
    'place: {
        *(if jumps { break 'place } else { &mut sum }) += spend(kept);
    }
    'value: {
        *through(moved, &mut sum) += if jumps { break 'value } else { 1 };
        return;
    }
    pause().await;
}

fn showing(number: u64, sum: &mut Sum) -> &mut Sum {
    println!("{number}");
    sum
}

#[unsugar::unsugar]
#[allow(unreachable_code)]
async fn value_diverges() {
    let (number, mut sum) = (1, Sum(0));
    overwrite().await;
    *showing(number, &mut sum) += { return; 1 };
}

#[derive(Clone, Copy, Debug)]
struct Key([u64; 4]);

impl Key {
    fn clone(&self) -> &Self {
        self
    }
}

#[unsugar::unsugar]
async fn clone_in_a_guard_borrows() -> [u64; 4] {
    let (mut kept, key) = (&Key([0; 4]), Key([1; 4]));
    println!("{}", later(kept.0[0]).await);
    match key {
        found if { kept = found.clone(); true } => {}
        _ => {}
    }
    overwrite().await;
    kept.0
}

struct Table {
    slots: Vec<u64>,
}

#[unsugar::unsugar]
impl Table {
    async fn position(&self) -> usize {
        later(self.slots.len() - 1).await
    }

    async fn last(&mut self) -> u64 {
        self.slots[self.position().await]
    }
}

fn main() {
    run(behind_two_pointers());
    run(in_an_array());
    run(operand_assigns_the_variable());
    run(either_side_jumps());
    run(value_diverges());
    println!("{} {:?}", run(index_gives_it_a_value()), run(clone_in_a_guard_borrows()));
    println!("{}", run(Table { slots: vec![1, 2] }.last()));
}
