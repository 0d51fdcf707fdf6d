// The macro expands to nothing, so the closure does not take the other variable.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! note {
    ($($t:tt)*) => {
        ()
    };
}
struct S(Loud);

#[unsugar::unsugar]
impl S {
    async fn f(self) {
        pause().await;
        let other = Loud("other");
        let job = move || {
            note!("{} {}", self.0.0, other); //~ error: cannot tell how much of this variable the closure or block takes
            drop(self);
        };
        println!("made");
        job();
        println!("end");
    }
}

fn main() {
    run(S(Loud("self")).f());
}
