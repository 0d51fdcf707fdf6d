//! A TCP echo server.
//!
//! Start it with `cargo run --example echo [ADDRESS]`, and talk to it with `nc 127.0.0.1 7000`.

use std::time::Duration;
use std::{env, io};

use unsugar::unsugar;
use unsugar_runtime::net::{TcpListener, TcpStream};
use unsugar_runtime::time::{sleep, timeout};
use unsugar_runtime::{Runtime, spawn};

/// How long a client may neither send nor read.
const PATIENCE: Duration = Duration::from_secs(300);

#[unsugar]
async fn echo(mut stream: TcpStream, patience: Duration) -> io::Result<()> {
    let mut buffer = [0; 4096];
    loop {
        match timeout(patience, stream.read(&mut buffer)).await?? {
            0 => return Ok(()),
            count => timeout(patience, stream.write_all(&buffer[..count])).await??,
        }
    }
}

#[unsugar]
async fn attend(stream: TcpStream, patience: Duration) {
    if let Err(error) = echo(stream, patience).await {
        eprintln!("dropped a client: {error}");
    }
}

#[unsugar]
async fn serve(listener: TcpListener, patience: Duration) -> ! {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(spawn(attend(stream, patience))),
            Err(error) => {
                // Out of descriptors, most likely. Trying again at once would spin.
                eprintln!("cannot accept: {error}");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn main() -> io::Result<()> {
    let address = env::args().nth(1).unwrap_or_else(|| "127.0.0.1:7000".to_owned());
    let runtime = Runtime::new()?;
    let listener = runtime.block_on(TcpListener::bind(address))?;
    println!("listening on {}", listener.local_addr()?);
    runtime.block_on(serve(listener, PATIENCE))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::Shutdown;
    use std::thread;

    use unsugar_examples::TestServer;

    use super::*;

    #[test]
    fn echoes_more_than_the_buffers_hold() -> io::Result<()> {
        let server = TestServer::start(|listener| serve(listener, PATIENCE))?;
        let client = server.connect()?;
        let sent: Vec<u8> = (0..=250).cycle().take(4 << 20).collect();
        let mut received = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| {
                (&client).write_all(&sent).unwrap();
                client.shutdown(Shutdown::Write).unwrap();
            });
            (&client).read_to_end(&mut received)
        })?;
        assert!(received == sent, "received {} bytes of {}", received.len(), sent.len());
        Ok(())
    }

    #[test]
    fn a_silent_client_holds_up_no_other() -> io::Result<()> {
        let server = TestServer::start(|listener| serve(listener, PATIENCE))?;
        let _silent = server.connect()?;
        assert_eq!(server.exchange(b"hello")?, "hello");
        Ok(())
    }

    #[test]
    fn a_silent_client_is_dropped_in_the_end() -> io::Result<()> {
        let server = TestServer::start(|listener| serve(listener, Duration::from_millis(1)))?;
        assert_eq!(server.connect()?.read(&mut [0])?, 0);
        Ok(())
    }
}
