//! A server with a planted deadlock, and the dump that finds it.
//!
//! Run with `cargo run -p unsugar-runtime --example deadlock`. Every order hangs. In the dump, two
//! tasks wait for a database connection in `price_of`, and the frame above shows that they are past
//! their own `checkout`: they hold the pool's only two. The fix is to pass the connection down.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use unsugar::unsugar;
use unsugar_runtime::net::{TcpListener, TcpStream};
use unsugar_runtime::time::timeout;
use unsugar_runtime::{Runtime, dump, task};

const CONNECTIONS: usize = 2;
const LATECOMERS: usize = 3;

struct Pool(Semaphore);

#[unsugar]
impl Pool {
    async fn checkout(&self) -> SemaphorePermit<'_> {
        self.0.acquire().await.expect("the pool is never closed")
    }
}

#[unsugar]
async fn price_of(item: u8, pool: &Pool) -> u8 {
    let _connection = pool.checkout().await;
    item.saturating_mul(3)
}

#[unsugar]
async fn serve_order(mut stream: TcpStream, pool: Arc<Pool>) -> io::Result<()> {
    let _connection = pool.checkout().await;
    stream.write_all(b"?").await?;
    let mut item = [0];
    stream.read_exact(&mut item).await?;
    let price = price_of(item[0], &pool).await;
    stream.write_all(&[price]).await
}

#[unsugar]
async fn serve(listener: TcpListener) -> io::Result<()> {
    let pool = Arc::new(Pool(Semaphore::new(CONNECTIONS)));
    for number in 1.. {
        let (stream, _) = listener.accept().await?;
        let order = serve_order(stream, Arc::clone(&pool));
        task::Builder::new().name(format!("order {number}")).spawn(order);
    }
    Ok(())
}

/// Starts the server, and returns its customers once they have all ordered at the same time.
async fn rush_hour() -> io::Result<Vec<TcpStream>> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    task::Builder::new().name("listener").spawn(serve(listener));

    let mut customers = Vec::new();
    for position in 0..CONNECTIONS + LATECOMERS {
        let mut customer = TcpStream::connect(address).await?;
        if position < CONNECTIONS {
            customer.read_exact(&mut [0]).await?;
        }
        customers.push(customer);
    }
    for customer in &mut customers {
        customer.write_all(&[7]).await?;
    }
    Ok(customers)
}

fn main() -> io::Result<()> {
    Runtime::new()?.block_on(async {
        let mut customers = rush_hour().await?;
        if timeout(Duration::from_millis(500), customers[0].read(&mut [0])).await.is_err() {
            println!("{}", dump().await);
        }
        Ok(())
    })
}

#[test]
fn the_dump_shows_who_holds_the_connections() {
    let shows_the_deadlock = |group: &dump::TaskGroup| {
        let functions = group.frames().iter().map(|(_, state)| state.function());
        functions.eq(["serve_order", "price_of", "Pool::checkout"])
            && group.names().eq(["order 1", "order 2"])
    };
    let search = async {
        let _customers = rush_hour().await.unwrap();
        while !dump().await.groups().iter().any(shows_the_deadlock) {}
    };
    Runtime::new().unwrap().block_on(timeout(Duration::from_secs(120), search)).unwrap();
}
