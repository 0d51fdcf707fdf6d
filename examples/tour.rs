//! Steps through a future with two awaits, and then serves a TCP echo to itself.
//!
//! Read it expanded: `cargo expand -p unsugar-examples --example tour`.

use std::io;

use unsugar::unsugar;
use unsugar_examples::watch;
use unsugar_runtime::net::{TcpListener, TcpStream};
use unsugar_runtime::{block_on, spawn, yield_now};

#[unsugar]
async fn foo() -> i32 {
    let a = bar().await;
    let b = baz(a).await;
    a + b
}

#[unsugar]
async fn bar() -> i32 {
    yield_now().await;
    14
}

#[unsugar]
async fn baz(a: i32) -> i32 {
    yield_now().await;
    a * 2
}

#[unsugar]
async fn echo_one_client(listener: TcpListener) -> io::Result<()> {
    let (mut stream, _) = listener.accept().await?;
    let mut buffer = [0; 1024];
    loop {
        match stream.read(&mut buffer).await? {
            0 => return Ok(()),
            count => stream.write_all(&buffer[..count]).await?,
        }
    }
}

#[unsugar]
async fn round_trip(message: &str) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    println!("listening on {address}");
    let server = spawn(echo_one_client(listener));

    let mut client = TcpStream::connect(address).await?;
    client.write_all(message.as_bytes()).await?;
    println!("sent     {message:?}");
    let mut reply = vec![0; message.len()];
    client.read_exact(&mut reply).await?;
    drop(client);

    server.await.expect("the server does not panic")?;
    Ok(String::from_utf8_lossy(&reply).into_owned())
}

#[cfg_attr(test, test)]
fn main() -> io::Result<()> {
    let future: FooFuture = foo();
    println!("1. `async fn foo` is now `enum FooFuture`, of {} bytes.\n", size_of_val(&future));
    assert!(matches!(future, FooFuture::Start));
    assert_eq!(watch(future), (42, vec!["Start", "State1", "State2", "Done"]));

    println!("2. Such enums serve a TCP echo on the epoll runtime.\n");
    let message = "hello, state machine";
    let reply = block_on(round_trip(message))?;
    println!("received {reply:?}");
    assert_eq!(reply, message);
    Ok(())
}
