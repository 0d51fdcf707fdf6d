macro_rules! open {
    ($name:ident = $label:expr) => {
        let _hidden = later(Loud("hidden")).await;
        let $name = later(Loud($label)).await;
    };
}
macro_rules! push_twice {
    ($list:expr, $item:expr) => {
        $list.push($item);
        $list.push($item);
    };
}
macro_rules! counted {
    ($count:expr) => {
        let _guard = Loud("guard");
        $count += 1;
    };
}

#[unsugar::unsugar(awaits(open), declares(open, push_twice, counted))]
async fn f(label: &'static str) -> (Vec<u8>, u8) {
    let (mut list, mut count) = (Vec::new(), 0);
    for _ in 0..2 {
        open!(file = label);
        counted!(count);
        push_twice!(list, later(count).await);
        println!("{}", file.0);
    }
    (list, count)
}

fn main() {
    println!("{:?}", run(f("file")));
    (1..6).for_each(|polls| cancel(f("file"), polls));
}
