//! Why `read` is cancel-safe and `read_exact` is not.
//!
//! `select` drops the future that loses. A `read` that is dropped has taken nothing from the
//! socket. A `read_exact` may have taken some bytes, and the only record of how many goes with it.
//!
//! Run with `cargo run -p unsugar-runtime --example select_timeout`.

use std::io;
use std::time::Duration;

use unsugar_runtime::block_on;
use unsugar_runtime::future::{Either, select};
use unsugar_runtime::net::UnixStream;
use unsugar_runtime::time::sleep;

const PATIENCE: Duration = Duration::from_millis(20);

/// A sender that stalls in the middle of its first eight-byte frame, until the receiver times out.
struct Sender(UnixStream);

impl Sender {
    async fn start() -> io::Result<(Self, UnixStream)> {
        let (mut near, far) = UnixStream::pair()?;
        near.write_all(b"[one").await?;
        Ok((Self(near), far))
    }

    async fn resume(&mut self) -> io::Result<()> {
        self.0.write_all(b"...][two...]").await
    }
}

/// Wrong: each attempt starts a new `read_exact`, from the start of the frame.
async fn frame_by_read_exact() -> io::Result<[u8; 8]> {
    let (mut sender, mut stream) = Sender::start().await?;
    let mut frame = [0; 8];
    loop {
        match select(stream.read_exact(&mut frame), sleep(PATIENCE)).await {
            Either::Left(outcome) => return outcome.map(|()| frame),
            Either::Right(()) => {
                println!("  timed out, and dropped the future that knew how far it had come");
                sender.resume().await?;
            }
        }
    }
}

/// Right: the progress is in a variable of ours, where cancellation cannot reach it.
async fn frame_by_read() -> io::Result<[u8; 8]> {
    let (mut sender, mut stream) = Sender::start().await?;
    let (mut frame, mut filled) = ([0; 8], 0);
    while filled < frame.len() {
        match select(stream.read(&mut frame[filled..]), sleep(PATIENCE)).await {
            Either::Left(Ok(0)) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Either::Left(count) => filled += count?,
            Either::Right(()) => {
                println!("  timed out, with {filled} bytes safe");
                sender.resume().await?;
            }
        }
    }
    Ok(frame)
}

fn main() -> io::Result<()> {
    println!("The sender writes `[one...][two...]`, and stalls after four bytes.");
    println!("\nselect(read_exact, sleep)");
    println!("  first frame: {}", block_on(frame_by_read_exact())?.escape_ascii());
    println!("\nselect(read, sleep)");
    println!("  first frame: {}", block_on(frame_by_read())?.escape_ascii());
    Ok(())
}

#[test]
fn only_read_keeps_the_frame_whole() -> io::Result<()> {
    assert_eq!(&block_on(frame_by_read_exact())?, b"...][two");
    assert_eq!(&block_on(frame_by_read())?, b"[one...]");
    Ok(())
}
