//! Serves HTTP through the three layers with hyper, on loopback, and makes a few requests to itself.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::AUTHORIZATION;
use hyper::server::conn::http1;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Sleep, sleep};
use tower::retry::Policy;
use tower::timeout::error::Elapsed;
use tower::{BoxError, ServiceBuilder};
use unsugar_tower::{Authorise, Retry, Timeout};

const TOKEN: &str = "open-sesame";
const LAST_ATTEMPT: Attempt = Attempt(3);

/// Rides on the request, so that the handler can see it.
#[derive(Clone, Copy, PartialEq)]
struct Attempt(u32);

fn attempt(request: &Request<()>) -> Attempt {
    request.extensions().get().copied().unwrap_or(Attempt(1))
}

#[derive(Clone)]
struct RetryErrors;

impl<T, E> Policy<Request<()>, T, E> for RetryErrors {
    type Future = Sleep;

    fn retry(&mut self, request: &mut Request<()>, result: &mut Result<T, E>) -> Option<Sleep> {
        let failed = attempt(request);
        if result.is_ok() || failed == LAST_ATTEMPT {
            return None;
        }
        request.extensions_mut().insert(Attempt(failed.0 + 1));
        Some(sleep(Duration::from_millis(5) * failed.0))
    }

    fn clone_request(&mut self, request: &Request<()>) -> Option<Request<()>> {
        Some(request.clone())
    }
}

fn respond(status: StatusCode, text: impl ToString) -> Response<String> {
    let mut response = Response::new(text.to_string());
    *response.status_mut() = status;
    response
}

async fn check_token(request: Request<()>) -> Result<Request<()>, Response<String>> {
    // A real check would ask a database here.
    tokio::task::yield_now().await;
    match request.headers().get(AUTHORIZATION) {
        Some(value) if *value == format!("Bearer {TOKEN}") => Ok(request),
        _ => Err(respond(StatusCode::UNAUTHORIZED, "unknown token")),
    }
}

async fn application(request: Request<()>) -> Result<Response<String>, BoxError> {
    match (request.uri().path(), attempt(&request)) {
        ("/stuck", _) | ("/flaky", Attempt(1)) => std::future::pending().await,
        ("/broken", _) | ("/flaky", Attempt(2)) => Err("the database is down".into()),
        (_, Attempt(n)) => Ok(respond(StatusCode::OK, format!("hello on attempt {n}"))),
    }
}

fn explain(result: Result<Response<String>, BoxError>) -> Result<Response<String>, BoxError> {
    Ok(result.unwrap_or_else(|error| match error.is::<Elapsed>() {
        true => respond(StatusCode::GATEWAY_TIMEOUT, error),
        false => respond(StatusCode::BAD_GATEWAY, error),
    }))
}

/// Starts a server that lasts as long as the runtime. Each attempt at a request may take `limit`.
async fn start<A, F>(application: A, limit: Duration) -> io::Result<SocketAddr>
where
    A: Fn(Request<()>) -> F + Clone + Send + 'static,
    F: Future<Output = Result<Response<String>, BoxError>> + Send + 'static,
{
    let service = ServiceBuilder::new()
        .map_request(|request: Request<Incoming>| request.map(drop))
        .map_result(explain)
        .layer_fn(|inner| Authorise::new(inner, check_token))
        .layer_fn(|inner| Retry::new(RetryErrors, inner))
        .layer_fn(|inner| Timeout::new(inner, limit))
        .service_fn(application);

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let service = TowerToHyperService::new(service.clone());
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    });
    Ok(address)
}

async fn send(server: SocketAddr, path: &str, token: &str) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect(server).await?;
    let headers = format!("host: {server}\r\nauthorization: Bearer {token}\r\nconnection: close");
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).await?;
    Ok(stream)
}

/// The response's status line and body.
async fn get(server: SocketAddr, path: &str, token: &str) -> io::Result<String> {
    let mut response = String::new();
    send(server, path, token).await?.read_to_string(&mut response).await?;
    let (status, body) = response.lines().next().zip(response.lines().last()).unwrap_or_default();
    Ok(format!("{status}: {body}"))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let server = start(application, Duration::from_millis(50)).await?;
    for (path, token) in
        [("/", TOKEN), ("/", "guess"), ("/flaky", TOKEN), ("/broken", TOKEN), ("/stuck", TOKEN)]
    {
        println!("{path:8} {token:12} {}", get(server, path, token).await?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tokio::sync::{mpsc, oneshot};
    use tokio::time::timeout;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    /// The handler is either ready at once or never, so a slow machine changes no answer.
    async fn answer(path: &str, token: &str) -> String {
        let server = start(application, Duration::from_millis(5)).await.unwrap();
        timeout(PATIENCE, get(server, path, token)).await.unwrap().unwrap()
    }

    #[tokio::test]
    async fn only_the_right_token_is_served() {
        assert_eq!(answer("/", TOKEN).await, "HTTP/1.1 200 OK: hello on attempt 1");
        assert_eq!(answer("/", "guess").await, "HTTP/1.1 401 Unauthorized: unknown token");
    }

    #[tokio::test]
    async fn a_timeout_and_an_error_are_retried() {
        assert_eq!(answer("/flaky", TOKEN).await, "HTTP/1.1 200 OK: hello on attempt 3");
    }

    #[tokio::test]
    async fn the_last_failure_reaches_the_client() {
        let (broken, stuck) = (answer("/broken", TOKEN).await, answer("/stuck", TOKEN).await);
        assert_eq!(broken, "HTTP/1.1 502 Bad Gateway: the database is down");
        assert_eq!(stuck, "HTTP/1.1 504 Gateway Timeout: request timed out");
    }

    #[tokio::test]
    async fn a_client_that_hangs_up_cancels_the_handler() {
        let (report, mut started) = mpsc::unbounded_channel();
        let never_answers = move |_| {
            let (held, released) = oneshot::channel::<()>();
            report.send(released).unwrap();
            async move {
                let _held = held;
                std::future::pending().await
            }
        };
        let server = start(never_answers, Duration::MAX).await.unwrap();
        let client = send(server, "/", TOKEN).await.unwrap();
        let mut released = timeout(PATIENCE, started.recv()).await.unwrap().unwrap();
        assert_eq!(released.try_recv(), Err(oneshot::error::TryRecvError::Empty));

        drop(client);
        timeout(PATIENCE, released).await.expect("the handler still runs").unwrap_err();
    }
}
