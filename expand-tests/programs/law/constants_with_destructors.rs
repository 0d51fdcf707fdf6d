// The constant is a temporary, and would drop before the await.
#[allow(non_upper_case_globals)]
const guard: Loud = Loud("guard");
impl Loud {
    fn one(&self) -> u8 { 1 }
}

#[unsugar::unsugar]
async fn adds() {
    let _ = guard.one() + later(1).await; //~ error: E0716
}

fn main() { run(adds()) }
