//! The adapter for MultiPlay's rooms over TCP. A report costs one read and one write, in one task.
//!
//! A client gets only pings and the answers to its own requests, and is not read while those wait. So there is no queue.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Poll, ready};
use std::time::Duration;

use cerium_net::Budget;
use cerium_net::rooms::messages::{InitialPayload, LocationUpdate, Ping, UserLocation, code, handler, kind};
use cerium_net::rooms::{Course, FrameReader, Refusal, Request, Welcome, write_frame};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::time::{Instant, sleep_until, timeout};

use crate::link::Link;
use crate::lobby::{Denied, Entry, Lobby, Member, Seat};
use crate::{clock, limits, metrics, threads};

const PING_EVERY: Duration = Duration::from_secs(1);
/// One known client cannot split frames, so nothing follows the welcome for this long.
const HUSH: Duration = Duration::from_millis(200);
/// Seconds. One user cannot throw the whole room's places further than this.
const WORST_LATENCY: f32 = 1.0;

#[derive(Serialize, Deserialize)]
pub struct User {
    id: i64,
    skin: u32,
    course: Course,
    latency: f32,
    #[serde(skip)]
    heard: f64,
}

impl Member for User {
    const TABLE: &str = "users";

    fn place(&self) -> [f32; 2] {
        self.course.place()
    }

    fn gives_way(&self) -> bool {
        clock::seconds() - self.heard > limits::DOUBT.as_secs_f64()
    }

    fn shift(&mut self, seconds: f64) {
        self.course.shift(seconds);
    }
}

/// How long a report may wait for others, on a busy server. Past a few hundred reports, gathering saves nothing.
pub fn beat(connections: usize) -> Duration {
    Duration::from_millis(if connections < 2000 { 20 } else { 10 })
}

fn latency(milliseconds: f32) -> f32 {
    if milliseconds > 0.0 { (milliseconds / 1000.0).min(WORST_LATENCY) } else { 0.0 }
}

/// How early a ping may go, to share a write with an answer. Only a busy server joins frames on purpose.
fn ride() -> Duration {
    Duration::from_millis(if threads::is_crowded() { 120 } else { 0 })
}

/// Serves one client until it goes.
pub async fn serve(link: Link, lobby: Arc<Lobby<User>>) {
    let reader = FrameReader::new(limits::MESSAGE);
    let mut client = Client { link, reader, frames: limits::FRAMES, out: Vec::new() };
    let Err(end) = client.visit(&lobby).await;
    match end {
        End::Gone(error) => tracing::debug!(%error, "a TCP client is gone"),
        End::Refused(refusal) => {
            tracing::debug!(reason = refusal.message, "a TCP client is dropped");
            client.refuse(&refusal);
            _ = timeout(limits::GOODBYE, client.say_goodbye()).await;
        }
    }
}

enum End {
    Gone(io::Error),
    Refused(Refusal),
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> Self {
        Self::Gone(error)
    }
}

type Forever = Result<std::convert::Infallible, End>;

struct Client {
    link: Link,
    reader: FrameReader,
    frames: Budget,
    out: Vec<u8>,
}

impl Client {
    async fn visit(&mut self, lobby: &Arc<Lobby<User>>) -> Forever {
        let late =
            |_| End::Refused(Refusal::new(handler::INIT, code::NOT_LOGGED_IN, "the log-in took too long"));
        // Boxed, since the task would keep the room for it all its life.
        let (payload, entry) =
            Box::pin(timeout(limits::LOG_IN, self.log_in(lobby))).await.map_err(late)??;
        let Entry { seat, account, evicted } = entry;
        let id = account.id;
        Welcome::new(id.to_string(), account.place).write(&mut self.out, clock::unix_ms());
        let (course, latency) = (Course::new(account.place), latency(payload.latency));
        seat.sit(User { id, skin: payload.player_id, course, latency, heard: clock::seconds() }, account);
        tokio::select! {
            biased;
            end = self.play(&seat) => end,
            Ok(why) = evicted => Err(io::Error::other(why).into()),
        }
    }

    async fn log_in(&mut self, lobby: &Arc<Lobby<User>>) -> Result<(InitialPayload, Entry<User>), End> {
        loop {
            match self.next_request(clock::seconds())? {
                None => self.read().await?,
                Some(Ok(Request::Echo(_))) => {}
                Some(Err(refusal)) => self.refuse(&refusal),
                Some(Ok(Request::Report(_))) => {
                    self.refuse(&Refusal::new(handler::LOCATION, code::NOT_LOGGED_IN, "log in first"));
                }
                Some(Ok(Request::LogIn(payload))) => match lobby.enter(&payload.device_id).await {
                    Ok(entry) => return Ok((payload, entry)),
                    Err(denied) => self.deny(&denied),
                },
            }
            self.flush().await?;
        }
    }

    async fn play(&mut self, seat: &Seat<User>) -> Forever {
        self.flush().await?;
        let start = Instant::now();
        let (mut hush, mut next_ping) = (Some(start + HUSH), start + PING_EVERY);
        let mut timer = pin!(sleep_until(start + HUSH));
        loop {
            let now = clock::seconds();
            while let Some(request) = self.next_request(now)? {
                self.answer(seat, request, now);
                if self.out.len() > limits::MESSAGE {
                    sleep_until(hush.unwrap_or(start)).await;
                    self.flush().await?;
                }
            }
            if hush.is_none() {
                let time = Instant::now();
                let early = if self.out.is_empty() { Duration::ZERO } else { ride() };
                if time + early >= next_ping {
                    write_frame(&mut self.out, kind::PING, &Ping { timestamp: clock::unix_ms() });
                    next_ping = (next_ping + PING_EVERY).max(time + PING_EVERY / 2);
                    timer.as_mut().reset(next_ping);
                }
                // All of a beat's reads go before its writes, so that the kernel's code for each stays in the cache.
                if threads::is_crowded() && !self.out.is_empty() {
                    tokio::task::yield_now().await;
                }
                self.flush().await?;
            }
            tokio::select! {
                biased;
                read = self.read() => read?,
                () = &mut timer => {
                    if clock::seconds() - seat.with(|user| user.heard) > limits::SILENCE.as_secs_f64() {
                        return Err(io::Error::from(ErrorKind::TimedOut).into());
                    }
                    hush = None;
                    timer.as_mut().reset(next_ping);
                }
            }
        }
    }

    fn answer(&mut self, seat: &Seat<User>, request: Result<Request, Refusal>, now: f64) {
        seat.with(|user| {
            user.heard = now;
            match request {
                Ok(Request::Report(place)) => user.course.report(place, now),
                Ok(Request::Echo(ping)) if ping.timestamp > 0 => {
                    user.latency = latency((clock::unix_ms() - ping.timestamp) as f32 / 2.0);
                }
                _ => {}
            }
        });
        match request {
            Ok(Request::Report(_)) => list_others(seat, now, &mut self.out),
            Ok(Request::Echo(_)) => {}
            Ok(Request::LogIn(_)) => self.deny(&Denied::AlreadyIn),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// The next request that has arrived whole. The inner error is answered, and the outer one ends the connection.
    fn next_request(&mut self, now: f64) -> Result<Option<Result<Request, Refusal>>, End> {
        let Some(frame) = self.reader.next_frame().map_err(|error| End::Refused(error.into()))? else {
            return Ok(None);
        };
        metrics::MESSAGES.add(1);
        if !self.frames.spend(now, 1.0) {
            metrics::TOO_FAST.add(1);
            let message = format!("send at most {} frames a second", limits::FRAME_RATE);
            return Err(End::Refused(Refusal::new(0, code::TOO_FAST, message)));
        }
        Ok(Some(Request::read(frame)))
    }

    fn deny(&mut self, denied: &Denied) {
        let code = match denied {
            Denied::BadDevice(_) => code::UNDECODABLE,
            Denied::AlreadyIn => code::ALREADY_LOGGED_IN,
            Denied::Retry => code::RETRY,
        };
        self.refuse(&Refusal::new(handler::INIT, code, denied));
    }

    fn refuse(&mut self, refusal: &Refusal) {
        refusal.write(&mut self.out, clock::unix_ms());
    }

    /// Through the thread's stack, which is in the cache when a buffer of the task's own would not be.
    fn read(&mut self) -> impl Future<Output = io::Result<()>> {
        poll_fn(move |context| -> Poll<io::Result<()>> {
            let mut bytes = [MaybeUninit::<u8>::uninit(); 4096];
            let mut buffer = ReadBuf::uninit(&mut bytes);
            ready!(Pin::new(&mut self.link).poll_read(context, &mut buffer))?;
            self.reader.push(buffer.filled());
            Poll::Ready(if buffer.filled().is_empty() {
                Err(ErrorKind::UnexpectedEof.into())
            } else {
                Ok(())
            })
        })
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.link.write_all(&self.out).await?;
        self.out.clear();
        Ok(())
    }

    async fn say_goodbye(&mut self) -> io::Result<u64> {
        self.flush().await?;
        self.link.shutdown().await?;
        tokio::io::copy(&mut self.link, &mut tokio::io::sink()).await
    }
}

/// Appends an update with the predicted places of the room's other users.
fn list_others(seat: &Seat<User>, now: f64, out: &mut Vec<u8>) {
    thread_local! {
        /// Kept for its memory.
        static UPDATE: RefCell<LocationUpdate> = RefCell::default();
    }
    UPDATE.with_borrow_mut(|update| {
        seat.look(|me, seating, room| {
            let members = seating.members(room);
            let latency = members.clone().map(|user| user.latency).fold(0.0, f32::max);
            let others = members.filter(|user| user.id != me.id);
            update.users.resize_with(others.clone().count(), UserLocation::default);
            for (listed, user) in update.users.iter_mut().zip(others) {
                listed.id.replace_range(.., itoa::Buffer::new().format(user.id));
                listed.player_id = user.skin;
                [listed.x, listed.y] = user.course.predict(now, latency);
            }
        });
        write_frame(out, kind::LOCATION, update);
    });
}
