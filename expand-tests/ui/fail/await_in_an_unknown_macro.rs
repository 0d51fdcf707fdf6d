use unsugar::unsugar;

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}

#[unsugar]
async fn double() -> u8 {
    twice!(std::future::ready(1).await) //~ error: cannot see what `twice!` does
}

fn main() {
    drop(double());
}
