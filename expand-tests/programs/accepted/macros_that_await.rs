macro_rules! push_twice {
    ($list:expr, $item:expr) => {{
        $list.push($item);
        $list.push($item);
    }};
}

macro_rules! beside_a_temporary {
    ($value:expr) => {
        (Loud("temporary").0, $value).1
    };
}

macro_rules! wait {
    ($future:expr) => {
        $future.await
    };
}

macro_rules! guard {
    ($name:expr) => {
        let _guard = Loud($name);
    };
}

#[unsugar::unsugar]
async fn changes(name: &'static str) -> usize {
    let mut list = Vec::new();
    let _after = Loud("after");
    push_twice!(list, later(Loud(name)).await);
    let length = later(beside_a_temporary!(later(list.len()).await)).await;
    length + list.len()
}

#[unsugar::unsugar]
async fn tries(text: &str) -> Result<u8, Box<dyn std::error::Error>> {
    let _kept = Loud("kept");
    let number = beside_a_temporary!(later(text).await.parse::<u8>()?);
    Ok(later(number).await)
}

struct Log(Vec<u8>);

#[unsugar::unsugar(awaits(wait), declares(guard))]
impl Log {
    async fn hidden(&mut self) -> u8 {
        guard!("guard");
        push_twice!(self.0, later(1).await);
        let sum = wait!(later(self.0[0])).max(0);
        if let Some(sum) = wait!(later(Some(sum))) {
            println!("{}", later(sum).await);
        }
        sum
    }
}

fn main() {
    for polls in 1..7 {
        cancel(changes("item"), polls);
        cancel(Log(vec![]).hidden(), polls);
    }
    println!("{} {:?} {:?}", run(changes("item")), run(tries("1")), run(tries("x")));
}
