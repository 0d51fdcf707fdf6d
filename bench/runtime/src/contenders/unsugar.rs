use std::io::Result;
use std::time::Duration;

use unsugar_runtime::net::{TcpListener, TcpStream};
use unsugar_runtime::{Builder, JoinError};

pub struct Unsugar;

impl super::Runtime for Unsugar {
    type Listener = TcpListener;
    type Stream = TcpStream;
    type Joined<T: Send> = std::result::Result<T, JoinError>;

    fn run(threads: usize, work: impl Future<Output = f64> + Send + 'static) -> f64 {
        let root = async { Self::output(Self::spawn(work).await) };
        if threads == 1 {
            return unsugar_runtime::block_on(root);
        }
        Builder::new().worker_threads(threads).build().expect("the pool starts").block_on(root)
    }

    fn spawn<T: Send + 'static>(
        task: impl Future<Output = T> + Send + 'static,
    ) -> impl Future<Output = Self::Joined<T>> {
        unsugar_runtime::spawn(task)
    }

    fn output<T: Send>(joined: Self::Joined<T>) -> T {
        joined.expect("the task finishes")
    }

    fn yield_now() -> impl Future {
        unsugar_runtime::yield_now()
    }

    fn sleep(duration: Duration) -> impl Future + 'static {
        unsugar_runtime::time::sleep(duration)
    }

    fn listen(listener: std::net::TcpListener) -> Result<TcpListener> {
        TcpListener::from_std(listener)
    }

    async fn accept(listener: &TcpListener) -> Result<TcpStream> {
        Ok(listener.accept().await?.0)
    }

    forward_read_and_write!();
}
