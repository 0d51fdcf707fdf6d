use std::fmt::Debug;

type Any = Box<dyn Debug>;

#[derive(Debug)]
struct Holder {
    value: Any,
}

struct Smart(String);

impl std::ops::Deref for Smart {
    type Target = str;

    fn deref(&self) -> &str {
        println!("deref");
        &self.0
    }
}

#[unsugar::unsugar]
async fn in_constructors(first: bool) -> Result<Option<Any>, ()> {
    if later(!first).await {
        return Ok(Some(if first { Box::new(later(1).await) } else { Box::new("returned") }));
    }
    Ok(Some(match first {
        true => Box::new(later(2).await),
        false => Box::new("tail"),
    }))
}

#[unsugar::unsugar]
async fn in_arguments(first: bool, smart: Smart) -> Vec<Any> {
    let mut all: Vec<Any> = Vec::new();
    all.push(if first { Box::new(later(1).await) } else { Box::new("pushed") });
    let length = str::len(if first { later("text").await } else { let _inner = Loud("inner"); &smart });
    all.insert(if first { later(0).await } else { 1 }, Box::new(later(length).await));
    all
}

#[unsugar::unsugar]
async fn in_places(first: bool) -> Holder {
    let mut holder = Holder { value: if first { Box::new(later(1).await) } else { Box::new("made") } };
    println!("{holder:?}");
    holder.value = if first { Box::new(later(2).await) } else { Box::new("assigned") };
    let (value, _): (Any, u8) = if first { (Box::new(later(3).await), 0) } else { (Box::new("paired"), 0) };
    let found: Any = 'search: {
        if later(first).await {
            break 'search Box::new(4);
        }
        Box::new("labelled")
    };
    println!("{value:?} {found:?}");
    holder
}

// The `Deref` runs in the branch, before the later await.
#[unsugar::unsugar]
async fn awaited_pointer(first: bool, smart: &Smart) -> bool {
    str::eq(if later(first).await { later(smart).await } else { smart }, later("smart").await)
}

// With no type expected, a later branch is coerced to that of the first.
#[unsugar::unsugar]
async fn to_the_first_branch(first: bool, text: String) -> String {
    let name = if first { later("first").await } else { &text };
    let boxed = match first {
        true => Box::new(later(1).await) as Any,
        false => Box::new("second"),
    };
    format!("{name} {boxed:?}")
}

fn main() {
    for first in [true, false] {
        println!("{:?}", run(in_constructors(first)));
        println!("{:?}", run(in_arguments(first, Smart("smart".into()))));
        println!("{}", run(awaited_pointer(first, &Smart("smart".into()))));
        println!("{:?}", run(in_places(first)).value);
        println!("{}", run(to_the_first_branch(first, "text".into())));
    }
}
