// These have the names of anyhow's macros and of a log, in a crate that has neither.
macro_rules! bail {
    ($output:expr) => {
        return $output
    };
}

macro_rules! ensure {
    ($condition:expr, $output:expr) => {
        if !$condition {
            bail!($output);
        }
    };
}

macro_rules! info {
    ($events:expr, $event:expr) => {
        $events.push($event)
    };
}

#[unsugar::unsugar]
async fn status(n: u8) -> u16 {
    let mut events = Vec::new();
    pause().await;
    ensure!(n > 0, 400);
    info!(events, n);
    if n == 1 {
        bail!(404);
    }
    later(200 + events.len() as u16).await
}

#[unsugar::unsugar]
async fn checked(n: u8) -> Result<u8, String> {
    ensure!(later(n > 0).await, Err("zero".into()));
    if n == 1 {
        bail!(Err(later("one").await.into()));
    }
    Ok(n)
}

fn main() {
    (0..3).for_each(|n| println!("{} {:?}", run(status(n)), run(checked(n))));
}
