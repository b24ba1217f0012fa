//! A way past the library on a WebSocket: for ready frames going out, and through a [`Sieve`] for those coming in.
//!
//! Through the library, each of a packet's readers costs a queue, a task and three copies, and the socket keeps a buffer as
//! large as its largest packet. Here it costs one write.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, OnceLock, Weak};
use std::task::{Context, Poll, Waker, ready};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::sieve::{Sieve, Taker};
use crate::link::Link;

/// A connection as the library sees it.
pub struct Road<S = Link>(Arc<Mutex<Junction<S>>>);

/// The other way into a [`Road`]. It does not keep the connection open.
pub struct Shortcut<S = Link>(Weak<Mutex<Junction<S>>>);

/// In each request's extensions. It is filled if that request makes its connection a WebSocket.
pub type Upgraded = Arc<OnceLock<Shortcut>>;

struct Junction<S> {
    stream: S,
    /// The library has bytes left to write. It always offers all its frames at once, so otherwise it is between two.
    library_waits: bool,
    /// What is left of a frame from the shortcut.
    unsent: Bytes,
    /// Only a WebSocket has one.
    sieve: Option<Sieve>,
}

impl<S: AsyncWrite + Unpin> Junction<S> {
    fn send_the_rest(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(&mut self.stream).poll_write(context, &self.unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => self.unsent.advance(written),
            }
        }
        // An empty end would keep the whole frame's memory.
        self.unsent = Bytes::new();
        Poll::Ready(Ok(()))
    }
}

impl<S> Road<S> {
    pub fn new(stream: S) -> Self {
        Self(Arc::new(Mutex::new(Junction {
            stream,
            library_waits: false,
            unsent: Bytes::new(),
            sieve: None,
        })))
    }

    pub fn shortcut(&self) -> Shortcut<S> {
        Shortcut(Arc::downgrade(&self.0))
    }
}

impl<S> Clone for Shortcut<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: AsyncWrite + Unpin> Shortcut<S> {
    /// From now on the connection carries frames.
    pub fn upgrade(&self) {
        if let Some(junction) = self.0.upgrade() {
            junction.lock().sieve = Some(Sieve::default());
        }
    }

    /// Shows `taker` the messages that arrive, before the library.
    pub fn sift(&self, taker: Taker) {
        if let Some(junction) = self.0.upgrade()
            && let Some(sieve) = &mut junction.lock().sieve
        {
            sieve.taker = Some(taker);
        }
    }

    /// Takes the frame, unless earlier bytes still wait. What does not fit goes first at the next call or write.
    pub fn offer(&self, frame: &Bytes) -> bool {
        let Some(junction) = self.0.upgrade() else { return false };
        let (mut junction, mut nobody) = (junction.lock(), Context::from_waker(Waker::noop()));
        let is_free =
            !junction.library_waits && matches!(junction.send_the_rest(&mut nobody), Poll::Ready(Ok(())));
        if is_free {
            junction.unsent = frame.clone();
            // The library's reader finds any error too, and ends the session.
            _ = junction.send_the_rest(&mut nobody);
        }
        is_free
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Road<S> {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let (Junction { stream, sieve, .. }, before) = (&mut *self.0.lock(), buffer.filled().len());
        loop {
            ready!(Pin::new(&mut *stream).poll_read(context, buffer))?;
            if !sieve.as_mut().is_some_and(|sieve| sieve.takes(&buffer.filled()[before..])) {
                return Poll::Ready(Ok(()));
            }
            buffer.set_filled(before);
        }
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Road<S> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let mut junction = self.0.lock();
        junction.library_waits = true;
        ready!(junction.send_the_rest(context))?;
        let written = ready!(Pin::new(&mut junction.stream).poll_write(context, bytes))?;
        junction.library_waits = written < bytes.len();
        Poll::Ready(Ok(written))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0.lock().stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0.lock().stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};

    use super::*;

    #[test]
    fn frames_stay_whole_however_slowly_the_client_reads() {
        let mut random = fastrand::Rng::with_seed(9);
        let (near, mut far) = duplex(16);
        let (mut road, mut queued, mut arrived, mut promised) = (Road::new(near), vec![], vec![], 0);
        for _ in 0..5000 {
            match random.u8(..4) {
                0 => _ = road.shortcut().offer(&Bytes::from_static(b"<a sync that does not fit>")),
                1 if queued.is_empty() => (queued, promised) = (b"(ping)(event)".to_vec(), promised + 1),
                2 if !queued.is_empty() => {
                    let written = road.write(&queued).now_or_never().map_or(0, Result::unwrap);
                    queued.drain(..written);
                }
                _ => _ = (&mut far).take(random.u64(..12)).read_buf(&mut arrived).now_or_never(),
            }
        }
        let arrived = String::from_utf8(arrived).unwrap();
        let frames = Vec::from_iter(arrived.split_inclusive(['>', ')']));
        let count = |frame| frames.iter().filter(|&&one| one == frame).count();
        let [syncs, pings, events] = ["<a sync that does not fit>", "(ping)", "(event)"].map(count);
        assert!(syncs + pings + events + 1 >= frames.len(), "only the last may be cut short");
        assert!(syncs > 50 && events > 50 && events + 2 >= promised, "{syncs} {events} {promised}");
    }
}
