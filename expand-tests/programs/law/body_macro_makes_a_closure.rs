// Each would keep a pointer into the stack of one poll.
struct Counter(u32);

#[unsugar::unsugar]
impl Counter {
    async fn of_self(&self) -> u32 { //~ error: `__pass_the_variable_to_the_macro` does not live long enough
        macro_rules! getter {
            () => {
                || self.0
            };
        }
        let get = getter!();
        pause().await;
        get()
    }
}

#[unsugar::unsugar]
async fn awaits_a_block(counter: &Counter) -> u32 {
    macro_rules! fetch {
        () => {
            async {
                pause().await;
                counter.0
            }
        };
    }
    fetch!().await //~ error: cannot borrow value as mutable because it is also borrowed as immutable
}

fn main() {
    println!("{} {}", run(Counter(1).of_self()), run(awaits_a_block(&Counter(2))));
}
