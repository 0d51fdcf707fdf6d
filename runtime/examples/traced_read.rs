//! One read, followed from `WouldBlock` through epoll and the waker to its second poll.
//!
//! The lines marked `reactor` are the runtime's own events, printed as they happen.
//!
//! Run with `cargo run -p unsugar-runtime --example traced_read`.

use std::future::poll_fn;
use std::io::{self, Write};
use std::net;
use std::pin::pin;
use std::sync::Mutex;

use unsugar_runtime::Builder;
use unsugar_runtime::net::TcpStream;
use unsugar_runtime::trace::Event;

fn describe(event: Event) -> String {
    match event {
        Event::Registered { fd } => format!("epoll_ctl adds fd {fd}, edge-triggered, just once"),
        Event::WouldBlock { fd, interest } => format!("WouldBlock: fd {fd} is not {interest:?}"),
        Event::WakerStored { fd, .. } => format!("the waker is left with fd {fd}"),
        Event::Waiting => "nothing can run, so the thread calls epoll_wait".to_owned(),
        Event::Ready { fd, readable, .. } => format!("epoll reports fd {fd}, readable: {readable}"),
        Event::Waking { fd } => format!("the waker left with fd {fd} is called"),
        Event::Deregistered { fd } => format!("epoll_ctl removes fd {fd}"),
        other => format!("{other:?}"),
    }
}

/// Does the read, and tells `report` who did what.
fn trace(report: impl Fn(&str, String) + Clone + Send + Sync + 'static) -> io::Result<()> {
    let listener = net::TcpListener::bind("127.0.0.1:0")?;
    let stream = net::TcpStream::connect(listener.local_addr()?)?;
    let (peer, _) = listener.accept()?;

    // The peer writes when the runtime is about to sleep, so that the story is always the same.
    let silent_peer = Mutex::new(Some(peer.try_clone()?));
    let observer = {
        let report = report.clone();
        move |event| {
            report("reactor", describe(event));
            if let Some(mut peer) = silent_peer.lock().unwrap().take_if(|_| event == Event::Waiting)
            {
                report("peer", "writes `hello`".to_owned());
                peer.write_all(b"hello").expect("the connection is open");
            }
        }
    };

    Builder::new().on_event(observer).block_on(async {
        let mut stream = TcpStream::from_std(stream)?;
        let mut buffer = [0; 64];
        let mut read = pin!(stream.read(&mut buffer));
        let watched = poll_fn(|cx| {
            report("future", "is polled".to_owned());
            let poll = read.as_mut().poll(cx);
            report("future", format!("returns {poll:?}"));
            poll
        });
        watched.await.map(drop)
    })?
}

fn main() -> io::Result<()> {
    trace(|who, what| println!("{who:>7}  {what}"))
}

#[test]
fn the_steps_come_in_order() -> io::Result<()> {
    let (log, lines) = std::sync::mpsc::channel();
    trace(move |_, what| log.send(what).unwrap())?;
    let steps = [
        "epoll_ctl adds",
        "is polled",
        "WouldBlock",
        "waker is left",
        "returns Pending",
        "epoll_wait",
        "readable: true",
        "is called",
        "is polled",
        "returns Ready(Ok(5))",
        "epoll_ctl removes",
    ];
    let mut lines = lines.iter();
    for step in steps {
        assert!(lines.any(|line| line.contains(step)), "missing or out of order: {step}");
    }
    Ok(())
}
