use std::collections::BTreeMap;

macro_rules! or_continue {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => continue,
        }
    };
}

#[unsugar::unsugar]
async fn bump(counts: &mut BTreeMap<u8, u8>) {
    for key in 0..3 {
        let count = or_continue!(counts.get_mut(&key));
        *count += later(key).await;
    }
}

fn main() {
    let mut counts = BTreeMap::from([(0, 5), (2, 5)]);
    run(bump(&mut counts));
    println!("{counts:?}");
}
