//! Runs a server on loopback for the length of one test.

use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::time::Duration;

use unsugar_runtime::Runtime;
use unsugar_runtime::net::TcpListener;

/// Turns a hang into a failure.
const CLIENT_PATIENCE: Duration = Duration::from_secs(60);

/// A server on a free port. It stops when this is dropped.
pub struct TestServer {
    address: SocketAddr,
    _runtime: Runtime,
}

impl TestServer {
    /// Spawns the future that `serve` makes.
    pub fn start<F>(serve: impl FnOnce(TcpListener) -> F) -> io::Result<Self>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let runtime = Runtime::new()?;
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let address = listener.local_addr()?;
        runtime.spawn(serve(listener));
        Ok(Self { address, _runtime: runtime })
    }

    /// A blocking client.
    pub fn connect(&self) -> io::Result<TcpStream> {
        let client = TcpStream::connect(self.address)?;
        client.set_read_timeout(Some(CLIENT_PATIENCE))?;
        client.set_write_timeout(Some(CLIENT_PATIENCE))?;
        Ok(client)
    }

    /// Sends `request` and nothing more, and gives all that comes back.
    pub fn exchange(&self, request: &[u8]) -> io::Result<String> {
        let mut client = self.connect()?;
        client.write_all(request)?;
        client.shutdown(Shutdown::Write)?;
        io::read_to_string(client)
    }
}
