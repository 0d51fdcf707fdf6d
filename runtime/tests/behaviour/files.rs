//! Files give the same bytes and the same errors through the ring and through the blocking pool.

use std::io::{self, ErrorKind, Read, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::mpsc;

use rustix::fs::{CWD, Mode, mkfifoat};
use tempfile::TempDir;
use unsugar_runtime::fs::{self, File};
use unsugar_runtime::future::join;
use unsugar_runtime::time::timeout;
use unsugar_runtime::{Handle, spawn, spawn_blocking, yield_now};

use crate::probes::*;

fn free_path() -> io::Result<(TempDir, PathBuf)> {
    let directory = tempfile::tempdir()?;
    let path = directory.path().join("file");
    Ok((directory, path))
}

#[test]
fn whole_files_of_any_length_come_back_as_written() {
    everywhere(|| async {
        let (_directory, path) = free_path()?;
        for length in [5 << 20, 8193, 1, 0] {
            let contents = (0..=250).collect::<Vec<u8>>().repeat(length / 251 + 1);
            let contents = &contents[..length];
            fs::write(&path, contents).await?;
            assert!(fs::read(&path).await? == contents && std::fs::read(&path)? == contents);

            File::create(&path).await?.write_all(contents).await?;
            let mut bytes = Vec::new();
            assert_eq!(File::open(&path).await?.read_to_end(&mut bytes).await?, length);
            assert!(bytes == contents);
        }
        // Its length is given as zero.
        let version = "/proc/version";
        assert_eq!(fs::read_to_string(version).await?, std::fs::read_to_string(version)?);
        Ok(())
    });
}

#[test]
fn bad_paths_and_contents_are_errors() {
    everywhere(|| async {
        let (directory, path) = free_path()?;
        assert_eq!(fs::read(&path).await.unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(
            fs::write(path.join("below"), "").await.unwrap_err().kind(),
            ErrorKind::NotFound
        );
        assert_eq!(fs::read(directory.path()).await.unwrap_err().kind(), ErrorKind::IsADirectory);
        assert_eq!(File::open("a\0b").await.unwrap_err().kind(), ErrorKind::InvalidInput);
        fs::write(&path, [0xff]).await?;
        assert_eq!(fs::read_to_string(&path).await.unwrap_err().kind(), ErrorKind::InvalidData);
        let short = File::open(&path).await?.read_exact(&mut [0; 2]).await;
        assert_eq!(short.unwrap_err().kind(), ErrorKind::UnexpectedEof);
        Ok(())
    });
}

#[test]
fn a_failed_write_is_always_reported() {
    everywhere(|| async {
        let is_full =
            |outcome: io::Result<()>| outcome.unwrap_err().kind() == ErrorKind::StorageFull;
        assert!(is_full(fs::write("/dev/full", "!").await));
        let mut file = File::create("/dev/full").await?;
        assert!(is_full(file.write_all(b"!").await));
        file.flush().await?;
        // The failure of a cancelled write goes to the next call.
        match poll_once(Box::pin(file.write_all(b"!"))).await {
            std::task::Poll::Ready(outcome) => assert!(is_full(outcome)),
            std::task::Poll::Pending => assert!(is_full(file.flush().await)),
        }
        assert!(File::open("/dev/null").await?.write(b"!").await.is_err());
        Ok(())
    });
}

#[test]
fn cancelled_calls_keep_the_position_true() {
    everywhere(|| async {
        let (_directory, path) = free_path()?;
        std::fs::write(&path, "0123456789")?;
        let mut file = File::from_std(std::fs::File::options().read(true).write(true).open(&path)?);
        let mut buffer = [0; 8];
        while poll_once(Box::pin(file.read(&mut buffer))).await.is_ready() {
            file.seek(SeekFrom::Start(0)).await?;
        }
        file.read_exact(&mut buffer[..2]).await?;
        assert_eq!(&buffer[..2], b"01");
        if poll_once(Box::pin(file.write(b"ab"))).await.is_pending() {
            assert_eq!(file.write(b"ab").await?, 2);
        }
        let _ = poll_once(Box::pin(file.write(b"c"))).await;
        file.write_all(b"d").await?;
        file.sync_all().await?;
        assert_eq!(file.seek(SeekFrom::Current(1)).await?, 7);
        assert_eq!(file.metadata().await?.len(), 10);
        assert_eq!(io::read_to_string(file.into_std().await?)?, "789");
        assert_eq!(std::fs::read_to_string(&path)?, "01abcd6789");
        Ok(())
    });
}

#[test]
fn after_a_sync_the_bytes_of_a_cancelled_write_are_a_new_write() {
    everywhere(|| async {
        let (_directory, path) = free_path()?;
        let mut file = File::create(&path).await?;
        // A fresh budget lets the write begin.
        yield_now().await;
        let _ = poll_once(Box::pin(file.write(b"ab"))).await;
        file.sync_data().await?;
        file.write_all(b"ab").await?;
        assert_eq!(std::fs::read_to_string(&path)?, "abab");
        Ok(())
    });
}

#[test]
fn a_fifo_waits_for_its_other_end_and_a_cancelled_read_loses_nothing() {
    everywhere(|| async {
        let (_directory, path) = free_path()?;
        mkfifoat(CWD, &path, Mode::RWXU)?;
        let (reader, writer) = join(File::open(&path), File::create(&path)).await;
        let (mut reader, mut writer, mut buffer) = (reader?, writer?, [0; 3]);
        assert!(timeout(5 * MILLISECOND, reader.read(&mut [0; 8])).await.is_err());
        writer.write_all(b"abc").await?;
        reader.read_exact(&mut buffer).await?;
        assert_eq!(&buffer, b"abc");
        Ok(())
    });
}

#[test]
fn another_thread_can_use_files() {
    everywhere(|| async {
        let ((_directory, path), handle) = (free_path()?, Handle::current());
        let copy = async move {
            fs::write(&path, "text").await?;
            fs::read_to_string(&path).await
        };
        assert_eq!(spawn_blocking(move || handle.block_on(copy)).await??, "text");
        Ok(())
    });
}

#[test]
fn a_call_outlives_the_thread_that_began_it() {
    on_each_driver(|| {
        let (runtime, (_directory, path)) = (pool(1), free_path()?);
        mkfifoat(CWD, &path, Mode::RWXU)?;
        let (mut stream, mut peer) = runtime.block_on(tcp_pair())?;
        let mut open = Box::pin(File::open(path.clone()));
        let mut read = Box::pin(async move { stream.read(&mut [0]).await });
        // With the worker asleep, the other thread submits for itself.
        std::thread::sleep(10 * MILLISECOND);
        let begin = || runtime.block_on(join(poll_once(&mut open), poll_once(&mut read)));
        let polls = std::thread::scope(|scope| scope.spawn(begin).join().unwrap());
        assert!(polls.0.is_pending() && polls.1.is_pending());
        std::thread::sleep(10 * MILLISECOND);
        runtime.block_on(async {
            let (reader, writer) = join(open, File::create(&path)).await;
            reader.and(writer)?;
            peer.write_all(b"!").await?;
            assert_eq!(read.await?, 1);
            Ok(())
        })
    });
}

#[test]
fn the_ring_needs_no_blocking_thread() {
    on_uring(|| {
        let (_directory, path) = free_path()?;
        builder().max_blocking_threads(1).block_on(async {
            let (_release, released) = mpsc::channel::<()>();
            spawn_blocking(move || released.recv());
            fs::write(&path, "text").await?;
            File::open(&path).await?.sync_data().await?;
            assert_eq!(fs::read(&path).await?, b"text");
            Ok(())
        })?
    });
}

#[test]
fn shutdown_cancels_file_jobs_that_would_never_end() {
    async fn start_jobs(unopened: PathBuf) -> io::Result<(std::fs::File, std::fs::File)> {
        let pipe = || rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC);
        let ((silent, to_silent), (from_full, full)) = (pipe()?, pipe()?);
        spawn(async { File::from_std(silent.into()).read(&mut [0]).await });
        spawn(async { File::from_std(full.into()).write_all(&vec![0; 8 << 20]).await });
        assert!(timeout(20 * MILLISECOND, spawn(fs::write(unopened, "!"))).await.is_err());
        Ok((to_silent.into(), from_full.into()))
    }
    on_uring(|| {
        let (_directory, path) = free_path()?;
        mkfifoat(CWD, &path, Mode::RWXU)?;
        let alone = block_on(start_jobs(path.clone()))?;
        let pooled = pool(2).block_on(start_jobs(path))?;
        for (mut to_silent, mut from_full) in [alone, pooled] {
            assert!(from_full.read_to_end(&mut Vec::new())? < 8 << 20);
            while to_silent.write(b"!").is_ok() {
                std::thread::sleep(MILLISECOND);
            }
        }
        Ok(())
    });
}
