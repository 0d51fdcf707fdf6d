use unsugar::unsugar;

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}

#[unsugar]
async fn double() -> u8 {
    twice!(std::future::ready(1).await).max(std::future::ready(3).await) //~ error: cannot tell whether this macro, which awaits
}

fn main() {
    drop(double());
}
