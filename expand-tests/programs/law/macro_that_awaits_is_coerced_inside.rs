// The type that is expected of a macro reaches its block, so the `Deref` runs before the guard drops.
struct Smart(u32);

impl std::ops::Deref for Smart {
    type Target = u32;

    #[track_caller]
    fn deref(&self) -> &u32 {
        println!("deref at {}", std::panic::Location::caller());
        &self.0
    }
}

static SMART: Smart = Smart(5);

macro_rules! guarded {
    ($value:expr) => {{
        let _guard = Loud("guard");
        $value
    }};
}

macro_rules! or_continue {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => continue,
        }
    };
}

fn read(number: &u32) {
    println!("{number}");
}

impl Loud {
    async fn into_smart(self) -> &'static Smart {
        later(&SMART).await
    }
}

#[unsugar::unsugar]
async fn coerced(loud: Loud) -> &'static u32 {
    read(guarded!(later(&SMART).await));
    let mut typed: &u32 = guarded!(loud.into_smart().await);
    read(typed);
    for option in [None, Some(&SMART)] {
        typed = guarded!(or_continue!(later(option).await));
        read(if *typed > 9 { typed } else { guarded!(later(&SMART).await) });
    }
    let shown: Option<Box<dyn std::fmt::Debug>> = guarded!(Some(Box::new(later(1).await)));
    println!("{shown:?}");
    guarded!(later(&SMART).await)
}

/// Here the value of a block of ours is coerced, and that of a branch.
#[unsugar::unsugar]
async fn located() {
    later(read(&Smart(1))).await;
    read(match later(false).await { true => &1, false => { pause().await; &SMART } });
    let untyped = match later(false).await { true => &1, false => { pause().await; &SMART } };
    read(untyped);
}

fn main() {
    read(run(coerced(Loud("moved"))));
    run(located());
}
