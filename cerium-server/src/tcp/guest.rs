//! A client that has logged in. It gets only pings and the answers to its own requests, and is not read while many
//! of those wait. So there is no queue. Times are [`clock::seconds`].

use std::io::{self, ErrorKind, Read, Write};

use cerium_net::rooms::messages::{Ping, kind};
use cerium_net::rooms::{Request, write_frame};
use mio::event::Event;
use mio::net::TcpStream;
use socket2::SockRef;
use tokio::sync::oneshot;

use super::talk::{End, Talk};
use super::user::{User, list_others};
use crate::link::{self, Link, Meter};
use crate::lobby::{Denied, Eviction, Seat};
use crate::{clock, limits};

const PING_EVERY: f64 = 1.0;
/// One known client cannot split frames, so nothing follows the welcome for this long.
const HUSH: f64 = 0.2;

pub struct Guest {
    pub stream: TcpStream,
    meter: Meter,
    talk: Talk,
    seat: Seat<User>,
    evicted: oneshot::Receiver<Eviction>,
    /// The socket may hold bytes that no further event will tell of.
    unread: bool,
    /// The client has closed its side, so a short read does not mean that all is read.
    closed: bool,
    /// Nothing has been written since the last read.
    unanswered: bool,
    hush_ends: f64,
    next_ping: f64,
    /// Since when the client has taken none of the bytes that wait.
    stalled: Option<f64>,
}

impl Guest {
    /// Sends what `talk` holds, which is the welcome.
    pub fn new(
        link: Link,
        talk: Talk,
        seat: Seat<User>,
        evicted: oneshot::Receiver<Eviction>,
    ) -> io::Result<Self> {
        let ((stream, meter), now) = (link.into_parts()?, clock::seconds());
        let mut guest = Self {
            stream: TcpStream::from_std(stream),
            meter,
            talk,
            seat,
            evicted,
            unread: true,
            closed: false,
            unanswered: false,
            hush_ends: now + HUSH,
            next_ping: now + PING_EVERY,
            stalled: None,
        };
        guest.write(now)?;
        Ok(guest)
    }

    /// Gives up the seat, and keeps what a goodbye needs.
    pub fn leave(self) -> io::Result<(Link, Talk)> {
        Ok((Link::from_parts(self.stream.into(), self.meter)?, self.talk))
    }

    pub fn notice(&mut self, event: &Event) {
        self.closed |= event.is_read_closed() || event.is_error();
        self.unread |= event.is_readable() || self.closed;
    }

    fn is_backed_up(&self) -> bool {
        self.talk.out.len() > limits::MESSAGE
    }

    /// Answers all that has arrived, but sends nothing. `bytes` is room to read into.
    pub fn listen(&mut self, now: f64, bytes: &mut [u8]) -> Result<(), End> {
        while !self.is_backed_up() {
            let Some(request) = self.talk.next_request(now)? else {
                if !self.unread {
                    break;
                }
                self.read(now, bytes)?;
                continue;
            };
            self.seat.with(|user| user.hear(request.as_ref().ok(), now));
            match request {
                Ok(Request::Report(_)) => list_others(&self.seat, now, &mut self.talk.out),
                Ok(Request::Echo(_)) => {}
                Ok(Request::LogIn(_)) => self.talk.deny(&Denied::AlreadyIn),
                Err(refusal) => self.talk.refuse(&refusal),
            }
        }
        Ok(())
    }

    /// Sends the answers. A ping that is due within `ride` seconds shares their write.
    pub fn speak(&mut self, now: f64, ride: f64, bytes: &mut [u8]) -> Result<(), End> {
        if now >= self.next_ping - if self.talk.out.is_empty() { 0.0 } else { ride } {
            if self.seat.with(|user| user.is_silent_for(limits::SILENCE)) {
                return Err(End::Gone(ErrorKind::TimedOut.into()));
            }
            write_frame(&mut self.talk.out, kind::PING, &Ping { timestamp: clock::unix_ms() });
            self.next_ping = (self.next_ping + PING_EVERY).max(now + PING_EVERY / 2.0);
        }
        while now >= self.hush_ends {
            let was_backed_up = self.is_backed_up();
            self.write(now)?;
            if !was_backed_up || self.is_backed_up() {
                break;
            }
            self.listen(now, bytes)?;
        }
        Ok(())
    }

    /// Does what no event asks for: the end of the hush, a ping that found no ride, an eviction.
    pub fn look_after(&mut self, now: f64, bytes: &mut [u8]) -> Result<(), End> {
        if let Ok(why) = self.evicted.try_recv() {
            return Err(End::Gone(io::Error::other(why)));
        }
        if self.stalled.is_some_and(|since| now - since > limits::STALL.as_secs_f64()) {
            return Err(End::Gone(link::cut_off(SockRef::from(&self.stream))));
        }
        self.speak(now, 0.0, bytes)
    }

    fn read(&mut self, now: f64, bytes: &mut [u8]) -> io::Result<()> {
        // After bytes that got no answer, such as a ping's echo, Linux acknowledges the next in a packet of its own.
        if std::mem::replace(&mut self.unanswered, true) {
            #[cfg(target_os = "linux")]
            SockRef::from(&self.stream).set_tcp_quickack(false)?;
        }
        match self.stream.read(bytes) {
            // A client that has closed only its own side still reads.
            Ok(0) => return self.write(now).and(Err(ErrorKind::UnexpectedEof.into())),
            Ok(count) => {
                self.meter.take(now, count)?;
                self.talk.reader.push(&bytes[..count]);
                // On Unix a short read has emptied the socket. Windows sends no event until one has failed.
                self.unread = count == bytes.len() || self.closed || !cfg!(unix);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.unread = false,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn write(&mut self, now: f64) -> io::Result<()> {
        while !self.talk.out.is_empty() {
            match self.stream.write(&self.talk.out) {
                Ok(count) => drop(self.talk.out.drain(..count)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.stalled.get_or_insert(now);
                    break;
                }
                Err(error) => return Err(error),
            }
            (self.unanswered, self.stalled) = (false, None);
        }
        Ok(())
    }
}
