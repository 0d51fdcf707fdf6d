//! A chat server: each line that a client sends goes to all the others.
//!
//! Run with `cargo run -p unsugar-runtime --example chat [ADDRESS]`, and join from other terminals
//! with `nc 127.0.0.1 7000`.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, io};

use async_channel::{Receiver, Sender};
use futures_util::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use unsugar_runtime::future::{Either, select};
use unsugar_runtime::net::{ReadHalf, TcpListener, TcpStream, WriteHalf};
use unsugar_runtime::time::{sleep, timeout};
use unsugar_runtime::{Runtime, spawn};

// A client can cost the server only so much memory, and cannot hold the others up.
const LONGEST_LINE: u64 = 1024;
const MAILBOX_LINES: usize = 256;
const WRITE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Room {
    mailboxes: Mutex<HashMap<SocketAddr, Sender<Arc<str>>>>,
}

impl Room {
    fn join(&self, member: SocketAddr) -> Receiver<Arc<str>> {
        let (sender, mailbox) = async_channel::bounded(MAILBOX_LINES);
        self.mailboxes.lock().unwrap().insert(member, sender);
        self.tell_others(member, "joined");
        mailbox
    }

    fn leave(&self, member: SocketAddr) {
        self.mailboxes.lock().unwrap().remove(&member);
        self.tell_others(member, "left");
    }

    /// Whoever has let their mailbox fill up is shown out.
    fn tell_others(&self, from: SocketAddr, news: &str) {
        let line: Arc<str> = format!("{from} {news}\n").into();
        let mut mailboxes = self.mailboxes.lock().unwrap();
        mailboxes.retain(|&to, mailbox| to == from || mailbox.try_send(Arc::clone(&line)).is_ok());
    }
}

async fn serve(listener: TcpListener) {
    let room = Arc::new(Room::default());
    loop {
        match listener.accept().await {
            Ok((stream, member)) => drop(spawn(attend(Arc::clone(&room), stream, member))),
            Err(error) => {
                eprintln!("cannot accept: {error}");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn attend(room: Arc<Room>, mut stream: TcpStream, member: SocketAddr) {
    let mailbox = room.join(member);
    let (reader, writer) = TcpStream::split(&mut stream);
    // Neither side is cancel-safe, and neither need be: the first to end ends the connection.
    let (Either::Left(outcome) | Either::Right(outcome)) =
        select(deliver(mailbox, writer), listen(&room, member, reader)).await;
    if let Err(error) = outcome {
        eprintln!("{member}: {error}");
    }
    room.leave(member);
}

async fn listen(room: &Room, member: SocketAddr, reader: ReadHalf<'_>) -> io::Result<()> {
    let mut reader = BufReader::new(reader);
    let mut line = Vec::new();
    while (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line).await? > 0 {
        room.tell_others(member, &format!("says: {}", String::from_utf8_lossy(&line).trim_end()));
        line.clear();
    }
    Ok(())
}

async fn deliver(mailbox: Receiver<Arc<str>>, mut writer: WriteHalf<'_>) -> io::Result<()> {
    writer.write_all(b"welcome\n").await?;
    while let Ok(line) = mailbox.recv().await {
        timeout(WRITE_PATIENCE, writer.write_all(line.as_bytes())).await??;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let address = env::args().nth(1).unwrap_or_else(|| "127.0.0.1:7000".to_owned());
    Runtime::new()?.block_on(async {
        let listener = TcpListener::bind(address).await?;
        println!("listening on {}", listener.local_addr()?);
        serve(listener).await;
        Ok(())
    })
}

#[test]
fn a_line_reaches_the_others() -> io::Result<()> {
    use std::io::{BufRead, Write};

    let runtime = Runtime::new()?;
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
    let address = listener.local_addr()?;
    runtime.spawn(serve(listener));
    let join = || -> io::Result<_> {
        let stream = std::net::TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(60)))?;
        let mut lines = io::BufReader::new(stream.try_clone()?).lines();
        assert_eq!(lines.next().unwrap()?, "welcome");
        Ok((stream, lines))
    };

    let (_ada, heard) = join()?;
    let (mut bob, _) = join()?;
    let name = bob.local_addr()?;
    bob.write_all(b"hello\n")?;
    drop(bob);
    let heard = heard.take(3).collect::<io::Result<Vec<_>>>()?;
    assert_eq!(heard, ["joined", "says: hello", "left"].map(|news| format!("{name} {news}")));
    Ok(())
}
