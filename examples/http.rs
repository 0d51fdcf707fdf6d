//! A small HTTP/1.1 server: `GET` and `HEAD`, one request for each connection.
//!
//! Start it with `cargo run --example http [ADDRESS]`, and try `curl http://127.0.0.1:8000/states`.

use std::time::Duration;
use std::{env, io, str};

use unsugar::{Inspect, unsugar};
use unsugar_runtime::net::{TcpListener, TcpStream};
use unsugar_runtime::time::{sleep, timeout};
use unsugar_runtime::{Runtime, spawn};

/// For the request line and the headers together.
const LONGEST_HEAD: usize = 8192;
/// For the request, and again for the response. It is long enough to type a request into `nc`.
const PATIENCE: Duration = Duration::from_secs(30);

struct Response {
    status: &'static str,
    body: String,
    sends_body: bool,
}

impl Response {
    fn ok(body: String) -> Self {
        Self { status: "200 OK", body, sends_body: true }
    }

    fn error(status: &'static str) -> Self {
        Self { status, body: format!("{status}\n"), sends_body: true }
    }

    fn to_text(&self) -> String {
        format!(
            "HTTP/1.1 {}\r\nAllow: GET, HEAD\r\nConnection: close\r\n\
             Content-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\r\n{}",
            self.status,
            self.body.len(),
            if self.sends_body { &self.body } else { "" },
        )
    }
}

#[unsugar]
async fn route(path: &str) -> Response {
    match path {
        "/" => Response::ok("Hello from a state machine. Try /states and /slow.\n".to_owned()),
        "/states" => Response::ok(states_of_route()),
        "/slow" => {
            sleep(Duration::from_secs(1)).await;
            Response::ok("Others were served in the meantime.\n".to_owned())
        }
        _ => Response::error("404 Not Found"),
    }
}

fn states_of_route() -> String {
    route("/").states().iter().map(|state| format!("{state}\n")).collect()
}

#[unsugar]
async fn respond(head: &[u8]) -> Response {
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let words: Vec<_> = str::from_utf8(line).unwrap_or_default().split_whitespace().collect();
    let [method, target, "HTTP/1.0" | "HTTP/1.1"] = words[..] else {
        return Response::error("400 Bad Request");
    };
    let path = target.split_once('?').map_or(target, |(path, _query)| path);
    match method {
        "GET" | "HEAD" => {
            let response = route(path).await;
            Response { sends_body: method == "GET", ..response }
        }
        _ => Response::error("405 Method Not Allowed"),
    }
}

/// `nc` ends its lines with a bare `\n`.
fn has_blank_line(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| pair == b"\n\n") || bytes.windows(3).any(|three| three == b"\n\r\n")
}

struct Connection {
    stream: TcpStream,
    buffer: [u8; LONGEST_HEAD],
}

#[unsugar]
impl Connection {
    async fn read_and_respond(&mut self) -> io::Result<Response> {
        let mut length = 0;
        while !has_blank_line(&self.buffer[..length]) {
            if length == LONGEST_HEAD {
                return Ok(Response::error("431 Request Header Fields Too Large"));
            }
            match self.stream.read(&mut self.buffer[length..]).await? {
                0 => return Ok(Response::error("400 Bad Request")),
                count => length += count,
            }
        }
        Ok(respond(&self.buffer[..length]).await)
    }

    async fn send_and_close(&mut self, response: Response) -> io::Result<()> {
        self.stream.write_all(response.to_text().as_bytes()).await?;
        self.stream.shutdown().await?;
        // Closing with input unread would reset the connection, and could lose the response.
        while self.stream.read(&mut self.buffer).await? > 0 {}
        Ok(())
    }

    async fn exchange(&mut self, patience: Duration) -> io::Result<()> {
        let response = match timeout(patience, self.read_and_respond()).await {
            Ok(response) => response?,
            Err(_) => Response::error("408 Request Timeout"),
        };
        timeout(patience, self.send_and_close(response)).await?
    }
}

#[unsugar]
async fn attend(stream: TcpStream, patience: Duration) {
    let mut connection = Connection { stream, buffer: [0; LONGEST_HEAD] };
    if let Err(error) = connection.exchange(patience).await {
        eprintln!("dropped a client: {error}");
    }
}

#[unsugar]
async fn serve(listener: TcpListener, patience: Duration) -> ! {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(spawn(attend(stream, patience))),
            Err(error) => {
                // Out of descriptors, most likely. Trying again at once would spin.
                eprintln!("cannot accept: {error}");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn main() -> io::Result<()> {
    let address = env::args().nth(1).unwrap_or_else(|| "127.0.0.1:8000".to_owned());
    let runtime = Runtime::new()?;
    let listener = runtime.block_on(TcpListener::bind(address))?;
    println!("listening on http://{}", listener.local_addr()?);
    runtime.block_on(serve(listener, PATIENCE))
}

#[cfg(test)]
mod tests {
    use unsugar_examples::TestServer;

    use super::*;

    fn server() -> TestServer {
        TestServer::start(|listener| serve(listener, PATIENCE)).unwrap()
    }

    #[test]
    fn each_kind_of_request_gets_its_status() -> io::Result<()> {
        let server = server();
        let too_long =
            [b"GET / HTTP/1.1\r\nCookie: ".as_slice(), &[b'a'; 4 * LONGEST_HEAD]].concat();
        let requests: [(&[u8], &str); 9] = [
            (b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "200"),
            (b"GET /?typed=in-nc HTTP/1.0\n\n", "200"),
            (b"GET /missing HTTP/1.1\r\n\r\n", "404"),
            (b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi", "405"),
            (b"GET /\r\n\r\n", "400"),
            (b"GET /\xff HTTP/1.1\r\n\r\n", "400"),
            (b"GET / HTTP/1.1\r\nHost: cut short", "400"),
            (b"", "400"),
            (&too_long, "431"),
        ];
        for (request, status) in requests {
            let response = server.exchange(request)?;
            assert_eq!(response.split(' ').nth(1), Some(status), "{}", request.escape_ascii());
        }
        Ok(())
    }

    #[test]
    fn head_is_get_without_the_body() -> io::Result<()> {
        let server = server();
        let head = server.exchange(b"HEAD /states HTTP/1.1\r\n\r\n")?;
        let get = server.exchange(b"GET /states HTTP/1.1\r\n\r\n")?;
        let body = get.strip_prefix(&head).expect("both have the same headers");
        assert!(head.ends_with(&format!("Content-Length: {}\r\n\r\n", body.len())), "{head}");
        assert!(body.contains("route State1"), "{body}");
        Ok(())
    }

    #[test]
    fn a_silent_client_holds_up_no_other() -> io::Result<()> {
        let server = server();
        let _silent = server.connect()?;
        assert!(server.exchange(b"GET / HTTP/1.1\r\n\r\n")?.starts_with("HTTP/1.1 200"));
        Ok(())
    }

    #[test]
    fn a_silent_client_is_told_so() -> io::Result<()> {
        let server = TestServer::start(|listener| serve(listener, Duration::from_millis(100)))?;
        assert!(io::read_to_string(server.connect()?)?.starts_with("HTTP/1.1 408"));
        Ok(())
    }
}
