// An await's output is coerced while its future is still there.
use std::task::{Context, Poll};
struct Smart(&'static str);
impl std::ops::Deref for Smart {
    type Target = str;
    #[track_caller]
    fn deref(&self) -> &str {
        println!("deref at {}", std::panic::Location::caller());
        assert!(!self.0.is_empty());
        self.0
    }
}
struct Giving<'a>(&'a Smart, #[allow(dead_code)] Loud);
impl<'a> std::future::Future for Giving<'a> {
    type Output = &'a Smart;
    fn poll(self: std::pin::Pin<&mut Self>, _: &mut Context<'_>) -> Poll<&'a Smart> {
        Poll::Ready(self.0)
    }
}
fn give(smart: &Smart) -> Giving<'_> {
    Giving(smart, Loud("future"))
}
fn one(_: &str) {}
fn two(_: Loud, _: &str) {}
fn three(_: Loud, _: &Loud, _: &str) -> bool { true }
struct Holder<'a> { text: &'a str }
impl Loud {
    fn borrowed(&self, _: &str) {}
    fn consumed(self, _: &str) {}
}

#[unsugar::unsugar]
async fn coerced(smart: &Smart, case: u8) -> &str {
    let mut text = "";
    match case {
        0 => one(give(smart).await),
        1 => two(Loud("operand"), give(smart).await),
        2 => if three(Loud("operand"), &Loud("temporary"), give(smart).await) {},
        3 => text = give(smart).await,
        4 => text = Holder { text: give(smart).await }.text,
        5 => Loud("receiver").borrowed(give(smart).await),
        6 => Loud("receiver").consumed(give(smart).await),
        7 => { let typed: &str = give(smart).await; text = typed }
        8 => return give(smart).await,
        9 => one(if text.is_empty() { give(smart).await } else { text }),
        10 => one(loop { break give(smart).await }),
        11 => one({ let _inner = Loud("inner"); give(smart).await }),
        12 => { let pair: (Loud, &str) = (Loud("operand"), give(smart).await); text = pair.1 }
        13 => { let list: [&str; 1] = [give(smart).await]; text = list[0] }
        14 => { let some: Option<&str> = Some(give(smart).await); text = some.unwrap() }
        15 => { let mut all = String::new(); all += give(smart).await }
        16 => one(*&{ let it: &str = give(smart).await; it }),
        17 => one(give(smart).await as &str),
        18 => { let _ = give(smart).await.len(); }
        19 => two(later(Loud("operand")).await, give(smart).await),
        20 => { let _ = (Loud("outer"), one(give(smart).await)); }
        21 => { let call = |_: &str| (); call(give(smart).await) }
        22 => { let mut holder = Holder { text }; one(holder.text); holder.text = give(smart).await; text = holder.text }
        23 => { let mut list = vec![text]; list.push(give(smart).await) }
        24 => { let (kept,): (&str,) = (give(smart).await,); text = kept }
        _ => {}
    }
    println!("{text}");
    give(smart).await
}

fn main() {
    std::panic::set_hook(Box::new(|_| println!("panic")));
    for smart in [Smart("text"), Smart("")] {
        for case in 0..=25 {
            println!("case {case}");
            let _ = std::panic::catch_unwind(|| run(coerced(&smart, case)).len());
        }
    }
}
