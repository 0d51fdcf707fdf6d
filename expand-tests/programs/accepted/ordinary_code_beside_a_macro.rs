use std::cell::Cell;
use std::fmt::Debug;

macro_rules! pass {
    ($it:expr) => {
        $it
    };
}
macro_rules! or_skip {
    ($result:expr) => {
        if $result.is_err() {
            continue;
        }
    };
}
macro_rules! or_break {
    ($result:expr) => {
        if let Err(error) = $result {
            break Err(error);
        }
    };
}
macro_rules! parameters { ($($it:expr),*) => { &[$(&$it as &dyn Debug),*] as &[&dyn Debug] } }

struct Named<'a> {
    name: &'a String,
}

async fn describe(it: &(impl Debug + ?Sized)) -> String {
    later(format!("{it:?}")).await
}

async fn boxed(it: &Option<Box<dyn Debug>>) -> String {
    describe(it).await
}

fn save(_: Loud) -> Result<(), u8> {
    Err(1)
}

#[unsugar::unsugar]
async fn temporaries(text: &mut String) -> String {
    let named = &Named { name: &String::new() };
    let first = boxed(&Some(Box::new(1))).await;
    let second = describe(parameters![text]).await;
    pass!(format!("{first} {second} {}", named.name))
}

type Measure = fn(&str) -> usize;

async fn measure(optional: &Option<Measure>, (sure,): &(Measure,)) -> usize {
    later(optional.unwrap()("one") + sure("two")).await
}

async fn unsized_box(it: &Box<dyn Debug>) -> String {
    describe(it).await
}

#[unsugar::unsugar]
async fn expected_types(flag: bool) -> String {
    let length = measure(&Some(|it| it.len()), &(|it| it.len(),)).await;
    let first = unsized_box(&if flag { Box::new(1) } else { Box::new("a") }).await;
    let second = unsized_box(&match length {
        0 => Box::new(1),
        _ => Box::new("a"),
    })
    .await;
    pass!(format!("{first} {second}"))
}

#[unsugar::unsugar]
async fn assigned_next(mut text: String) -> String {
    pause().await;
    pass!(drop(text));
    text = "again".into();
    later(text).await
}

#[unsugar::unsugar]
async fn moved_on_one_path(is_early: bool, value: Loud) {
    pause().await;
    if is_early {
        pass!(drop(value));
        println!("early");
    } else {
        drop(value);
    }
}

#[unsugar::unsugar]
async fn jumps() -> Result<u8, u8> {
    for _ in 0..2 {
        let value = later(Loud("value")).await;
        or_skip!(save(value));
        pause().await;
    }
    let outcome = loop {
        or_break!(save(Loud("last")));
        if later(true).await {
            break Ok(2);
        }
    };
    later(outcome).await
}

#[unsugar::unsugar]
async fn keeps_a_borrow(pair: (String, u8)) -> usize {
    let (name, mut counts) = (Cell::new(""), Vec::new());
    pass!(name.set(&pair.0));
    pause().await;
    let parts = (Loud("first"), Loud("second"));
    pass!(drop((pair.1, parts.0)));
    counts.push(parts.1.0.len());
    name.get().len() + counts.len()
}

fn main() {
    println!("{} {}", run(expected_types(true)), run(assigned_next(String::new())));
    println!("{} {:?}", run(temporaries(&mut "text".into())), run(jumps()));
    run(moved_on_one_path(true, Loud("value")));
    println!("{}", run(keeps_a_borrow(("name".into(), 1))));
}
