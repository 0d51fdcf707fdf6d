macro_rules! or_fail {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! stop_at_an_error {
    ($result:expr) => {
        if let Err(error) = $result {
            return Err(error);
        }
    };
}

macro_rules! push {
    ($list:expr) => {
        $list.push(1)
    };
}

impl Loud {
    fn name(&self) -> &'static str {
        self.0
    }

    fn check(self, fails: bool) -> Result<usize, Loud> {
        if fails { Err(self) } else { Ok(self.0.len()) }
    }

    fn join(&self, other: Loud) -> Result<usize, Loud> {
        other.check(self.0.is_empty())
    }
}

#[unsugar::unsugar]
async fn argument(request: Loud, fails: bool) -> Result<usize, Loud> {
    let _after = Loud("after");
    let name = request.name();
    let length = or_fail!(Loud::check(request, fails));
    Ok(later(length).await + name.len())
}

#[unsugar::unsugar]
async fn receiver(request: Loud, fails: bool) -> Result<usize, Loud> {
    let name = later(request.name()).await;
    if name.len() > 1 {
        or_fail!(request.check(fails));
    }
    Ok(later(name.len()).await)
}

#[unsugar::unsugar]
async fn one_of_two(stays: Loud, _between: Loud, goes: Loud) -> Result<usize, Loud> {
    println!("{} {}", stays.name(), goes.name());
    let length = or_fail!(stays.join(goes));
    Ok(later(length).await)
}

#[unsugar::unsugar]
async fn needed_later(result: Result<Loud, Loud>, list: &mut Vec<u8>) -> Result<usize, Loud> {
    let _after = Loud("after");
    let list = later(list).await;
    stop_at_an_error!(result);
    push!(list);
    pause().await;
    result?.check(list.is_empty())
}

macro_rules! unless_skipped {
    ($value:expr, $skips:expr) => {
        if $skips { continue } else { $value }
    };
}

#[unsugar::unsugar]
async fn skipped() {
    for skips in [true, false] {
        let request = Loud("request");
        let _after = Loud("after");
        later(request.name()).await;
        let is_fine = unless_skipped!(request.check(false).is_ok(), skips);
        later(is_fine).await;
    }
}

struct Pool(Vec<Loud>);

#[unsugar::unsugar]
impl Pool {
    async fn lends(&mut self) -> Result<(), Loud> {
        let last = or_fail!(self.0.last_mut().ok_or_else(|| Loud("empty")));
        *last = later(Loud("new")).await;
        pause().await;
        println!("{}", last.0);
        Ok(())
    }
}

// These macros run in a block that holds their temporaries.
#[unsugar::unsugar]
async fn held(first: Loud, second: Loud, third: Loud, fails: bool) -> Result<usize, Loud> {
    let _after = Loud("after");
    let (length, _) = or_fail!(Loud("early").check(fails).map(|length| (length, 0)));
    let (again, _) = or_fail!(Loud::check(first, false).map(|length| (length, Loud("left"))));
    let both = later((Loud("operand"), or_fail!(Ok((Loud("late").check(length > again)?, second))))).await;
    match or_fail!(Ok(Some(third))) {
        Some(kept) => Ok(later(kept).await.0.len() + both.1.0),
        None => Ok(0),
    }
}

fn main() {
    for polls in 0..5 {
        for fails in [false, true] {
            cancel(argument(Loud("request"), fails), polls);
            cancel(receiver(Loud("request"), fails), polls);
            cancel(held(Loud("first"), Loud("second"), Loud("third"), fails), polls);
            cancel(held(Loud(""), Loud("second"), Loud("third"), fails), polls);
        }
        cancel(receiver(Loud(""), false), polls);
        cancel(skipped(), polls);
        cancel(Pool(vec![Loud("old")]).lends(), polls);
        cancel(one_of_two(Loud("stays"), Loud("between"), Loud("goes")), polls);
        cancel(needed_later(Ok(Loud("ok")), &mut Vec::new()), polls);
        cancel(needed_later(Err(Loud("error")), &mut Vec::new()), polls);
    }
}
