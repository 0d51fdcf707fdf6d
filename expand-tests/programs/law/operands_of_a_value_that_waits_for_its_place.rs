// A tuple or an array is made only once the place is known, and a struct or a range at once.
#[unsugar::unsugar]
async fn assigns() {
    let (mut tuples, mut arrays) = ([(Loud("old 1"), Loud("old 2"))], [[Loud("old 3"), Loud("old 4")]]);
    let mut ranges = [Loud("old 5")..Loud("old 6")];
    tuples[later(0).await] = (Loud("first"), Loud("second"));
    arrays[later(0).await] = [Loud("third"), later(Loud("fourth")).await];
    ranges[later(0).await] = Loud("start")..Loud("end");
}

fn main() {
    for polls in 0..6 {
        cancel(assigns(), polls);
    }
}
