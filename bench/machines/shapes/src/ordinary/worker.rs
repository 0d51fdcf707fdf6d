//! Background work: blocks with values, patterns, early exits and values that own memory.

use std::future::poll_fn;
use std::hint::black_box;
use std::io::{self, ErrorKind};
use std::mem;
use std::pin::pin;
use std::task::Poll;

use super::unsugar;
use crate::support::{Mutex, Request, Socket, Transport, later, request, text};

subjects! {
    scoped_lock(worker: Worker = Worker::default()) => worker.take_turn();
    while_let(worker: Worker = Worker::default()) => worker.drain(3);
    let_else(worker: Worker = Worker::default()) => worker.claim(black_box(Some(text())));
    nested_loops(worker: Worker = Worker::default()) => worker.sweep(black_box(2));
    backoff(worker: Worker = Worker::default()) => worker.persist(black_box(2));
    conditional_move(worker: Worker = Worker::default()) => worker.offer(text(), black_box(true));
    destructured(worker: Worker = Worker::default()) => worker.route(request());
    awaited_arguments(_unused: () = ()) => describe(text());
    race(n: u32 = 7) => first_of(later(*n), later(*n + 1));
    copy_loop(ends: (Socket, Socket) = Default::default()) => copy(&mut ends.0, &mut ends.1, 2);
    lazy_condition(n: u32 = 7) => is_allowed(*n);
    no_await(n: u32 = 7) => label(text(), *n);
    five_steps(worker: Worker = Worker::default()) => worker.handshake(text());
    for_slice(names: [String; 3] = Default::default()) => total_length(names);
}

#[derive(Default)]
struct Worker {
    socket: Socket,
    turn: Mutex<u32>,
    name: String,
    done: usize,
}

#[unsugar]
impl Worker {
    async fn take_turn(&mut self) -> io::Result<u32> {
        let turn = {
            let mut turn = self.turn.lock().await;
            *turn = (*turn + 1) % 2;
            *turn
        };
        self.socket.write(b"TURN").await?;
        Ok(turn)
    }

    async fn drain(&mut self, mut left: usize) -> usize {
        while let Some(job) = later((left > 0).then(text)).await {
            self.done = job.len();
            left -= 1;
        }
        self.done
    }

    async fn claim(&mut self, name: Option<String>) -> io::Result<usize> {
        let Some(name) = name else { return Err(ErrorKind::NotFound.into()) };
        let Ok(count) = self.socket.write(name.as_bytes()).await else {
            return Err(ErrorKind::BrokenPipe.into());
        };
        self.name = name;
        Ok(count)
    }

    async fn sweep(&mut self, size: u32) -> u32 {
        let mut sum = 0;
        'rows: for row in 0..size {
            for column in 0..size {
                let cell = later(row * size + column).await;
                if cell == 100 {
                    continue 'rows;
                }
                sum += cell;
            }
        }
        sum
    }

    async fn persist(&mut self, attempts: u32) -> io::Result<usize> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            match self.socket.write(b"TRY").await {
                Ok(count) if attempt >= attempts => break Ok(count),
                Err(error) if attempt >= attempts => break Err(error),
                _ => later(()).await,
            }
        }
    }

    async fn offer(&mut self, name: String, keep: bool) -> usize {
        let length = name.len();
        if keep {
            self.name = name;
        }
        later(length).await
    }

    async fn route(&mut self, Request { user, path }: Request) -> io::Result<u32> {
        if path.starts_with('/') {
            self.socket.write(b"FILE").await?;
        } else {
            self.socket.write(path.as_bytes()).await?;
        }
        Ok(user)
    }

    async fn handshake(&mut self, name: String) -> io::Result<String> {
        let mut reply = [0; 32];
        self.socket.write(b"HELO").await?;
        self.socket.read(&mut reply).await?;
        self.socket.write(name.as_bytes()).await?;
        let count = self.socket.read(&mut reply).await?;
        self.socket.write(&reply[..count]).await?;
        Ok(mem::replace(&mut self.name, name))
    }
}

#[unsugar]
async fn describe(name: String) -> (String, String, u32) {
    (name, later(text()).await, later(3).await)
}

#[unsugar]
async fn first_of<A: Future, B: Future<Output = A::Output>>(a: A, b: B) -> A::Output {
    let (mut a, mut b) = (pin!(a), pin!(b));
    poll_fn(|cx| match a.as_mut().poll(cx) {
        Poll::Pending => b.as_mut().poll(cx),
        ready => ready,
    })
    .await
}

#[unsugar]
async fn copy(
    from: &mut impl Transport,
    to: &mut impl Transport,
    limit: usize,
) -> io::Result<usize> {
    let (mut buffer, mut total) = ([0; 128], 0);
    while total < limit {
        let count = from.read(&mut buffer).await?;
        if count == 0 {
            break;
        }
        total += to.write(&buffer[..count]).await?;
    }
    Ok(total)
}

#[unsugar]
async fn is_allowed(user: u32) -> bool {
    later(user > 0).await && (later(user == 1).await || later(user < 10).await)
}

#[unsugar]
async fn label(name: String, number: u32) -> usize {
    name.len() + number as usize
}

#[unsugar]
async fn total_length(names: &[String]) -> usize {
    let mut total = 0;
    for (position, name) in names.iter().enumerate() {
        total += later(name.len() + position).await;
    }
    total
}
