//! The real network: QUIC on one UDP socket, served by a thread of its own.

mod code;
mod discovery;
mod driver;
#[cfg(test)]
mod tests;
mod tls;

use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Instant;

use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub use self::code::Code;
pub use self::discovery::{Finder, Found};
use self::driver::Driver;
use crate::{Arrival, Error, Lane, Link, Listing, Network, PeerId, Reason, Result};

/// Encrypted links to the peers that know a room's [`Code`].
///
/// Dropping it waits, for under a second, until its goodbyes are out.
///
/// ```
/// # use cerium_net::*;
/// # struct Yard;
/// # impl World for Yard { const GAME: &str = "yard"; type Shared = (); fn commands(_: &mut Commands<Self>) {} }
/// let (anywhere, code) = ("127.0.0.1:0".parse().unwrap(), Code::random());
/// let mut ann = Room::open(Quic::listen(anywhere, &code)?, "Ann", Settings::default())?;
/// let mut bob = Room::join(Quic::listen(anywhere, &code)?, ann.address(), "Bob", Settings::default())?;
/// while !bob.is_in() {
///     ann.update(&mut Yard)?;
///     bob.update(&mut Yard)?;
///     std::thread::sleep(std::time::Duration::from_millis(16));
/// }
/// assert_eq!(&*bob.host().name, "Ann");
/// # Result::<()>::Ok(())
/// ```
pub struct Quic {
    id: PeerId,
    address: SocketAddr,
    start: Instant,
    batch: Batch,
    /// The thread ends when this is dropped.
    batches: Option<UnboundedSender<Batch>>,
    /// Batches come back empty, so that a frame need not allocate.
    spares: mpsc::Receiver<Batch>,
    arrivals: mpsc::Receiver<Delivery>,
    taken: Vec<OwnedSemaphorePermit>,
    meter: Meter,
    thread: Option<JoinHandle<()>>,
}

/// Counts what a [`Quic`] puts on the wire.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    /// The bytes sent on its links up to the last beat, with all headers down to IP's.
    pub fn bytes_sent(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

/// An arrival, and the space that it takes up in the queue until a frame has it.
type Delivery = (Arrival, Option<OwnedSemaphorePermit>);

/// All that one frame asks for.
#[derive(Default)]
struct Batch {
    orders: Vec<Order>,
    bytes: Vec<u8>,
}

enum Order {
    Dial(SocketAddr),
    Send(Link, Lane, Range<usize>),
    Datagram(Link, Range<usize>),
    Close(Link, Reason),
    Announce(Listing),
}

impl Batch {
    fn append(&mut self, header: &[u8], bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(header);
        self.bytes.extend_from_slice(bytes);
        start..self.bytes.len()
    }
}

impl Quic {
    /// Listens on a UDP address, from which it also dials. Port 0 takes any that is free.
    ///
    /// On a loopback address it stays within this machine. On any other, its room is announced to the local
    /// network, without the code.
    pub fn listen(address: SocketAddr, code: &Code) -> Result<Self> {
        Self::start(address, code).map_err(|cause| Error::Listen { address, cause: cause.to_string() })
    }

    /// A count of its traffic, which can be read after a room has taken it over.
    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }

    fn start(address: SocketAddr, code: &Code) -> Result<Self, Box<dyn std::error::Error>> {
        let socket = UdpSocket::bind(address)?;
        let (address, start) = (socket.local_addr()?, Instant::now());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (endpoint, id) = {
            let _inside = runtime.enter();
            tls::endpoint(socket, tls::ALPN)?
        };
        let (batches, orders) = unbounded_channel();
        let ((emptied, spares), (deliveries, arrivals)) = (mpsc::sync_channel(4), mpsc::channel());
        let driver = Arc::new(Driver::new(endpoint, address, code.clone(), start, deliveries));
        let meter = Meter::default();
        let running = driver.run(orders, emptied, meter.clone());
        let serve = move || runtime.block_on(running);
        let thread = Some(std::thread::Builder::new().name("cerium-net".into()).spawn(serve)?);
        let (batch, taken) = Default::default();
        Ok(Self { id, address, start, batch, batches: Some(batches), spares, arrivals, taken, meter, thread })
    }
}

impl Network for Quic {
    fn id(&self) -> PeerId {
        self.id
    }

    fn address(&self) -> SocketAddr {
        self.address
    }

    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn receive(&mut self, arrivals: &mut Vec<Arrival>) {
        // The space is freed only at the end, or a flood could keep this loop going.
        for (arrival, space) in self.arrivals.try_iter() {
            arrivals.push(arrival);
            self.taken.extend(space);
        }
        self.taken.clear();
    }

    fn dial(&mut self, address: SocketAddr) {
        self.batch.orders.push(Order::Dial(address));
    }

    fn send(&mut self, link: Link, lane: Lane, bytes: &[u8]) {
        let range = self.batch.append(&(bytes.len() as u32).to_be_bytes(), bytes);
        self.batch.orders.push(Order::Send(link, lane, range));
    }

    fn send_datagram(&mut self, link: Link, bytes: &[u8]) {
        let range = self.batch.append(&[], bytes);
        self.batch.orders.push(Order::Datagram(link, range));
    }

    fn close(&mut self, link: Link, reason: Reason) {
        self.batch.orders.push(Order::Close(link, reason));
    }

    fn flush(&mut self) {
        if let Some(batches) = self.batches.as_ref().filter(|_| !self.batch.orders.is_empty()) {
            _ = batches.send(std::mem::replace(&mut self.batch, self.spares.try_recv().unwrap_or_default()));
        }
    }

    fn announce(&mut self, listing: &Listing) {
        self.batch.orders.push(Order::Announce(listing.clone()));
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        self.batches = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
