//! A file that is polled from two sides gives each its own result, and wakes both.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read, SeekFrom, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Poll, Waker};

use futures_util::io::{
    AsyncRead, AsyncReadExt, AsyncSeek, AsyncSeekExt, AsyncWrite, AsyncWriteExt,
};
use tempfile::NamedTempFile;
use unsugar_runtime::fs::File;
use unsugar_runtime::future::{join, select};
use unsugar_runtime::{spawn, spawn_blocking, yield_now};

use crate::probes::*;

/// Runs a test where [`hold_jobs`] works.
fn in_steps<F: Future<Output = io::Result<()>> + 'static>(test: fn() -> F) {
    on_each_driver(move || builder().max_blocking_threads(1).block_on(test())?);
}

/// No job ends until this is dropped: the pool's thread is busy, and the ring waits for an await.
fn hold_jobs() -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    spawn_blocking(move || released.recv());
    release
}

fn digits() -> io::Result<(NamedTempFile, File)> {
    let mut temporary = NamedTempFile::new()?;
    temporary.write_all(b"0123456789")?;
    let file = File::from_std(temporary.reopen()?);
    Ok((temporary, file))
}

/// Leaves a write under way for the task of `waker`.
fn begin_write(file: &mut (impl AsyncWrite + Unpin), waker: &Waker, bytes: &[u8]) {
    let _held = hold_jobs();
    assert!(poll_with(waker, file.write(bytes)).is_pending());
}

async fn this_task() -> Waker {
    poll_fn(|cx| Poll::Ready(cx.waker().clone())).await
}

#[test]
fn a_read_leaves_a_write_its_result() {
    in_steps(|| async {
        let (temporary, file) = digits()?;
        let ((mut reader, mut writer), mut buffer) = (file.split(), [0; 2]);
        begin_write(&mut writer, &this_task().await, b"ab");
        reader.read_exact(&mut buffer).await?;
        writer.write_all(b"ab").await?;
        assert_eq!(std::fs::read_to_string(temporary)?, "ab23456789");
        assert_eq!(&buffer, b"23");
        Ok(())
    });
}

#[test]
fn another_task_leaves_a_write_its_result() {
    in_steps(|| async {
        for (call, expected) in [("flush", "ab23"), ("seek", "ab23"), ("write", "abcd")] {
            let ((temporary, mut file), wakes) = (digits()?, Counter::default());
            let writer = wakes.waker();
            begin_write(&mut file, &writer, b"ab");
            match call {
                "flush" => AsyncWriteExt::flush(&mut file).await?,
                "seek" => drop(AsyncSeekExt::seek(&mut file, SeekFrom::Start(6)).await?),
                _ => AsyncWriteExt::write_all(&mut file, b"cd").await?,
            }
            let poll = poll_with(&writer, AsyncWriteExt::write(&mut file, b"ab"));
            assert!(matches!(poll, Poll::Ready(Ok(2))), "after a {call}: {poll:?}");
            until(|| wakes.get() > 0).await;
            assert_eq!(std::fs::read_to_string(temporary)?, format!("{expected}456789"));
        }
        Ok(())
    });
}

#[test]
fn tasks_that_share_a_file_write_each_byte_once() {
    everywhere(|| async {
        let temporary = NamedTempFile::new()?;
        let file = Arc::new(Mutex::new(File::from_std(temporary.reopen()?)));
        let tasks = [0, 50, 100].map(|first| {
            let file = Arc::clone(&file);
            spawn(async move {
                let lock = || Pin::new(file.lock().unwrap());
                for byte in first..first + 50 {
                    poll_fn(|cx| lock().as_mut().poll_write(cx, &[byte])).await?;
                    match byte % 3 {
                        0 => poll_fn(|cx| lock().as_mut().poll_flush(cx)).await?,
                        1 => drop(poll_fn(|cx| lock().as_mut().poll_read(cx, &mut [0])).await?),
                        _ => drop(
                            poll_fn(|cx| lock().as_mut().poll_seek(cx, SeekFrom::End(0))).await?,
                        ),
                    }
                }
                io::Result::Ok(())
            })
        });
        for task in tasks {
            task.await??;
        }
        let mut contents = std::fs::read(temporary)?;
        contents.sort();
        assert_eq!(contents, Vec::from_iter(0..150));
        Ok(())
    });
}

#[test]
fn a_write_that_is_settled_is_not_taken_for_the_next() {
    in_steps(|| async {
        // The file may have come from another task.
        for writer in [this_task().await, Counter::default().waker()] {
            let (temporary, mut file) = digits()?;
            begin_write(&mut file, &writer, b"a");
            AsyncWriteExt::flush(&mut file).await?;
            AsyncWriteExt::write_all(&mut file, b"a").await?;
            begin_write(&mut file, &writer, b"b");
            AsyncSeekExt::seek(&mut file, SeekFrom::Current(1)).await?;
            AsyncWriteExt::write_all(&mut file, b"b").await?;
            begin_write(&mut file, &writer, b"c");
            file.read_exact(&mut [0]).await?;
            file.write_all(b"c").await?;
            assert_eq!(std::fs::read_to_string(temporary)?, "aab3bc6c89");
        }
        Ok(())
    });
}

#[test]
fn both_halves_are_woken() {
    in_steps(|| async {
        for is_read_first in [true, false] {
            let (_temporary, file) = digits()?;
            let ((mut reader, mut writer), held) = (file.split(), hold_jobs());
            let wakes = [Counter::default(), Counter::default()];
            for is_read in [is_read_first, !is_read_first] {
                let poll = match is_read {
                    true => poll_with(&wakes[0].waker(), reader.read(&mut [0])),
                    false => poll_with(&wakes[1].waker(), writer.write(b"a")),
                };
                assert!(poll.is_pending());
            }
            drop(held);
            until(|| wakes.iter().all(|it| it.get() > 0)).await;
        }
        Ok(())
    });
}

#[test]
fn a_failure_goes_to_the_half_that_caused_it() {
    in_steps(|| async {
        let (temporary, _) = digits()?;
        let (mut reader, mut writer) = File::open(&temporary).await?.split();
        begin_write(&mut writer, &this_task().await, b"a");
        reader.read_exact(&mut [0]).await?;
        assert!(writer.flush().await.is_err());

        let (mut reader, mut writer) = File::create(&temporary).await?.split();
        let held = hold_jobs();
        assert!(poll_once(reader.read(&mut [0])).await.is_pending());
        drop(held);
        writer.write_all(b"a").await?;
        assert!(reader.read(&mut [0]).await.is_err());

        // A flush cannot know whether the writer still waits, so both are told.
        let (mut file, writer) = (File::open(&temporary).await?, Counter::default().waker());
        begin_write(&mut file, &writer, b"a");
        assert!(AsyncWriteExt::flush(&mut file).await.is_err());
        let poll = poll_with(&writer, poll_fn(|cx| Pin::new(&mut file).poll_write(cx, b"a")));
        assert!(matches!(poll, Poll::Ready(Err(_))));
        Ok(())
    });
}

#[test]
fn without_a_position_a_waiting_read_holds_up_no_write() {
    everywhere(|| async {
        let (near, mut far) = UnixStream::pair()?;
        let mut file = File::from_std(OwnedFd::from(near).into());
        assert!(poll_once(Box::pin(file.read(&mut [0]))).await.is_pending());
        file.write_all(b"a").await?;
        file.flush().await?;
        assert_eq!(file.seek(SeekFrom::Start(0)).await.unwrap_err().kind(), ErrorKind::NotSeekable);
        let ((mut reader, mut writer), mut buffer) = (file.split(), [0; 2]);
        writer.write_all(b"b").await?;
        writer.flush().await?;
        far.read_exact(&mut buffer)?;
        far.write_all(&buffer)?;
        reader.read_exact(&mut buffer).await?;
        assert_eq!(&buffer, b"ab");
        Ok(())
    });
}

#[test]
fn an_endless_half_does_not_starve_the_other() {
    everywhere(|| async {
        let zeros = std::fs::File::options().read(true).write(true).open("/dev/zero")?;
        let (mut reader, mut writer) = File::from_std(zeros).split();
        let reads = async { while reader.read(&mut [0]).await.is_ok() {} };
        select(reads, writer.write_all(b"a")).await;
        let writes = async { while writer.write(b"a").await.is_ok() {} };
        select(writes, reader.read_exact(&mut [0; 4])).await;
        Ok(())
    });
}

#[test]
fn busy_halves_pass_each_byte_once() {
    everywhere(|| async {
        for is_spawned in [false, true] {
            let (temporary, file) = digits()?;
            std::fs::write(&temporary, [255; 400])?;
            let (mut reader, mut writer) = file.split();
            let reads = async move {
                let mut byte = [0];
                for _ in 0..100 {
                    reader.read_exact(&mut byte).await?;
                    assert_eq!(byte, [255]);
                    yield_now().await;
                }
                io::Result::Ok(())
            };
            let writes = async move {
                for byte in 0..100 {
                    writer.write_all(&[byte]).await?;
                }
                io::Result::Ok(())
            };
            let (read, written) = match is_spawned {
                true => {
                    let (read, written) = join(spawn(reads), spawn(writes)).await;
                    (read?, written?)
                }
                false => join(reads, writes).await,
            };
            read.and(written)?;
            let contents = std::fs::read(temporary)?;
            assert_eq!(contents[200..], [255; 200]);
            assert!(contents.into_iter().filter(|it| *it != 255).eq(0..100));
        }
        Ok(())
    });
}
