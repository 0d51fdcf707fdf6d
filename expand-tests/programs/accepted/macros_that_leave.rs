macro_rules! or_return {
    ($option:expr, $otherwise:expr) => {
        match $option {
            Some(value) => value,
            None => return $otherwise,
        }
    };
}

macro_rules! or_continue {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => continue,
        }
    };
}

macro_rules! or_break {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => break,
        }
    };
}

#[unsugar::unsugar]
async fn returns_a_number(id: Option<u16>, name: Option<Loud>) -> u16 {
    let _later = Loud("later");
    pause().await;
    let id = or_return!(id, 404);
    let name = or_return!(name, 400);
    later(id).await + name.0.len() as u16
}

#[unsugar::unsugar]
async fn returns_ok(mut stack: Vec<Loud>) -> Result<usize, std::num::ParseIntError> {
    let base: usize = later("7").await.parse()?;
    let top = or_return!(stack.pop(), Ok(base));
    Ok(later(top).await.0.len())
}

struct Queue(Vec<Loud>, Option<u8>);

#[unsugar::unsugar]
impl Queue {
    async fn first(&mut self) -> &'static str {
        pause().await;
        or_return!(self.1, "no number");
        let top = or_return!(self.0.pop(), "empty");
        later(top).await.0
    }
}

#[unsugar::unsugar]
async fn skips(items: Vec<Option<Loud>>) -> usize {
    let mut count = 0;
    for item in items {
        let _round = Loud("round");
        let item = or_continue!(item);
        count += later(item.0.len()).await;
        let native = later((count > 1).then(|| Loud("native"))).await;
        println!("{}", or_continue!(native).0);
    }
    count
}

#[unsugar::unsugar]
async fn stops(mut stack: Vec<Loud>) {
    let _outer = Loud("outer");
    loop {
        let _round = Loud("round");
        let top = or_break!(stack.pop());
        println!("{}", later(top).await.0);
    }
}

#[unsugar::unsugar]
async fn never_stops(mut stack: Vec<u8>) -> u8 {
    loop {
        let top = or_return!(stack.pop(), 9);
        let small = later(top).await.checked_sub(5);
        or_continue!(small);
        return top;
    };
}

#[unsugar::unsugar]
async fn in_a_loop_with_no_await(mut stack: Vec<Option<u8>>) -> u8 {
    let mut sum = later(0).await;
    for _ in 0..9 {
        let top = or_break!(stack.pop());
        sum += or_continue!(top);
    }
    later(sum).await
}

fn main() {
    for polls in 1..6 {
        cancel(returns_a_number(Some(1), Some(Loud("name"))), polls);
        cancel(returns_a_number(Some(1), None), polls);
        cancel(returns_a_number(None, Some(Loud("name"))), polls);
        cancel(skips(vec![None, Some(Loud("a")), None, Some(Loud("b"))]), polls);
        cancel(stops(vec![Loud("a"), Loud("b")]), polls);
    }
    println!("{:?} {:?}", run(returns_ok(vec![])), run(returns_ok(vec![Loud("top")])));
    for mut queue in [Queue(vec![], None), Queue(vec![], Some(1)), Queue(vec![Loud("top")], Some(1))] {
        println!("{}", run(queue.first()));
    }
    println!("{} {}", run(returns_a_number(None, None)), run(never_stops(vec![7, 1])));
    println!("{}", run(in_a_loop_with_no_await(vec![Some(1), None, Some(2)])));
}
