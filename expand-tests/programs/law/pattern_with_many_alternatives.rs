// Each way to match would need a flag.
type Either = (Option<Loud>, Option<Loud>);

#[unsugar::unsugar]
async fn pick(all: (Either, Either, Either, Either, Either, Either)) {
    pause().await;
    if let ( //~ error: cannot follow what a pattern with so many tests or alternatives moves
        (Some(a), _) | (_, Some(a)),
        (Some(b), _) | (_, Some(b)),
        (Some(c), _) | (_, Some(c)),
        (Some(d), _) | (_, Some(d)),
        (Some(e), _) | (_, Some(e)),
        (Some(f), _) | (_, Some(f)),
    ) = all
    {
        drop((a, b, c, d, e, f));
    }
    pause().await;
}

fn main() {
    run(pick(Default::default()))
}
