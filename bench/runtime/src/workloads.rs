//! The work, written once for every runtime. Each function returns its figure.

use std::future::{pending, poll_fn};
use std::hint::black_box;
use std::io;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;
use std::time::{Duration, Instant};

use crate::contenders::Runtime;
use crate::meter::{cpu_time, median, resident_bytes};
use crate::trial::{Trial, Work};

pub const MILLION: usize = 1_000_000;
pub const YIELDING_TASKS: usize = 100;
pub const YIELDS: usize = 5 * MILLION;
pub const ROUND_TRIPS: usize = MILLION / 4;
pub const CHURN_BATCH: usize = 1000;
pub const NAP: Duration = Duration::from_millis(1);
pub const NAPS: usize = 150;
pub const ECHO_BUFFER: usize = 1024;

pub fn run<R: Runtime>(trial: Trial) -> f64 {
    let threads = trial.threads;
    match trial.work {
        Work::Spawn => R::run(threads, spawn_and_join::<R>()),
        Work::Parked => R::run(threads, parked::<R>()),
        Work::Yield => R::run(threads, yields::<R>()),
        Work::PingPong => R::run(threads, ping_pong::<R>()),
        Work::Timers => R::run(threads, timers::<R>(threads, MILLION / threads)),
        Work::TimerChurn => R::run(threads, timers::<R>(threads, CHURN_BATCH)),
        Work::Lateness => R::run(threads, lateness::<R>()),
        Work::Echo => R::run(threads, echo_server::<R>(trial.connections)),
    }
}

/// Spawns `count` tasks, joins them all, and returns the CPU time that took.
async fn time_tasks<R: Runtime, F>(count: usize, task: impl Fn(usize) -> F) -> f64
where
    F: Future<Output: Send> + Send + 'static,
{
    let start = cpu_time();
    let handles: Vec<_> = (0..count).map(|index| R::spawn(task(index))).collect();
    for handle in handles {
        black_box(R::output(handle.await));
    }
    cpu_time() - start
}

async fn spawn_and_join<R: Runtime>() -> f64 {
    time_tasks::<R, _>(MILLION, |index| async move { index }).await / MILLION as f64
}

pub static PARKED: AtomicUsize = AtomicUsize::new(0);

pub async fn park() {
    PARKED.fetch_add(1, Ordering::Relaxed);
    pending().await
}

async fn parked<R: Runtime>() -> f64 {
    let before = resident_bytes();
    let handles: Vec<_> = (0..MILLION).map(|_| R::spawn(park())).collect();
    while PARKED.load(Ordering::Relaxed) < handles.len() {
        R::sleep(NAP).await;
    }
    (resident_bytes() - before) / MILLION as f64
}

async fn yields<R: Runtime>() -> f64 {
    let task = |_| async {
        for _ in 0..YIELDS / YIELDING_TASKS {
            R::yield_now().await;
        }
    };
    time_tasks::<R, _>(YIELDING_TASKS, task).await / YIELDS as f64
}

async fn ping_pong<R: Runtime>() -> f64 {
    let courts = [async_channel::bounded(1), async_channel::bounded(1)];
    courts[0].0.try_send(()).expect("the channel is empty");
    let player = |side: usize| {
        let (incoming, outgoing) = (courts[side].1.clone(), courts[1 - side].0.clone());
        async move {
            for _ in 0..ROUND_TRIPS {
                incoming.recv().await.expect("the channel is open");
                outgoing.send(()).await.expect("the channel is open");
            }
        }
    };
    time_tasks::<R, _>(2, player).await / ROUND_TRIPS as f64
}

/// Scattered over the second minute from now.
pub fn timer_length(index: usize) -> Duration {
    Duration::from_millis(60_000 + (index as u64 * 7919) % 60_000)
}

async fn start_timer<R: Runtime>(length: Duration) -> Pin<Box<impl Future + Send>> {
    let mut timer = Box::pin(R::sleep(length));
    poll_fn(|cx| Poll::Ready(timer.as_mut().poll(cx).is_pending())).await;
    timer
}

async fn timers<R: Runtime>(tasks: usize, batch: usize) -> f64 {
    // As in a real server, the reactor already waits for an earlier timer than the ones to come.
    let _earlier = start_timer::<R>(Duration::from_secs(30)).await;
    R::sleep(NAP).await;
    let task = |_| async move {
        let mut timers = Vec::with_capacity(batch);
        for _ in 0..MILLION / tasks / batch {
            for index in 0..batch {
                timers.push(start_timer::<R>(timer_length(index)).await);
            }
            timers.clear();
            R::yield_now().await;
        }
    };
    time_tasks::<R, _>(tasks, task).await / MILLION as f64
}

pub fn microseconds_late(start: Instant) -> f64 {
    (start.elapsed().as_secs_f64() - NAP.as_secs_f64()) * 1e6
}

async fn lateness<R: Runtime>() -> f64 {
    let mut samples = Vec::new();
    for _ in 0..NAPS {
        let start = Instant::now();
        R::sleep(NAP).await;
        samples.push(microseconds_late(start));
    }
    median(samples)
}

/// Listens on loopback, and tells the client where. Accepted sockets keep the default options.
pub fn announce_listener() -> io::Result<TcpListener> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("{}", listener.local_addr()?.port());
    Ok(listener)
}

async fn echo_server<R: Runtime>(connections: usize) -> f64 {
    let listener = announce_listener().and_then(R::listen).expect("loopback is up");
    let mut handles = Vec::new();
    for _ in 0..connections {
        let stream = R::accept(&listener).await.expect("the client connects");
        handles.push(R::spawn(echo::<R>(stream)));
    }
    let start = cpu_time();
    for handle in handles {
        R::output(handle.await).expect("the client leaves cleanly");
    }
    cpu_time() - start
}

async fn echo<R: Runtime>(mut stream: R::Stream) -> io::Result<()> {
    let mut buffer = [0; ECHO_BUFFER];
    loop {
        match R::read(&mut stream, &mut buffer).await? {
            0 => return Ok(()),
            count => R::write_all(&mut stream, &buffer[..count]).await?,
        }
    }
}
