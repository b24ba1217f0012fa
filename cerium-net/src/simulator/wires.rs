//! A network in memory that loses, delays and reorders packets, the same way for the same seed.
//!
//! It has QUIC's outward habits. A lost message is sent again after a growing pause, and holds up its lane.
//! A link takes three round trips to make. A goodbye is one packet, and may be lost.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::limits::DIAL;
use crate::{Arrival, Lane, Link, Network, PeerId, Reason};

/// How bad a simulated network is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// The share of packets that never arrive, from 0 to 1.
    pub loss: f64,
    /// Seconds that a packet takes one way, on average.
    pub delay: f64,
    /// By how many seconds that may be more or less. This is what reorders packets.
    pub jitter: f64,
}

impl Conditions {
    /// Machines in one room.
    pub const LAN: Self = Self { loss: 0.0, delay: 0.001, jitter: 0.0 };
    /// A fifth of all packets are lost, and the rest take 50 to 350 ms each way.
    pub const BAD: Self = Self { loss: 0.2, delay: 0.2, jitter: 0.15 };
}

/// One-way trips that make a link.
const HANDSHAKE: u8 = 6;

pub(super) struct Wires {
    pub conditions: Conditions,
    pub now: f64,
    pub bytes_sent: u64,
    pub machines: Vec<Machine>,
    random: fastrand::Rng,
    /// The two ends of a link are neighbours, so that `end ^ 1` is the other.
    ends: Vec<End>,
    /// By the microsecond of arrival, and then the order of sending.
    flying: BTreeMap<(u64, u64), Packet>,
    packets: u64,
}

pub(super) struct Machine {
    pub id: PeerId,
    pub alive: bool,
    /// Packets pass only between machines on the same side.
    pub side: usize,
    address: SocketAddr,
    /// What its clock read at the start.
    clock: f64,
    inbox: Vec<Arrival>,
}

struct End {
    machine: usize,
    state: State,
    lanes: [Stream; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Dialling,
    Open,
    Closed,
}

/// What is sent to an end on one lane.
#[derive(Default)]
struct Stream {
    sent: u64,
    delivered: u64,
    waiting: BTreeMap<u64, Vec<u8>>,
}

struct Packet {
    to: usize,
    tries: i32,
    load: Load,
}

enum Load {
    Handshake(u8),
    Message(Lane, u64, Vec<u8>),
    Datagram(Vec<u8>),
    Close(Reason),
    /// No packet, but the dialler's own timer.
    GiveUp,
}

impl Wires {
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let (machines, ends, flying) = Default::default();
        let random = fastrand::Rng::with_seed(seed);
        Self { conditions, now: 0.0, bytes_sent: 0, machines, random, ends, flying, packets: 0 }
    }

    pub fn advance(&mut self, seconds: f64) {
        let until = self.now + seconds;
        while let Some(next) = self.flying.first_entry().filter(|next| next.key().0 as f64 / 1e6 <= until) {
            let ((time, _), packet) = next.remove_entry();
            self.now = self.now.max(time as f64 / 1e6);
            self.arrive(packet);
        }
        self.now = until;
    }

    fn add_machine(&mut self, address: SocketAddr) -> usize {
        let (id, clock) = (PeerId(self.random.u64(..).to_be_bytes()), self.random.f64() * 1e4);
        self.machines.push(Machine { id, alive: true, side: 0, address, clock, inbox: Vec::new() });
        self.machines.len() - 1
    }

    fn schedule(&mut self, seconds: f64, packet: Packet) {
        self.packets += 1;
        self.flying.insert((((self.now + seconds) * 1e6) as u64, self.packets), packet);
    }

    fn post(&mut self, to: usize, load: Load) {
        let Conditions { delay, jitter, .. } = self.conditions;
        let seconds = delay + jitter * (2.0 * self.random.f64() - 1.0);
        self.schedule(seconds.max(0.0), Packet { to, tries: 0, load });
    }

    fn deliver(&mut self, end: usize, arrival: Arrival) {
        self.machines[self.ends[end].machine].inbox.push(arrival);
    }

    fn open(&mut self, end: usize, dialled: bool) {
        self.ends[end].state = State::Open;
        let Machine { id: peer, address, .. } = self.machines[self.ends[end ^ 1].machine];
        self.deliver(end, Arrival::Up { link: Link(end as u64), peer, address, dialled });
    }

    fn arrive(&mut self, Packet { to, tries, load }: Packet) {
        let (link, state) = (Link(to as u64), self.ends[to].state);
        let [here, there] = [to, to ^ 1].map(|end| &self.machines[self.ends[end].machine]);
        let through = here.alive && here.side == there.side && self.random.f64() >= self.conditions.loss;
        let (address, at) = (there.address, here.clock + self.now);
        let resends = there.alive && self.ends[to ^ 1].state != State::Closed;
        match load {
            _ if state == State::Closed => {}
            Load::GiveUp if state == State::Dialling => {
                self.ends[to].state = State::Closed;
                self.deliver(to, Arrival::Failed { address, reason: Reason::Lost });
            }
            Load::Handshake(trip) if through => {
                if trip + 1 >= HANDSHAKE {
                    self.open(to, trip == HANDSHAKE);
                }
                if trip < HANDSHAKE {
                    self.post(to ^ 1, Load::Handshake(trip + 1));
                }
            }
            Load::Message(lane, number, bytes) if through && state == State::Open => {
                let end = &mut self.ends[to];
                let stream = &mut end.lanes[lane as usize];
                stream.waiting.insert(number, bytes);
                while let Some(bytes) = stream.waiting.remove(&stream.delivered) {
                    stream.delivered += 1;
                    self.machines[end.machine].inbox.push(Arrival::Message { link, bytes });
                }
            }
            Load::Datagram(bytes) if through && state == State::Open => {
                self.deliver(to, Arrival::Datagram { link, bytes, at });
            }
            Load::Close(reason) if through && state == State::Open => {
                self.ends[to].state = State::Closed;
                self.deliver(to, Arrival::Down { link, reason });
            }
            Load::Handshake(_) | Load::Message(..) if resends => {
                let pause = (2.0 * self.conditions.delay + 0.05) * f64::from(1 << (tries - 1).clamp(0, 2));
                self.schedule(pause, Packet { to, tries: tries + 1, load });
            }
            _ => {}
        }
    }
}

/// One machine's socket in a [`Simulation`](crate::Simulation).
pub struct Endpoint {
    wires: Arc<Mutex<Wires>>,
    machine: usize,
}

pub(super) fn lock(wires: &Mutex<Wires>) -> MutexGuard<'_, Wires> {
    wires.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Endpoint {
    pub(super) fn new(wires: &Arc<Mutex<Wires>>, address: Option<SocketAddr>) -> Self {
        let mut locked = lock(wires);
        let fresh = SocketAddr::from((Ipv4Addr::LOCALHOST, locked.machines.len() as u16 + 1));
        Self { wires: wires.clone(), machine: locked.add_machine(address.unwrap_or(fresh)) }
    }

    /// The wires and the other end, if we can send on a link.
    fn towards(&self, link: Link) -> Option<(MutexGuard<'_, Wires>, usize)> {
        let (wires, end) = (lock(&self.wires), link.0 as usize);
        let open =
            wires.ends.get(end).is_some_and(|end| end.state == State::Open && end.machine == self.machine);
        (open && wires.machines[self.machine].alive).then_some((wires, end ^ 1))
    }
}

impl Network for Endpoint {
    fn id(&self) -> PeerId {
        lock(&self.wires).machines[self.machine].id
    }

    fn address(&self) -> SocketAddr {
        lock(&self.wires).machines[self.machine].address
    }

    fn now(&self) -> f64 {
        let wires = lock(&self.wires);
        wires.machines[self.machine].clock + wires.now
    }

    fn receive(&mut self, arrivals: &mut Vec<Arrival>) {
        arrivals.append(&mut lock(&self.wires).machines[self.machine].inbox);
    }

    fn dial(&mut self, address: SocketAddr) {
        let mut wires = lock(&self.wires);
        let other =
            wires.machines.iter().rposition(|machine| machine.address == address).unwrap_or_else(|| {
                let nobody = wires.add_machine(address);
                wires.machines[nobody].alive = false;
                nobody
            });
        let end = wires.ends.len();
        for machine in [self.machine, other] {
            wires.ends.push(End { machine, state: State::Dialling, lanes: Default::default() });
        }
        wires.post(end ^ 1, Load::Handshake(1));
        wires.schedule(DIAL, Packet { to: end, tries: 0, load: Load::GiveUp });
    }

    fn send(&mut self, link: Link, lane: Lane, bytes: &[u8]) {
        if let Some((mut wires, to)) = self.towards(link) {
            let sent = &mut wires.ends[to].lanes[lane as usize].sent;
            let number = std::mem::replace(sent, *sent + 1);
            wires.bytes_sent += bytes.len() as u64;
            wires.post(to, Load::Message(lane, number, bytes.to_vec()));
        }
    }

    fn send_datagram(&mut self, link: Link, bytes: &[u8]) {
        if let Some((mut wires, to)) = self.towards(link) {
            wires.bytes_sent += bytes.len() as u64;
            wires.post(to, Load::Datagram(bytes.to_vec()));
        }
    }

    fn close(&mut self, link: Link, reason: Reason) {
        if let Some((mut wires, to)) = self.towards(link) {
            wires.ends[to ^ 1].state = State::Closed;
            wires.post(to, Load::Close(reason));
        }
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        lock(&self.wires).machines[self.machine].alive = false;
    }
}
