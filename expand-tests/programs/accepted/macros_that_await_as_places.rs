macro_rules! or_quit {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}

/// A field of a temporary.
macro_rules! amid {
    ($value:expr) => {
        (Loud("before"), $value, Loud("after")).1
    };
}

macro_rules! element {
    ($list:expr, $index:expr) => {
        $list[$index]
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Counter(u8);

impl Counter {
    fn bump(&mut self, by: u8) -> u8 {
        self.0 += by;
        self.0
    }
}

async fn first(list: &[String]) -> Option<&str> {
    later(list.first()).await.map(String::as_str)
}

#[unsugar::unsugar]
async fn receivers(step: u8) -> Option<usize> {
    let mut counters = [Counter(0), Counter(1)];
    element!(counters, later(1).await).bump(step);
    element!(counters, later(0).await).0 += 5;
    let length = or_quit!(later(Some(Loud("value"))).await).0.len();
    let moved = amid!(later((Loud("moved"), Loud("left"))).await).0;
    println!("{counters:?} {} {:?}", moved.0, element!(counters, later(1).await));
    let names = vec!["name".to_string()];
    let name = or_quit!(first(&names).await);
    let is_same = or_quit!(later(Some(Counter(5))).await) == counters[later(0).await];
    Some(length + name.len() + usize::from(is_same) + str::len(&or_quit!(later(Some(name.to_string())).await)))
}

#[unsugar::unsugar]
async fn scrutinees(limit: usize) -> Option<usize> {
    let (kept, _) = amid!(later((Loud("kept"), Loud("left"))).await);
    let (a, b): (u8, u8) = or_quit!(later(Some((1, 2))).await);
    let Some(name) = or_quit!(later(Some((limit > 0).then_some(kept.0))).await) else {
        return Some(0);
    };
    match amid!(later((Some(Loud("inner")), Loud("rest"))).await) {
        (Some(inner), _) if inner.0.len() > limit => println!("{}", later(inner).await.0),
        (Some(ref inner), _) => println!("{}", later(inner).await.0),
        (None, _rest) => {}
    }
    if let Some(inner) = or_quit!(later(Some(Some(kept))).await) {
        println!("{}", inner.0);
    }
    let mut rounds = vec![Loud("one"), Loud("two")];
    while let Some(round) = or_quit!(later(Some(rounds.pop())).await) {
        later(round).await;
    }
    Some(name.len() + usize::from(a + b))
}

fn main() {
    for polls in 0..14 {
        cancel(receivers(2), polls);
        [0, 1, 9].into_iter().for_each(|limit| cancel(scrutinees(limit), polls));
    }
    println!("{:?} {:?}", run(receivers(2)), run(scrutinees(1)));
}
