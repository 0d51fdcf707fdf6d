// The macro moves the value, and only borrows the sender, which drops in another turn.
struct Sender(Loud, bool);

impl Sender {
    fn send(&self, value: Option<Loud>) -> bool {
        println!("{} sends {:?}", self.0.0, value.as_ref().map(|it| it.0));
        self.1
    }
}

macro_rules! send {
    ($sender:expr, $value:expr) => {
        if !$sender.send($value) {
            return 0;
        }
    };
}

macro_rules! give_up {
    ($sender:expr, $value:expr) => {
        if !$sender.1 {
            drop(($value, $sender));
            return 2;
        }
    };
}

#[unsugar::unsugar]
async fn sends(is_open: bool) -> u8 {
    let (sender, _receiver) = (Sender(Loud("sender"), is_open), Loud("receiver"));
    let value = Loud("value");
    let _last = Loud("last");
    pause().await;
    send!(sender, Some(value));
    later(1).await
}

#[unsugar::unsugar]
async fn gives_up(is_open: bool) -> u8 {
    let (sender, _receiver) = (Sender(Loud("sender"), is_open), Loud("receiver"));
    let value = Loud("value");
    let _last = Loud("last");
    pause().await;
    give_up!(sender, Some(value));
    later(1).await
}

fn main() {
    for is_open in [false, true] {
        for polls in 0..4 {
            cancel(sends(is_open), polls);
            cancel(gives_up(is_open), polls);
        }
    }
}
