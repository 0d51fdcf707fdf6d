use std::future::pending;
use std::io::Result;
use std::thread;
use std::time::Duration;

use smol::io::{AsyncReadExt, AsyncWriteExt};
use smol::net::{TcpListener, TcpStream};
use smol::{Executor, Timer};

static EXECUTOR: Executor = Executor::new();

pub struct Smol;

impl super::Runtime for Smol {
    type Listener = TcpListener;
    type Stream = TcpStream;
    type Joined<T: Send> = T;

    fn run(threads: usize, work: impl Future<Output = f64> + Send + 'static) -> f64 {
        for _ in 1..threads {
            thread::spawn(|| smol::block_on(EXECUTOR.run(pending::<()>())));
        }
        smol::block_on(EXECUTOR.run(EXECUTOR.spawn(work)))
    }

    fn spawn<T: Send + 'static>(
        task: impl Future<Output = T> + Send + 'static,
    ) -> impl Future<Output = Self::Joined<T>> {
        EXECUTOR.spawn(task)
    }

    fn output<T: Send>(joined: Self::Joined<T>) -> T {
        joined
    }

    fn yield_now() -> impl Future {
        smol::future::yield_now()
    }

    fn sleep(duration: Duration) -> impl Future + 'static {
        Timer::after(duration)
    }

    fn listen(listener: std::net::TcpListener) -> Result<TcpListener> {
        TcpListener::try_from(listener)
    }

    async fn accept(listener: &TcpListener) -> Result<TcpStream> {
        Ok(listener.accept().await?.0)
    }

    forward_read_and_write!();
}
