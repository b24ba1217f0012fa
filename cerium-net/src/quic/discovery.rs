//! Finds rooms on the local network, by multicast DNS. Every member announces its room, so it outlives its host.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use mdns_sd::{IfKind, Receiver, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::limits::NAME_CHARS;
use crate::{Code, Error, Listing, Result, World, wire};

const SERVICE: &str = "_cerium._udp.local.";
/// Announcements that a finder keeps.
const MOST: usize = 1024;

/// Stops its thread when it is dropped.
struct Daemon(ServiceDaemon);

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.shutdown();
    }
}

/// Makes a room known until it is dropped.
pub(super) struct Announcement {
    daemon: Daemon,
    name: String,
}

impl Announcement {
    /// There is none on loopback, or without multicast; players can still join by address.
    pub fn new(address: SocketAddr, listing: &Listing) -> Option<Self> {
        let ip = address.ip().to_canonical();
        if ip.is_loopback() {
            return None;
        }
        let daemon = Daemon(ServiceDaemon::new().ok()?);
        let interfaces = match ip {
            _ if !ip.is_unspecified() => IfKind::Addr(ip),
            IpAddr::V4(_) => IfKind::IPv4,
            IpAddr::V6(_) => IfKind::All,
        };
        daemon.0.disable_interface(IfKind::All).ok()?;
        daemon.0.enable_interface(interfaces).ok()?;
        daemon.0.disable_interface(vec![IfKind::LoopbackV4, IfKind::LoopbackV6]).ok()?;

        // A name that nobody else has, and that says nothing about the machine.
        let (label, room) = (format!("cerium-{}", Code::random()), format!("{:?}", listing.room));
        let facts = [("game", &listing.game), ("room", &room), ("player", &listing.player)];
        let service =
            ServiceInfo::new(SERVICE, &label, &format!("{label}.local."), (), address.port(), &facts[..]);
        let service = service.ok()?.enable_addr_auto();
        let name = service.get_fullname().to_owned();
        daemon.0.register(service).ok()?;
        Some(Self { daemon, name })
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if let Ok(done) = self.daemon.0.unregister(&self.name) {
            _ = done.recv_timeout(Duration::from_millis(100));
        }
    }
}

/// A room on the local network. Anyone can announce anything, so only joining with the code proves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// A member's address, to join through.
    pub address: SocketAddr,
    /// The names of its players.
    pub players: Vec<String>,
}

/// Looks for one game's rooms on the local network, for as long as it is kept.
pub struct Finder {
    _daemon: Daemon,
    game: &'static str,
    events: Receiver<ServiceEvent>,
    /// By the announcement's name: the room, the address and the player.
    members: BTreeMap<String, (String, SocketAddr, String)>,
}

impl Finder {
    /// Starts to ask. Answers take about a second.
    pub fn new<W: World>() -> Result<Self> {
        let failed = |cause: mdns_sd::Error| Error::Discovery(cause.to_string());
        let daemon = Daemon(ServiceDaemon::new().map_err(failed)?);
        let events = daemon.0.browse(SERVICE).map_err(failed)?;
        Ok(Self { _daemon: daemon, game: W::GAME, events, members: BTreeMap::new() })
    }

    /// The rooms that are known now. This does not block.
    pub fn rooms(&mut self) -> Vec<Found> {
        for event in self.events.try_iter().take(MOST) {
            match event {
                ServiceEvent::ServiceResolved(service) if self.members.len() < MOST => {
                    self.members.extend(member(&service, self.game).map(|member| (service.fullname, member)));
                }
                ServiceEvent::ServiceRemoved(_, name) => _ = self.members.remove(&name),
                _ => {}
            }
        }
        let mut rooms = BTreeMap::new();
        for (room, address, player) in self.members.values() {
            let found = rooms.entry(room).or_insert(Found { address: *address, players: Vec::new() });
            found.players.push(player.clone());
            found.players.sort();
        }
        rooms.into_values().collect()
    }
}

fn member(service: &ResolvedService, game: &str) -> Option<(String, SocketAddr, String)> {
    let fact = |key| service.get_property_val_str(key);
    fact("game").filter(|theirs| *theirs == game)?;
    let player = fact("player").filter(|name| wire::is_plain(name, NAME_CHARS))?;
    // IPv4 sorts first.
    let ip = service.addresses.iter().map(|ip| ip.to_ip_addr()).filter(|ip| !ip.is_loopback()).min()?;
    Some((fact("room")?.into(), SocketAddr::new(ip, service.port), player.into()))
}
