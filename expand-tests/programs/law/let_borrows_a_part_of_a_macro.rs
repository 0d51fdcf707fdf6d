// `let` extends the macro's value and no more, and each `Deref` runs before the other temporaries drop.
type Pair = (u8, Option<u8>);

struct Smart(Pair);

impl std::ops::Deref for Smart {
    type Target = Pair;

    fn deref(&self) -> &Pair {
        println!("deref");
        &self.0
    }
}

fn smart(_: &Loud) -> Smart {
    Smart((1, Some(2)))
}

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

macro_rules! guarded {
    ($value:expr) => {
        (&Loud("guard"), $value)
    };
}

#[unsugar::unsugar]
async fn borrows() {
    let field = &guarded!(1).1;
    let awaited = &guarded!(later(2).await).1;
    let ref by_a_pattern = guarded!(3).1;
    let behind = &*same!(smart(&Loud("behind")));
    let awaited_behind = &*same!(later(smart(&Loud("awaited"))).await);
    let coerced: &Pair = &same!(smart(&Loud("coerced")));
    let Some(ref inner) = same!(smart(&Loud("inner"))).1 else { return };
    pause().await;
    println!("{field} {awaited} {by_a_pattern} {behind:?} {awaited_behind:?} {coerced:?} {inner}");
}

fn main() { run(borrows()) }
