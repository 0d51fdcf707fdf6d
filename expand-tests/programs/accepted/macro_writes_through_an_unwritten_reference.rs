macro_rules! items {
    ($it:expr) => {
        $it.items
    };
}
macro_rules! count {
    ($it:expr) => {
        $it.count
    };
}
macro_rules! add {
    ($it:expr, $item:expr) => {
        $it.items.push($item)
    };
}
macro_rules! pop {
    ($it:expr) => {
        $it.items.pop()
    };
}

#[derive(Debug, Default)]
struct Shelf {
    items: Vec<u32>,
    count: u32,
}

#[unsugar::unsugar]
async fn bound_by_a_pattern(mut shelf: Option<Shelf>) {
    if let Some(it) = &mut shelf {
        items!(it).push(later(1).await);
        items!(it).push(2);
        count!(it) = later(3).await;
        it.count += 1;
    }
    println!("{shelf:?}");
}

#[unsugar::unsugar]
async fn in_a_loop(mut shelves: Vec<Shelf>) {
    for it in shelves.iter_mut() {
        add!(it, later(4).await);
        [5, 6].into_iter().for_each(|item| add!(it, item));
        let last = pop!(it);
        println!("{last:?} {:?}", later(pop!(it)).await);
        it.count += 1;
    }
    let first = shelves.first_mut().unwrap();
    pause().await;
    count!(first) += 1;
    println!("{:?}", later(first).await);
}

#[unsugar::unsugar]
impl Shelf {
    async fn borrowed(&mut self) -> u32 {
        items!(self).push(later(7).await);
        count!(self).max(later(8).await) + pop!(self).unwrap_or(later(9).await)
    }

    async fn owned(mut self) -> usize {
        items!(self).push(later(7).await);
        self.items.len()
    }
}

fn main() {
    run(bound_by_a_pattern(Some(Shelf::default())));
    run(in_a_loop(vec![Shelf::default(), Shelf::default()]));
    println!("{} {}", run(Shelf::default().borrowed()), run(Shelf::default().owned()));
}
