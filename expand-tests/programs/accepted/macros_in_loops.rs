// Macros of a crate's own, as loops use them.
macro_rules! push {
    ($list:expr, $item:expr) => {
        $list.push($item)
    };
}

macro_rules! push_first {
    ($list:expr, $item:expr) => {
        if $list.is_empty() {
            $list.push($item)
        }
    };
}

macro_rules! or_continue {
    ($option:expr $(, $label:lifetime)?) => {
        match $option {
            Some(it) => it,
            None => continue $($label)?,
        }
    };
}

macro_rules! or_break {
    ($option:expr, $label:lifetime) => {
        match $option {
            Some(it) => it,
            None => break $label,
        }
    };
}

macro_rules! timed {
    ($work:expr) => {{
        println!("begins");
        let result = $work;
        println!("ends");
        result
    }};
}

fn odd(temporary: &Loud, n: u8) -> Option<u8> {
    println!("asks {}", temporary.0);
    Some(n).filter(|it| it % 2 == 1)
}

#[unsugar::unsugar]
async fn collects(mut source: Vec<Loud>) -> usize {
    let mut list = Vec::new();
    while let Some(item) = later(source.pop()).await {
        push!(list, item);
    }
    list.len()
}

#[unsugar::unsugar]
async fn collects_some(source: Vec<Loud>) -> usize {
    let mut list = Vec::new();
    pause().await;
    for item in source {
        let _later = Loud("later");
        push_first!(list, item);
        println!("pushed or not");
    }
    pause().await;
    list.len()
}

#[unsugar::unsugar]
async fn collects_after_an_await(source: Vec<Loud>) -> usize {
    let mut list = Vec::new();
    for item in source {
        pause().await;
        push!(list, item);
    }
    list.len()
}

#[unsugar::unsugar]
async fn skips_before_an_await() -> u8 {
    let mut sum = 0;
    for n in 0..4 {
        let _round = Loud("round");
        sum += later(or_continue!(odd(&Loud("operand"), n))).await;
        match or_continue!(odd(&Loud("scrutinee"), n / 2)) {
            1 => pause().await,
            _ => println!("other"),
        }
    }
    sum
}

#[unsugar::unsugar]
async fn jumps_to_labels() {
    'outer: for row in 0..4 {
        let _row = Loud("row");
        for column in 1..3 {
            let _column = later(Loud("column")).await;
            let n = or_continue!(odd(&Loud("inner"), row + column), 'outer);
            or_break!(Some(n).filter(|it| *it < 3), 'outer);
            pause().await;
        }
    }
    'block: {
        let _inside = later(Loud("inside")).await;
        or_break!(None::<u8>, 'block);
        println!("not reached");
    }
}

#[unsugar::unsugar]
async fn moves_in_a_block(value: Loud) -> usize {
    timed!({
        let moved = later(value).await;
        moved.0.len()
    })
}

fn main() {
    let louds = || vec![Loud("a"), Loud("b")];
    for polls in 0..9 {
        cancel(collects(louds()), polls);
        cancel(collects_some(louds()), polls);
        cancel(collects_after_an_await(louds()), polls);
        cancel(skips_before_an_await(), polls);
        cancel(jumps_to_labels(), polls);
        cancel(moves_in_a_block(Loud("value")), polls);
    }
    println!("{}", run(skips_before_an_await()));
}
