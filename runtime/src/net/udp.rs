//! UDP sockets.

use std::io;
use std::net::{self, SocketAddr};

use rustix::net::SocketType;

use super::{AsyncFd, Interest, ToSocketAddrs, address, lookup_host, socket};

/// Set-up for [`example!`]: a `socket` and a `peer`, connected to each other.
macro_rules! udp_pair {
    () => {
        "let socket = UdpSocket::bind(\"127.0.0.1:0\").await?; \
         let peer = UdpSocket::bind(\"127.0.0.1:0\").await?; \
         socket.connect(peer.local_addr()?).await?; peer.connect(socket.local_addr()?).await?;"
    };
}

/// A UDP socket. Every method takes `&self`, so tasks can share one in an `Arc`.
///
#[doc = example!(
    "",
    "let socket = UdpSocket::bind(\"127.0.0.1:0\").await?;",
    "socket.send_to(b\"to myself\", socket.local_addr()?).await?;",
    "assert_eq!(socket.recv(&mut [0; 64]).await?, 9);",
)]
#[derive(Debug)]
pub struct UdpSocket(AsyncFd<net::UdpSocket>);

impl UdpSocket {
    /// Binds to the first of the addresses that works. Cancel-safe.
    ///
    #[doc = example!("", "let socket = UdpSocket::bind(\"127.0.0.1:0\").await?;")]
    pub async fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        address::try_each(address, |address| async move {
            let unbound = socket::open(socket::family_of(address), SocketType::DGRAM)?;
            rustix::net::bind(&unbound, &address)?;
            socket::register(unbound).map(Self)
        })
        .await
    }

    /// Fixes the peer that [`send`](Self::send) reaches, and the only one heard. Cancel-safe.
    ///
    #[doc = example!(udp_pair!(), "socket.connect(peer.local_addr()?).await?;")]
    pub async fn connect(&self, address: impl ToSocketAddrs) -> io::Result<()> {
        address::try_each(address, |address| async move { self.0.get_ref().connect(address) }).await
    }

    /// Sends one datagram to the connected peer. Cancel-safe.
    ///
    #[doc = example!(udp_pair!(), "assert_eq!(socket.send(b\"ping\").await?, 4);")]
    pub async fn send(&self, buf: &[u8]) -> io::Result<usize> {
        self.0.async_io(Interest::WRITABLE, |socket| socket.send(buf)).await
    }

    /// Sends one datagram to the first address that `target` resolves to. Cancel-safe.
    ///
    #[doc = example!(udp_pair!(), "socket.send_to(b\"ping\", peer.local_addr()?).await?;")]
    pub async fn send_to(&self, buf: &[u8], target: impl ToSocketAddrs) -> io::Result<usize> {
        let target = lookup_host(target).await?.next().ok_or_else(address::no_address_error)?;
        self.0.async_io(Interest::WRITABLE, |socket| socket.send_to(buf, target)).await
    }

    /// Receives one datagram. What does not fit in `buf` is lost. Cancel-safe.
    ///
    #[doc = example!(
        udp_pair!(),
        "peer.send(b\"ping\").await?;",
        "assert_eq!(socket.recv(&mut [0; 64]).await?, 4);",
    )]
    pub async fn recv(&self, buf: &mut [u8]) -> io::Result<usize> {
        self.0.async_io(Interest::READABLE, |socket| socket.recv(buf)).await
    }

    /// Receives one datagram, and tells who sent it. Cancel-safe.
    ///
    #[doc = example!(
        udp_pair!(),
        "peer.send(b\"ping\").await?;",
        "assert_eq!(socket.recv_from(&mut [0; 64]).await?, (4, peer.local_addr()?));",
    )]
    pub async fn recv_from(&self, buf: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        self.0.async_io(Interest::READABLE, |socket| socket.recv_from(buf)).await
    }

    /// The address that it is bound to.
    ///
    #[doc = example!(udp_pair!(), "assert!(socket.local_addr()?.ip().is_loopback());")]
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.get_ref().local_addr()
    }

    /// The address that it is connected to.
    ///
    #[doc = example!(udp_pair!(), "assert_eq!(socket.peer_addr()?, peer.local_addr()?);")]
    pub fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.0.get_ref().peer_addr()
    }
}

impl_socket!(UdpSocket, net::UdpSocket, udp_pair!());
