// The type of each `if` and `match` is not yet known, so natively its second branch is coerced after its drops.
struct Smart(&'static str);

impl std::ops::Deref for Smart {
    type Target = str;

    fn deref(&self) -> &str {
        println!("deref");
        self.0
    }
}

#[unsugar::unsugar]
async fn in_a_generic_call(smart: &Smart, is_plain: bool) {
    let text = Some(if is_plain { "plain" } else { let _local = Loud("local"); pause().await; smart }); //~ error: cannot run a `Deref`
    println!("{text:?}");
}

#[unsugar::unsugar]
async fn as_an_output(smart: &Smart, is_plain: bool) {
    let text = Some(match is_plain { true => "plain", false => later(smart).await }); //~ error: cannot run a `Deref`
    println!("{text:?}");
}

#[unsugar::unsugar]
async fn inferred(smart: &'static Smart, is_plain: bool) -> impl std::fmt::Display {
    if is_plain { "plain" } else { let _local = Loud("local"); pause().await; smart } //~ error: cannot run a `Deref`
}

#[unsugar::unsugar(blocks)]
async fn in_a_block(smart: &'static Smart, is_plain: bool) {
    let block = async move {
        if is_plain { "plain" } else { let _local = Loud("local"); pause().await; smart } //~ error: cannot run a `Deref`
    };
    println!("{}", block.await);
}

static SMART: Smart = Smart("smart");
const POINTER: &Smart = &Smart("constant");

#[unsugar::unsugar]
async fn in_other_tails(is_plain: bool) {
    let constant = if is_plain { "plain" } else { let _local = Loud("local"); pause().await; POINTER }; //~ error: cannot run a `Deref`
    let broken = if is_plain { "plain" } else { pause().await; loop { break &SMART } }; //~ error: cannot run a `Deref`
    println!("{constant} {broken}");
}

fn main() {
    run(in_other_tails(false));
    run(in_a_generic_call(&SMART, false));
    run(as_an_output(&SMART, false));
    println!("{}", run(inferred(&SMART, false)));
    run(in_a_block(&SMART, false));
}
