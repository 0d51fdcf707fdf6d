mod other {
    pub fn number() -> u8 {
        2
    }
}

fn number() -> u8 {
    1
}

macro_rules! trace {
    () => {
        let _guard = Loud("guard"); //~ error: expected expression
    };
}

// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! info {
        () => {
            use other::number;
        };
    }
}

macro_rules! give_up {
    ($value:expr) => {
        if true {
            return drop(($value, Loud("other")).1);
        }
    };
}

#[unsugar::unsugar]
async fn a_guard() {
    let value = later(Loud("value")).await;
    pause().await;
    trace!();
    give_up!(value);
    println!("{}", value.0);
}

#[unsugar::unsugar]
async fn an_import() -> u8 {
    let early = number(); //~ error: E0659
    pause().await;
    info!();
    early
}

fn main() {
    run(a_guard());
    println!("{} {}", run(an_import()), number());
}
