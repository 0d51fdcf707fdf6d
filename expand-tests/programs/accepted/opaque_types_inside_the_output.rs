use std::future::Future;

#[unsugar::unsugar]
async fn connect() -> Result<(u8, impl Future<Output = Result<(), u8>>), ()> {
    Ok((later(1).await, async { Ok(()) }))
}

#[unsugar::unsugar]
async fn rows() -> Result<Option<impl Iterator<Item = Result<u8, ()>>>, ()> {
    Ok(Some((0..later(2).await).map(Ok)))
}

#[unsugar::unsugar]
async fn jobs() -> impl Iterator<Item = impl Future<Output = Result<u8, ()>>> {
    (0..later(2).await).map(|number| async move { Ok(number) })
}

fn main() {
    println!("{:?}", run(run(connect()).unwrap().1));
    println!("{:?}", run(rows()).unwrap().unwrap().last());
    println!("{:?}", run(jobs()).map(run).last());
}
