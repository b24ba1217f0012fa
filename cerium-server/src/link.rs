//! Accepts connections, and holds each to the limits that need no knowledge of its protocol.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use cerium_net::Budget;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Sleep, sleep};

use crate::threads::Place;
use crate::{clock, limits, metrics};

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // A restart need not wait for old connections. On Windows the option would let others take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(limits::SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Starts a task for each connection, while the process has fewer than `most`.
pub async fn accept<F>(listener: TcpListener, most: u32, serve: impl Fn(Link) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    loop {
        match listener.accept().await {
            Ok(_) if metrics::CONNECTIONS.get() >= most.into() => metrics::OVER_CAPACITY.add(1),
            Ok((stream, _)) => drop(tokio::spawn(serve(Link::new(stream, Meter::new())))),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// Counts a connection while it lives, and what its client sends.
pub struct Meter(Budget);

impl Meter {
    fn new() -> Self {
        metrics::CONNECTIONS.add(1);
        Self(limits::BYTES)
    }

    pub fn take(&mut self, now: f64, bytes: usize) -> io::Result<()> {
        if self.0.spend(now, bytes as f64) {
            return Ok(());
        }
        metrics::TOO_FAST.add(1);
        Err(io::Error::other("the client sends too much"))
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        metrics::CONNECTIONS.add(-1);
    }
}

/// Ends the connection of a client that has stopped reading. What waits is dropped, not sent.
pub fn cut_off(socket: SockRef) -> io::Error {
    metrics::TOO_SLOW.add(1);
    _ = socket.set_linger(Some(Duration::ZERO));
    // Socket.IO's writer shrugs off errors, so let its reader find the end.
    _ = socket.shutdown(std::net::Shutdown::Both);
    io::Error::other("the client does not read")
}

/// A counted connection that fails when its client sends too much, or stops reading.
pub struct Link {
    stream: TcpStream,
    place: Place,
    meter: Meter,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Link {
    fn new(stream: TcpStream, meter: Meter) -> Self {
        // It fails only on a connection that is gone, which the first read will find.
        _ = stream.set_nodelay(true);
        Self { stream, place: Place::here(), meter, stalled: None }
    }

    pub fn from_parts(stream: std::net::TcpStream, meter: Meter) -> io::Result<Self> {
        Ok(Self::new(TcpStream::from_std(stream)?, meter))
    }

    pub fn into_parts(self) -> io::Result<(std::net::TcpStream, Meter)> {
        Ok((self.stream.into_std()?, self.meter))
    }

    /// The stream follows a task that has taken it to another thread, or the old one would still wake for it.
    fn stream(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        if !self.place.is_here() {
            self.stream = TcpStream::from_std(SockRef::from(&self.stream).try_clone()?.into())?;
            self.place = Place::here();
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl AsyncRead for Link {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(self.stream()?.poll_read(context, buffer))?;
        let count = buffer.filled().len() - before;
        Poll::Ready(self.meter.take(clock::seconds(), count).inspect_err(|_| buffer.set_filled(before)))
    }
}

impl AsyncWrite for Link {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = self.stream()?.poll_write(context, bytes) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(limits::STALL))).as_mut().poll(context));
        Poll::Ready(Err(cut_off(SockRef::from(&self.stream))))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
