macro_rules! put { ($list:ident: $($item:expr),*) => { $($list.push($item);)* } }
macro_rules! swap {
    ($a:ident, $b:ident) => {
        let first = $a;
        $a = $b;
        $b = first;
    };
}
macro_rules! step {
    ($at:expr) => {
        println!("at {}", $at);
        if $at == 1 {
            continue;
        }
        if $at == 3 {
            break;
        }
    };
}
macro_rules! used_up {
    ($value:expr) => {
        let brief = Loud("brief");
        drop(brief);
        drop($value);
    };
}
macro_rules! guarded {
    ($value:expr) => {
        let _guard = Loud("guard");
        println!("{}", $value);
    };
}
macro_rules! nothing {
    () => {};
}

#[unsugar::unsugar]
async fn changes() -> Vec<u8> {
    let (mut list, mut a, mut b) = (Vec::new(), Loud("a"), Loud("b"));
    put!(list: 1, 2);
    nothing!();
    pause().await;
    swap!(a, b);
    pause().await;
    put!(list: 3, 4);
    println!("{} {}", a.0, b.0);
    list
}

#[unsugar::unsugar]
async fn jumps<T>(value: T) {
    used_up!(value);
    for at in 0..5 {
        let _round = Loud("round");
        step!(at);
        pause().await;
    }
}

#[unsugar::unsugar]
async fn ends_its_block(number: u8) {
    let _outer = Loud("outer");
    pause().await;
    guarded!(number);
}

fn main() {
    println!("{:?}", run(changes()));
    cancel(changes(), 2);
    run(jumps(Loud("value")));
    run(ends_its_block(1));
}
