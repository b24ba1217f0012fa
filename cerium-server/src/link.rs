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
            Ok((stream, _)) => drop(tokio::spawn(serve(Link::new(stream)))),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// A counted connection that fails when its client sends too much, or stops reading.
pub struct Link {
    stream: TcpStream,
    place: Place,
    bytes: Budget,
    /// Whether nothing has been written since the last read.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    unanswered: bool,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Link {
    fn new(stream: TcpStream) -> Self {
        metrics::CONNECTIONS.add(1);
        // It fails only on a connection that is gone, which the first read will find.
        _ = stream.set_nodelay(true);
        Self { stream, place: Place::here(), bytes: limits::BYTES, unanswered: false, stalled: None }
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

impl Drop for Link {
    fn drop(&mut self) {
        metrics::CONNECTIONS.add(-1);
    }
}

impl AsyncRead for Link {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        // After bytes that got no answer, such as a ping's echo, Linux acknowledges the next in a packet of its own.
        #[cfg(target_os = "linux")]
        if self.unanswered {
            ready!(self.stream()?.poll_read_ready(context))?;
            _ = self.stream.set_quickack(false);
        }
        let before = buffer.filled().len();
        ready!(self.stream()?.poll_read(context, buffer))?;
        self.unanswered = true;
        if self.bytes.spend(clock::seconds(), (buffer.filled().len() - before) as f64) {
            return Poll::Ready(Ok(()));
        }
        buffer.set_filled(before);
        metrics::TOO_FAST.add(1);
        Poll::Ready(Err(io::Error::other("the client sends too much")))
    }
}

impl AsyncWrite for Link {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = self.stream()?.poll_write(context, bytes) {
            (self.unanswered, self.stalled) = (false, None);
            return Poll::Ready(written);
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(limits::STALL))).as_mut().poll(context));
        metrics::TOO_SLOW.add(1);
        // Socket.IO's writer shrugs off errors, so let its reader find the end. What waits is dropped, not sent.
        _ = self.stream.set_zero_linger();
        _ = SockRef::from(&self.stream).shutdown(std::net::Shutdown::Both);
        Poll::Ready(Err(io::Error::other("the client does not read")))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
