macro_rules! set_aside_if {
    ($condition:expr, $list:expr, $item:expr) => {
        if $condition {
            $list.push($item);
            continue;
        }
    };
}

macro_rules! finish_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            break $value;
        }
    };
}

#[unsugar::unsugar]
async fn sorts(items: Vec<Loud>) -> usize {
    let mut aside = Vec::new();
    for item in items {
        let _later = Loud("later");
        set_aside_if!(item.0 == "second", aside, item);
        later(item).await;
    }
    aside.len()
}

#[unsugar::unsugar]
async fn finds() -> Loud {
    let mut rounds = 0;
    let found = loop {
        let item = later(Loud("item")).await;
        let _later = Loud("later");
        rounds += 1;
        finish_if!(rounds > 1, item);
        println!("not yet {}", item.0);
    };
    pause().await;
    found
}

macro_rules! grow {
    ($pair:ident) => {
        $pair = grown($pair)
    };
}

fn grown((name, size): (Loud, usize)) -> (Loud, usize) {
    (name, size + 1)
}

#[unsugar::unsugar]
async fn grows() -> Loud {
    let mut pair = (Loud("grown"), 0);
    while later(pair.1 < 2).await {
        grow!(pair);
    }
    pair.0
}

fn main() {
    for polls in 0..5 {
        cancel(sorts(vec![Loud("first"), Loud("second"), Loud("third")]), polls);
        cancel(finds(), polls);
        cancel(grows(), polls);
    }
}
