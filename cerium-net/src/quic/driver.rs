//! The network's own thread: makes links, and moves bytes between them and the frame loop.
//!
//! Nothing here grows without bound. What a peer sends waits in QUIC's window until a frame has taken what came
//! before, and a peer that lets our side of that window fill is cut off.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use quinn::{
    Connecting, Connection, ConnectionError, Endpoint, Incoming, SendStream, TransportErrorCode, VarInt,
};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::discovery::Announcement;
use super::{Batch, Code, Delivery, Meter, Order, tls};
use crate::limits::{DIAL, HANDSHAKES, HANDSHAKES_PER_ADDRESS, MESSAGE_BYTES, QUEUE_BYTES, WRONG_GUESS};
use crate::{Arrival, Lane, Link, PeerId, Reason};

/// Links at once. One that has ended counts until a frame has heard so.
const LINKS: usize = 64;
/// The space that the shortest arrival takes in its link's queue, which bounds a frame's work.
const LEAST_SPACE: usize = 4 << 10;
/// How long each of the two steps of leaving may take.
const GOODBYE: Duration = Duration::from_millis(250);
/// In the order of their codes on the wire. Zero is what quinn sends for a connection that is dropped.
const REASONS: [Reason; 6] =
    [Reason::Lost, Reason::Left, Reason::Malformed, Reason::Flood, Reason::WrongCode, Reason::WrongProtocol];

pub(super) struct Driver {
    endpoint: Endpoint,
    address: SocketAddr,
    code: Code,
    start: Instant,
    deliveries: mpsc::Sender<Delivery>,
    links: Mutex<BTreeMap<Link, Outlet>>,
    next_link: AtomicU64,
    free_links: Arc<Semaphore>,
    /// Where the unproven connections come from.
    strangers: Mutex<Vec<IpAddr>>,
}

/// The sending half of a link.
struct Outlet {
    connection: Connection,
    lanes: Vec<SendStream>,
    metered: u64,
}

impl Driver {
    pub fn new(
        endpoint: Endpoint,
        address: SocketAddr,
        code: Code,
        start: Instant,
        deliveries: mpsc::Sender<Delivery>,
    ) -> Self {
        let (links, next_link, strangers) = Default::default();
        let free_links = Arc::new(Semaphore::new(LINKS));
        Self { endpoint, address, code, start, deliveries, links, next_link, free_links, strangers }
    }

    pub async fn run(
        self: Arc<Self>,
        mut batches: UnboundedReceiver<Batch>,
        emptied: mpsc::SyncSender<Batch>,
        meter: Meter,
    ) {
        let door = tokio::spawn(self.clone().keep_door());
        let (mut goodbyes, mut announcement) = (JoinSet::new(), None);
        while let Some(mut batch) = batches.recv().await {
            for order in batch.orders.drain(..) {
                match order {
                    Order::Dial(address) => _ = tokio::spawn(self.clone().dial(address)),
                    Order::Send(link, lane, range) => self.send(link, lane, &batch.bytes[range]),
                    Order::Datagram(link, range) => {
                        if let Some(outlet) = lock(&self.links).get(&link) {
                            _ = outlet.connection.send_datagram(batch.bytes[range].to_vec().into());
                        }
                    }
                    Order::Close(link, reason) => match lock(&self.links).remove(&link) {
                        Some(outlet) if reason == Reason::Left => _ = goodbyes.spawn(outlet.say_goodbye()),
                        Some(outlet) => close(&outlet.connection, reason),
                        None => {}
                    },
                    Order::Announce(listing) => announcement = Announcement::new(self.address, &listing),
                }
            }
            meter
                .0
                .fetch_add(lock(&self.links).values_mut().map(Outlet::newly_sent).sum(), Ordering::Relaxed);
            batch.bytes.clear();
            _ = emptied.try_send(batch);
        }
        door.abort();
        drop(announcement);
        goodbyes.join_all().await;
        self.endpoint.close(code_of(Reason::Left), b"");
        _ = timeout(GOODBYE, self.endpoint.wait_idle()).await;
    }

    /// QUIC's window is the queue. If the message does not fit, the peer is far behind.
    fn send(&self, link: Link, lane: Lane, bytes: &[u8]) {
        if let Some(outlet) = lock(&self.links).get_mut(&link) {
            let stream = Pin::new(&mut outlet.lanes[lane as usize]);
            let written = stream.poll_write(&mut Context::from_waker(Waker::noop()), bytes);
            if written != Poll::Ready(Ok(bytes.len())) && outlet.connection.close_reason().is_none() {
                close(&outlet.connection, Reason::Lost);
            }
        }
    }

    async fn keep_door(self: Arc<Self>) {
        while let Some(incoming) = self.endpoint.accept().await {
            let (from, mut strangers) = (incoming.remote_address().ip(), lock(&self.strangers));
            let neighbours = strangers.iter().filter(|other| **other == from).count();
            if strangers.len() >= HANDSHAKES_PER_ADDRESS / 2 && !incoming.remote_address_validated() {
                // It must show that it can hear us, or forged addresses could fill all places.
                _ = incoming.retry();
            } else if strangers.len() >= HANDSHAKES || neighbours >= HANDSHAKES_PER_ADDRESS {
                incoming.refuse();
            } else {
                strangers.push(from);
                tokio::spawn(self.clone().answer(incoming));
            }
        }
    }

    async fn answer(self: Arc<Self>, incoming: Incoming) {
        let mut address = incoming.remote_address();
        let proven = self.handshake(incoming.accept().ok()).await;
        if proven.is_err() {
            sleep(Duration::from_secs_f64(WRONG_GUESS)).await;
        }
        {
            let mut strangers = lock(&self.strangers);
            let index = strangers.iter().position(|other| *other == address.ip());
            index.map(|index| strangers.swap_remove(index));
        }
        address.set_ip(address.ip().to_canonical());
        if let Ok((peer, outlet)) = proven {
            _ = self.serve(peer, outlet, address, false).await;
        }
    }

    async fn dial(self: Arc<Self>, address: SocketAddr) {
        let within_reach = address.ip().is_loopback() || !self.address.ip().to_canonical().is_loopback();
        let connecting =
            within_reach.then(|| self.endpoint.connect(address, tls::SERVER_NAME).ok()).flatten();
        let served = async {
            let (peer, outlet) = self.handshake(connecting).await?;
            self.serve(peer, outlet, address, true).await
        };
        if let Err(reason) = served.await {
            _ = self.deliveries.send((Arrival::Failed { address, reason }, None));
        }
    }

    async fn handshake(&self, connecting: Option<Connecting>) -> Result<(PeerId, Outlet), Reason> {
        let steps = async {
            let connection = connecting.ok_or(Reason::Lost)?.await.map_err(reason_of)?;
            if let Err(reason) = self.code.prove(&connection).await {
                let reason = connection.close_reason().map_or(reason, reason_of);
                close(&connection, reason);
                return Err(reason);
            }
            let mut lanes = Vec::new();
            for lane in Lane::ALL {
                lanes.push(connection.open_uni().await.map_err(reason_of)?);
                _ = lanes[lane as usize].set_priority(-(lane as i32));
            }
            Ok((
                tls::peer_of(&connection).ok_or(Reason::Malformed)?,
                Outlet { connection, lanes, metered: 0 },
            ))
        };
        timeout(Duration::from_secs_f64(DIAL), steps).await.unwrap_or(Err(Reason::Lost))
    }

    /// Runs a link to its end. It fails only if it never began.
    async fn serve(
        &self,
        peer: PeerId,
        outlet: Outlet,
        address: SocketAddr,
        dialled: bool,
    ) -> Result<(), Reason> {
        let place = self.free_links.clone().try_acquire_owned().or(Err(Reason::Lost))?;
        let (link, connection) =
            (Link(self.next_link.fetch_add(1, Ordering::Relaxed)), outlet.connection.clone());
        lock(&self.links).insert(link, outlet);
        _ = self.deliveries.send((Arrival::Up { link, peer, address, dialled }, None));

        let space = Arc::new(Semaphore::new(QUEUE_BYTES));
        let lane = || self.read_lane(link, &connection, &space);
        let read = tokio::try_join!(lane(), lane(), lane(), self.read_datagrams(link, &connection, &space));
        let reason = read.err().or(connection.close_reason().map(reason_of)).unwrap_or(Reason::Lost);
        close(&connection, reason);
        lock(&self.links).remove(&link);
        _ = self.deliveries.send((Arrival::Down { link, reason }, Some(place)));
        Ok(())
    }

    /// Each message has its length before it, in four big-endian bytes.
    async fn read_lane(
        &self,
        link: Link,
        connection: &Connection,
        space: &Arc<Semaphore>,
    ) -> Result<(), Reason> {
        let Ok(mut stream) = connection.accept_uni().await else { return Ok(()) };
        let mut header = [0; 4];
        while stream.read_exact(&mut header).await.is_ok() {
            let len = u32::from_be_bytes(header) as usize;
            if len > MESSAGE_BYTES {
                return Err(Reason::Malformed);
            }
            let mut bytes = vec![0; len];
            if stream.read_exact(&mut bytes).await.is_err() {
                break;
            }
            let space = space.clone().acquire_many_owned(len.max(LEAST_SPACE) as u32).await.ok();
            _ = self.deliveries.send((Arrival::Message { link, bytes }, space));
        }
        Ok(())
    }

    async fn read_datagrams(
        &self,
        link: Link,
        connection: &Connection,
        space: &Arc<Semaphore>,
    ) -> Result<(), Reason> {
        while let Ok(bytes) = connection.read_datagram().await {
            if let Ok(space) = space.clone().try_acquire_many_owned(LEAST_SPACE as u32) {
                let at = self.start.elapsed().as_secs_f64();
                _ = self
                    .deliveries
                    .send((Arrival::Datagram { link, bytes: bytes.to_vec(), at }, Some(space)));
            }
        }
        Ok(())
    }
}

impl Outlet {
    fn newly_sent(&mut self) -> u64 {
        let headers = if self.connection.remote_address().ip().to_canonical().is_ipv4() { 28 } else { 48 };
        let sent = self.connection.stats().udp_tx;
        let total = sent.bytes + headers * sent.datagrams;
        total - std::mem::replace(&mut self.metered, total)
    }

    /// Closing discards what is on its way, so last words get a moment to arrive.
    async fn say_goodbye(mut self) {
        self.lanes.iter_mut().for_each(|lane| _ = lane.finish());
        let arrived = async {
            for lane in &self.lanes {
                _ = lane.stopped().await;
            }
        };
        _ = timeout(GOODBYE, arrived).await;
        close(&self.connection, Reason::Left);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn close(connection: &Connection, reason: Reason) {
    connection.close(code_of(reason), b"");
}

fn code_of(reason: Reason) -> VarInt {
    VarInt::from_u32(REASONS.iter().position(|other| *other == reason).unwrap_or(0) as u32)
}

pub(super) fn reason_of(error: ConnectionError) -> Reason {
    let no_common_protocol =
        TransportErrorCode::crypto(rustls::AlertDescription::NoApplicationProtocol.into());
    match error {
        ConnectionError::ApplicationClosed(close) => {
            REASONS.into_iter().find(|reason| code_of(*reason) == close.error_code).unwrap_or(Reason::Lost)
        }
        ConnectionError::ConnectionClosed(close) if close.error_code == no_common_protocol => {
            Reason::WrongProtocol
        }
        ConnectionError::VersionMismatch => Reason::WrongProtocol,
        _ => Reason::Lost,
    }
}
