use std::io::Result;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Builder;
use tokio::task::JoinError;

pub struct Tokio;

impl super::Runtime for Tokio {
    type Listener = TcpListener;
    type Stream = TcpStream;
    type Joined<T: Send> = std::result::Result<T, JoinError>;

    fn run(threads: usize, work: impl Future<Output = f64> + Send + 'static) -> f64 {
        let mut builder = match threads {
            1 => Builder::new_current_thread(),
            _ => Builder::new_multi_thread(),
        };
        let runtime = builder.worker_threads(threads).enable_all().build().expect("tokio starts");
        Self::output(runtime.block_on(runtime.spawn(work)))
    }

    fn spawn<T: Send + 'static>(
        task: impl Future<Output = T> + Send + 'static,
    ) -> impl Future<Output = Self::Joined<T>> {
        tokio::spawn(task)
    }

    fn output<T: Send>(joined: Self::Joined<T>) -> T {
        joined.expect("the task finishes")
    }

    fn yield_now() -> impl Future {
        tokio::task::yield_now()
    }

    fn sleep(duration: Duration) -> impl Future + 'static {
        tokio::time::sleep(duration)
    }

    fn listen(listener: std::net::TcpListener) -> Result<TcpListener> {
        listener.set_nonblocking(true)?;
        TcpListener::from_std(listener)
    }

    async fn accept(listener: &TcpListener) -> Result<TcpStream> {
        Ok(listener.accept().await?.0)
    }

    forward_read_and_write!();
}
