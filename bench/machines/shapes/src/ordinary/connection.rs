//! Methods on a connection that is generic over its transport.

use std::future::poll_fn;
use std::hint::black_box;
use std::io::{self, ErrorKind};

use super::unsugar;
use crate::support::{Socket, Transport, later, text};

type Client = Connection<Socket>;

subjects! {
    question_mark(client: Client = Client::default()) => client.fill();
    delegate(client: Client = Client::default()) => client.ping();
    string_argument(client: Client = Client::default()) => client.subscribe(text());
    vec_argument(client: Client = Client::default()) => client.send(vec![1, 2, 3]);
    map_err(client: Client = Client::default()) => client.acknowledge(9);
    match_on_await(client: Client = Client::default()) => client.next_byte();
    poll_closure(client: Client = Client::default()) => client.flush();
    while_loop(client: Client = Client::default()) => client.write_all(b"twelve bytes");
    self_by_value(_unused: () = ()) => black_box(Client::default()).close();
    round_trip(client: Client = Client::default()) => client.ask(b"GET");
    trait_method(client: Client = Client::default()) => client.pull();
    dispatch(client: Client = Client::default()) => black_box(Order::Subscribe(text())).apply(client);
    protocol_parser(client: Client = Client::default()) => client.read_frame();
    connection_handler(_unused: () = ()) => black_box(Client::default()).serve(2);
}

#[derive(Default)]
struct Connection<T> {
    transport: T,
    buffer: [u8; 16],
    topic: String,
    sent: usize,
}

#[derive(Debug, PartialEq)]
enum Frame {
    Ping,
    Number(u16),
    Data { length: u8, checksum: u8 },
}

#[unsugar]
impl<T: Transport> Connection<T> {
    async fn fill(&mut self) -> io::Result<&[u8]> {
        let count = self.transport.read(&mut self.buffer).await?;
        Ok(&self.buffer[..count])
    }

    async fn command(&mut self, verb: &[u8]) -> io::Result<()> {
        self.sent += self.transport.write(verb).await?;
        Ok(())
    }

    async fn ping(&mut self) -> io::Result<()> {
        self.command(b"PING").await
    }

    async fn subscribe(&mut self, topic: String) -> io::Result<()> {
        self.transport.write(topic.as_bytes()).await?;
        self.topic = topic;
        Ok(())
    }

    async fn send(&mut self, payload: Vec<u8>) -> io::Result<bool> {
        let count = self.transport.write(&payload).await?;
        Ok(count == payload.len())
    }

    async fn acknowledge(&mut self, id: u32) -> Result<usize, (u32, ErrorKind)> {
        self.transport.write(&id.to_be_bytes()).await.map_err(|error| (id, error.kind()))
    }

    async fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let mut byte = [0];
        match self.transport.read(&mut byte).await {
            Ok(0) => Ok(None),
            Ok(_) => Ok(Some(byte[0])),
            Err(error) => Err(error),
        }
    }

    async fn flush(&mut self) -> io::Result<usize> {
        poll_fn(|cx| self.transport.poll_write(cx, &self.buffer)).await
    }

    async fn write_all(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.transport.write(bytes).await? {
                0 => return Err(ErrorKind::WriteZero.into()),
                count => bytes = &bytes[count..],
            }
        }
        Ok(())
    }

    async fn close(mut self) -> usize {
        let farewell = self.transport.write(b"QUIT").await;
        self.sent + farewell.unwrap_or(0)
    }

    async fn ask(&mut self, question: &[u8]) -> io::Result<u8> {
        self.transport.write(question).await?;
        let mut answer = [0; 8];
        let count = self.transport.read(&mut answer).await?;
        Ok(answer[..count].iter().fold(0, |sum, byte| sum ^ byte))
    }

    async fn read_u8(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        if self.transport.read(&mut byte).await? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(byte[0])
    }

    async fn read_frame(&mut self) -> io::Result<Frame> {
        match self.read_u8().await? {
            0 => Ok(Frame::Ping),
            1 => {
                let bytes = [self.read_u8().await?, self.read_u8().await?];
                Ok(Frame::Number(u16::from_be_bytes(bytes)))
            }
            2 => {
                let length = self.read_u8().await?;
                let mut checksum = 0_u8;
                for _ in 0..length {
                    checksum = checksum.wrapping_add(self.read_u8().await?);
                }
                Ok(Frame::Data { length, checksum })
            }
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }

    async fn serve(mut self, limit: usize) -> io::Result<usize> {
        let mut request = [0; 64];
        self.transport.write(b"HELO").await?;
        for served in 0..limit {
            let count = self.transport.read(&mut request).await?;
            if count == 0 {
                return Ok(served);
            }
            let reply = if request[0] == 0 { text() } else { later(text()).await };
            self.sent += self.transport.write(reply.as_bytes()).await?;
        }
        self.transport.write(b"BYE").await?;
        Ok(limit)
    }
}

#[expect(dead_code, reason = "only one arm runs, but all take room")]
enum Order {
    Ping,
    Subscribe(String),
    Send(Vec<u8>),
}

#[unsugar]
impl Order {
    async fn apply<T: Transport>(self, connection: &mut Connection<T>) -> io::Result<()> {
        match self {
            Self::Ping => connection.ping().await,
            Self::Subscribe(topic) => connection.subscribe(topic).await,
            Self::Send(payload) => connection.send(payload).await.map(drop),
        }
    }
}

trait Source {
    async fn pull(&mut self) -> Option<u8>;
}

#[unsugar]
impl<T: Transport> Source for Connection<T> {
    async fn pull(&mut self) -> Option<u8> {
        let count = self.transport.read(&mut self.buffer).await.ok()?;
        (count > 0).then(|| self.buffer[count - 1])
    }
}
