// rustc promotes each of these values, so its borrow is `'static`.
struct Setting(u8);

impl Setting {
    async fn apply(&'static self) -> u8 {
        later(self.0).await
    }
}

struct Config {
    port: u16,
}

impl Loud {
    async fn borrowed(&self) {
        pause().await;
    }

    async fn consumed(self) {
        pause().await;
    }
}

async fn keep<T: ?Sized>(value: &'static T) -> &'static T {
    later(value).await
}

#[unsugar::unsugar]
async fn promoted() -> (u8, &'static [Setting], &'static u16, &'static usize) {
    (
        Setting(7).apply().await,
        keep([Setting(1)].as_slice()).await,
        keep(&Config { port: 80 }.port).await,
        keep(&size_of::<u16>()).await,
    )
}

/// These look the same, and have destructors.
#[unsugar::unsugar]
async fn not_promoted() {
    Loud("borrowed").borrowed().await;
    Loud("consumed").consumed().await;
    later(&Loud("field").0).await;
    let number = &(&Loud("not extended"), 5).1;
    let length = &Loud("receiver").0.len();
    println!("{:?}", later((number, length)).await);
}

fn main() {
    let (applied, settings, port, size) = run(promoted());
    println!("{applied} {} {port} {size}", settings[0].0);
    (1..6).for_each(|polls| cancel(not_promoted(), polls));
}
