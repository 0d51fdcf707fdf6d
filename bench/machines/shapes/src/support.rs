//! The leaf futures that the shapes await. They do next to nothing, so that the state machine's
//! own cost shows.

use std::cell::{RefCell, RefMut};
use std::hint::black_box;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// Pending and ready by turns.
#[derive(Default)]
pub struct Turns {
    woken: bool,
}

impl Turns {
    #[inline]
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.woken = !self.woken;
        if self.woken {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(())
    }
}

/// Gives the value on the second poll.
pub fn later<T>(value: T) -> Later<T> {
    Later { value: Some(value), turns: Turns::default() }
}

pub struct Later<T> {
    value: Option<T>,
    turns: Turns,
}

impl<T: Unpin> Future for Later<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        ready!(self.turns.poll(cx));
        self.value.take().map_or(Poll::Pending, Poll::Ready)
    }
}

/// A `String` that must be moved and dropped like any other, without `malloc` drowning the figure.
#[inline]
pub fn text() -> String {
    black_box(String::new())
}

pub trait Transport {
    fn poll_read(&mut self, cx: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>>;

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>>;

    fn read<'a>(&'a mut self, buffer: &'a mut [u8]) -> Read<'a, Self> {
        Read { transport: self, buffer }
    }

    fn write<'a>(&'a mut self, bytes: &'a [u8]) -> Write<'a, Self> {
        Write { transport: self, bytes }
    }
}

pub struct Read<'a, T: ?Sized> {
    transport: &'a mut T,
    buffer: &'a mut [u8],
}

impl<T: Transport + ?Sized> Future for Read<'_, T> {
    type Output = io::Result<usize>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { transport, buffer } = self.get_mut();
        transport.poll_read(cx, buffer)
    }
}

pub struct Write<'a, T: ?Sized> {
    transport: &'a mut T,
    bytes: &'a [u8],
}

impl<T: Transport + ?Sized> Future for Write<'_, T> {
    type Output = io::Result<usize>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { transport, bytes } = self.get_mut();
        transport.poll_write(cx, bytes)
    }
}

/// A socket that is pending once before each operation. A read gives one byte, always 2; a write
/// takes up to four.
#[derive(Default)]
pub struct Socket {
    turns: Turns,
}

impl Socket {
    /// The optimiser cannot tell that this never fails.
    #[inline(never)]
    fn transfer(&mut self, cx: &mut Context<'_>, count: usize) -> Poll<io::Result<usize>> {
        ready!(self.turns.poll(cx));
        Poll::Ready(black_box(Ok(count)))
    }
}

impl Transport for Socket {
    fn poll_read(&mut self, cx: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let Some(first) = buffer.first_mut() else { return Poll::Ready(Ok(0)) };
        *first = black_box(2);
        self.transfer(cx, 1)
    }

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.transfer(cx, bytes.len().min(4))
    }
}

#[derive(Default)]
pub struct Mutex<T>(RefCell<T>);

impl<T> Mutex<T> {
    pub fn lock(&self) -> Lock<'_, T> {
        Lock { mutex: self, turns: Turns::default() }
    }
}

pub struct Lock<'a, T> {
    mutex: &'a Mutex<T>,
    turns: Turns,
}

impl<'a, T> Future for Lock<'a, T> {
    type Output = RefMut<'a, T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        ready!(self.turns.poll(cx));
        Poll::Ready(self.mutex.0.borrow_mut())
    }
}

pub struct Request {
    pub user: u32,
    pub path: String,
}

pub fn request() -> Request {
    Request { user: black_box(7), path: text() }
}

pub trait Handler<R> {
    type Response;

    async fn handle(&self, request: R) -> io::Result<Self::Response>;
}

/// Answers with the length of the path.
pub struct Endpoint;

impl Handler<Request> for Endpoint {
    type Response = usize;

    fn handle(&self, request: Request) -> impl Future<Output = io::Result<usize>> {
        later(black_box(Ok(request.path.len())))
    }
}
