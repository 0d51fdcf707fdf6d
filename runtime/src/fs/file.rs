//! An open file, whose reads and writes take turns if they share a position.

use std::collections::VecDeque;
use std::fs::{self, Metadata};
use std::future::poll_fn;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, mem};

use futures_io::{AsyncRead, AsyncSeek, AsyncWrite};

use super::job::{Done, Durability, Job};
use super::lane::Lane;
use super::receipts::Receipts;
use super::running::{FOR_READING, FOR_REPLACING, open};
use crate::scheduler::budget;
use crate::task::spawn_blocking;

/// Bounds the copy that a job owns.
const LARGEST_JOB: usize = 2 << 20;
/// How much `read_to_end` asks for at a time.
const CHUNK: usize = 64 << 10;

/// An open file. It implements futures-io's `AsyncRead`, `AsyncWrite` and `AsyncSeek`.
///
/// The file, and not a future, owns the job that is under way. So the bytes of a read that is
/// cancelled go to the next read, and the failure of a cancelled write goes to the next call.
///
/// Through the traits it may be split or shared: each call gets its own result and its own wake-up.
/// There a read leaves a pending write alone, since the other half may be waiting for it.
///
#[doc = example!(
    "let mut file = File::create(&path).await?;",
    "file.write_all(b\"entry\\n\").await?;",
    "file.sync_all().await?;",
)]
pub struct File {
    file: Arc<fs::File>,
    reading: Lane,
    /// Syncs run here too.
    writing: Lane,
    /// Read from the file, and not yet by the user.
    unread: VecDeque<u8>,
    /// The end of the file or the failure that a read met, and has not yet given to the user.
    read_stop: Option<io::Result<()>>,
    receipts: Receipts,
    /// `None` until both directions are in use at once.
    has_position: Option<bool>,
}

impl File {
    /// Opens a file for reading. Cancel-safe.
    ///
    #[doc = example!("let file = File::open(&path).await?;")]
    pub async fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        open(path.as_ref(), FOR_READING).await.map(Self::new)
    }

    /// Opens a file for writing, and creates or empties it. It may do so even if cancelled.
    ///
    #[doc = example!("let file = File::create(&path).await?;")]
    pub async fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        open(path.as_ref(), FOR_REPLACING).await.map(Self::new)
    }

    /// Takes over one of std's files, such as one that was opened with other options.
    ///
    #[doc = example!("let log = File::from_std(std::fs::File::options().append(true).open(&path)?);")]
    pub fn from_std(file: fs::File) -> Self {
        Self::new(Arc::new(file))
    }

    fn new(file: Arc<fs::File>) -> Self {
        Self {
            file,
            reading: Lane::default(),
            writing: Lane::default(),
            unread: VecDeque::new(),
            read_stop: None,
            receipts: Receipts::default(),
            has_position: None,
        }
    }

    /// Waits for the job that is under way, and gives the file at the position the user has reached.
    ///
    #[doc = example!("let file: std::fs::File = File::open(&path).await?.into_std().await?;")]
    pub async fn into_std(mut self) -> io::Result<fs::File> {
        self.flush().await?;
        poll_fn(|cx| self.poll_read_job(cx)).await;
        self.put_back_unread()?;
        Arc::try_unwrap(self.file).or_else(|shared| shared.try_clone())
    }

    /// Reads some bytes. Zero means the end of the file, or an empty `buf`. Cancel-safe.
    ///
    #[doc = example!("assert_eq!(File::open(&path).await?.read(&mut [0; 64]).await?, 5);")]
    pub async fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        self.settle_writes().await?;
        poll_fn(|cx| Pin::new(&mut *self).poll_read(cx, buf)).await
    }

    /// Fills `buf`, or fails with `UnexpectedEof`. Not cancel-safe.
    ///
    #[doc = example!("File::open(&path).await?.read_exact(&mut [0; 5]).await?;")]
    pub async fn read_exact(&mut self, mut buf: &mut [u8]) -> io::Result<()> {
        loop {
            let count = self.read(buf).await?;
            buf = &mut buf[count..];
            match (buf.is_empty(), count) {
                (true, _) => return Ok(()),
                (false, 0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                (false, _) => {}
            }
        }
    }

    /// Appends the rest of the file to `bytes`, and returns its length. Cancel-safe.
    ///
    #[doc = example!("assert_eq!(File::open(&path).await?.read_to_end(&mut Vec::new()).await?, 5);")]
    pub async fn read_to_end(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let start = bytes.len();
        self.settle_writes().await?;
        while poll_fn(|cx| budget::metered(cx, |cx| self.poll_fill(cx, CHUNK))).await? > 0 {
            self.unread.read_to_end(bytes)?;
        }
        Ok(bytes.len() - start)
    }

    /// Writes some of `buf`, and ends when the kernel has taken it.
    ///
    /// A write that is cancelled goes on. If the file's next call repeats it with the same bytes, it
    /// gives that result, and does not write them twice. After a flush, a sync, a seek or a read,
    /// the same bytes are a new write.
    ///
    #[doc = example!("assert_eq!(File::create(&path).await?.write(b\"!\").await?, 1);")]
    pub async fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        self.receipts.forget_set_aside();
        poll_fn(|cx| Pin::new(&mut *self).poll_write(cx, buf)).await
    }

    /// Writes all of `buf`. Not cancel-safe.
    ///
    #[doc = example!("File::create(&path).await?.write_all(b\"every byte of this\").await?;")]
    pub async fn write_all(&mut self, mut buf: &[u8]) -> io::Result<()> {
        loop {
            match self.write(buf).await? {
                count if count == buf.len() => return Ok(()),
                0 => return Err(io::ErrorKind::WriteZero.into()),
                count => buf = &buf[count..],
            }
        }
    }

    /// Waits for a call that was cancelled, and gives its failure. Cancel-safe.
    ///
    /// It does not wait for a read of a FIFO or a terminal, which may never end.
    ///
    #[doc = example!("File::create(&path).await?.flush().await?;")]
    pub async fn flush(&mut self) -> io::Result<()> {
        budget::take_turn().await;
        self.settle_writes().await?;
        if self.reading.is_busy() && self.has_position() {
            poll_fn(|cx| self.poll_read_job(cx)).await;
        }
        self.read_stop.take().unwrap_or(Ok(()))
    }

    /// Moves to another position, and returns it. Cancel-safe.
    ///
    #[doc = example!(
        "let mut file = File::open(&path).await?;",
        "assert_eq!(file.seek(std::io::SeekFrom::End(-1)).await?, 4);",
    )]
    pub async fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.settle_writes().await?;
        poll_fn(|cx| Pin::new(&mut *self).poll_seek(cx, to)).await
    }

    /// Waits until the contents and the metadata are on the disk. Cancel-safe.
    ///
    #[doc = example!("File::create(&path).await?.sync_all().await?;")]
    pub async fn sync_all(&mut self) -> io::Result<()> {
        self.sync(Durability::All).await
    }

    /// Waits until the contents are on the disk. Cancel-safe.
    ///
    #[doc = example!("File::create(&path).await?.sync_data().await?;")]
    pub async fn sync_data(&mut self) -> io::Result<()> {
        self.sync(Durability::Data).await
    }

    /// The file's length, times and permissions, by way of the blocking pool. Cancel-safe.
    ///
    #[doc = example!("assert_eq!(File::open(&path).await?.metadata().await?.len(), 5);")]
    pub async fn metadata(&self) -> io::Result<Metadata> {
        let file = Arc::clone(&self.file);
        spawn_blocking(move || file.metadata()).await?
    }

    async fn sync(&mut self, durability: Durability) -> io::Result<()> {
        self.flush().await?;
        self.writing.start(Job::Sync { file: Arc::clone(&self.file), durability })?;
        self.flush().await
    }

    /// A future that borrows the file shows that any write under way was cancelled.
    async fn settle_writes(&mut self) -> io::Result<()> {
        poll_fn(|cx| self.poll_write_job(cx)).await;
        self.receipts.settle_all()
    }

    /// The two directions of a terminal or a FIFO have no position in common.
    fn has_position(&mut self) -> bool {
        let mut file = &*self.file;
        *self.has_position.get_or_insert_with(|| {
            // Asking a regular file for its position would block until the job has ended.
            file.metadata().is_ok_and(|it| it.is_file())
                || !file.stream_position().is_err_and(|it| it.kind() == io::ErrorKind::NotSeekable)
        })
    }

    /// Waits for the read that is under way, and keeps its result for the reader.
    fn poll_read_job(&mut self, cx: &Context<'_>) -> Poll<()> {
        match ready!(self.reading.poll(cx)) {
            Some(Ok(Done::Read(bytes))) if !bytes.is_empty() => self.unread = bytes.into(),
            Some(stop) => self.read_stop = Some(stop.map(drop)),
            None => {}
        }
        Poll::Ready(())
    }

    /// Waits for the write or sync that is under way, and keeps its result for the writer.
    fn poll_write_job(&mut self, cx: &Context<'_>) -> Poll<()> {
        match ready!(self.writing.poll(cx)) {
            Some(Ok(Done::Written { mut bytes, count })) => {
                bytes.truncate(count);
                self.receipts.end(Ok(bytes));
            }
            Some(Err(error)) => self.receipts.end(Err(error)),
            Some(Ok(_)) | None => {}
        }
        Poll::Ready(())
    }

    /// [`poll_write_job`](Self::poll_write_job), for a call that wants the next turn.
    fn poll_behind_write(&mut self, cx: &Context<'_>) -> Poll<()> {
        let poll = self.poll_write_job(cx);
        self.writing.is_in_the_way = poll.is_pending();
        poll
    }

    /// Waits until no read can move the position.
    fn poll_behind_read(&mut self, cx: &Context<'_>) -> Poll<()> {
        self.reading.is_in_the_way = self.reading.is_busy() && self.has_position();
        if !self.reading.is_in_the_way {
            return Poll::Ready(());
        }
        ready!(self.poll_read_job(cx));
        // The reader gets a turn before its bytes are put back, or it might never get any.
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    /// Gives the count of unread bytes, after reading up to `most` if there are none.
    fn poll_fill(&mut self, cx: &Context<'_>, most: usize) -> Poll<io::Result<usize>> {
        while self.unread.is_empty() && most > 0 {
            if let Some(stop) = self.read_stop.take() {
                return Poll::Ready(stop.map(|()| 0));
            }
            if !self.reading.is_busy() {
                if self.writing.is_busy() && self.has_position() {
                    ready!(self.poll_behind_write(cx));
                }
                self.writing.is_in_the_way = false;
                ready!(self.reading.poll_gap(cx));
                let bytes = Vec::with_capacity(most.min(LARGEST_JOB));
                self.reading.start(Job::Read { file: Arc::clone(&self.file), bytes })?;
            }
            ready!(self.poll_read_job(cx));
        }
        Poll::Ready(Ok(self.unread.len()))
    }

    fn poll_put(&mut self, cx: &Context<'_>, buf: &[u8]) -> Poll<io::Result<usize>> {
        if let Some(count) = self.receipts.claim_set_aside(cx.waker(), buf)? {
            return Poll::Ready(Ok(count));
        }
        loop {
            if self.writing.is_busy() && !self.receipts.is_latest_from(cx.waker()) {
                ready!(self.poll_behind_write(cx));
            }
            ready!(self.poll_write_job(cx));
            if let Some(count) = self.receipts.claim(cx.waker(), buf)? {
                return Poll::Ready(Ok(count));
            }
            if buf.is_empty() {
                return Poll::Ready(Ok(0));
            }
            ready!(self.poll_behind_read(cx));
            ready!(self.writing.poll_gap(cx));
            match self.put_back_unread() {
                Err(error) if error.kind() == io::ErrorKind::NotSeekable => {}
                outcome => outcome?,
            }
            let bytes = buf[..buf.len().min(LARGEST_JOB)].to_vec();
            self.writing.start(Job::Write { file: Arc::clone(&self.file), bytes, start: 0 })?;
            self.receipts.begin(cx.waker());
        }
    }

    fn poll_settle(&mut self, cx: &Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.poll_behind_write(cx));
        Poll::Ready(self.receipts.settle(cx.waker()))
    }

    /// Moves the kernel's position back to the user's. Seeking does not wait for a disk.
    fn put_back_unread(&mut self) -> io::Result<()> {
        if self.read_stop.is_some() && self.has_position() {
            // It held only for the old position and contents.
            self.read_stop = None;
        }
        if !self.unread.is_empty() {
            self.file.seek_relative(-(self.unread.len() as i64))?;
            drop(mem::take(&mut self.unread));
        }
        Ok(())
    }
}

impl AsyncRead for File {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        ready!(budget::metered(cx, |cx| self.poll_fill(cx, buf.len())))?;
        Poll::Ready(self.unread.read(buf))
    }
}

impl AsyncWrite for File {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        budget::metered(cx, |cx| self.poll_put(cx, buf))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        budget::metered(cx, |cx| self.poll_settle(cx))
    }

    /// Only flushes: the file closes when it is dropped.
    fn poll_close(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(cx)
    }
}

impl AsyncSeek for File {
    fn poll_seek(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        to: SeekFrom,
    ) -> Poll<io::Result<u64>> {
        budget::metered(cx, |cx| {
            ready!(self.poll_settle(cx))?;
            ready!(self.poll_behind_read(cx));
            self.put_back_unread()?;
            Poll::Ready(self.file.seek(to))
        })
    }
}

impl From<fs::File> for File {
    fn from(file: fs::File) -> Self {
        Self::from_std(file)
    }
}

impl AsFd for File {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

impl AsRawFd for File {
    fn as_raw_fd(&self) -> RawFd {
        self.file.as_raw_fd()
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.fmt(f)
    }
}
