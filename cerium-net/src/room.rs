//! What a game calls from its frame loop.

use std::net::SocketAddr;

use crate::chat::Chat;
use crate::commands::{Frame, Runner};
use crate::ledger::Agreement;
use crate::limits::NAME_CHARS;
use crate::mesh::{Mesh, News};
use crate::models::Models;
use crate::motion::Motion;
use crate::wire::{self, CommandId, Heeded, Message};
use crate::{
    Arrival, Command, Commands, Error, Event, Network, PeerId, Player, Pose, Reason, Result, Settings, World,
};

/// One player's place among two to eight. No method blocks. Dropping it says goodbye.
pub struct Room<W: World> {
    pub(crate) mesh: Mesh,
    motion: Motion,
    runner: Runner<W>,
    agreement: Agreement<W>,
    chat: Chat,
    models: Models,
    players: Vec<Player>,
    arrivals: Vec<Arrival>,
    failure: Option<Error>,
}

impl<W: World> Room<W> {
    /// Opens a new room, with us as its host.
    pub fn open(network: impl Network + 'static, name: &str, settings: Settings) -> Result<Self> {
        Self::new(Box::new(network), name, settings, None)
    }

    /// Starts to join the room of whoever is at `address`. An [`update`](Self::update) will bring
    /// [`Event::Entered`], or fail with the reason for a refusal.
    pub fn join(
        network: impl Network + 'static,
        address: SocketAddr,
        name: &str,
        settings: Settings,
    ) -> Result<Self> {
        let entry = SocketAddr::new(address.ip().to_canonical(), address.port());
        Self::new(Box::new(network), name, settings, Some(if entry.is_ipv4() { entry } else { address }))
    }

    fn new(
        network: Box<dyn Network>,
        name: &str,
        settings: Settings,
        entry: Option<SocketAddr>,
    ) -> Result<Self> {
        settings.check()?;
        let name = wire::plain("the name", name, NAME_CHARS)?;
        if name.is_empty() {
            return Err(Error::Setting("a player needs a name"));
        }
        let kinds = Commands::of_game()?;
        let mut mesh = Mesh::new(network, name.into(), (W::GAME, kinds.version()), settings.seats, entry);
        let mut room = Self {
            agreement: Agreement::new(&mut mesh),
            mesh,
            motion: Motion::new(settings),
            runner: Runner::new(kinds),
            chat: Chat::new(),
            models: Models::new(),
            players: Vec::new(),
            arrivals: Vec::new(),
            failure: None,
        };
        room.list_players();
        Ok(room)
    }

    /// Takes in what has come, steps every running command, and sends what is due. Call it in every frame, even
    /// while the game is paused: after three seconds without, the others count us as gone until we call again.
    ///
    /// An error means that we are out of the room for good, and every later call repeats it.
    pub fn update(&mut self, world: &mut W) -> Result<Vec<Event>> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.try_update(world).inspect_err(|failure| {
            self.failure = Some(failure.clone());
            self.mesh.leave();
        })
    }

    /// Says where our player is. Others get it to a thousandth of a unit, and a third of a degree.
    pub fn set_pose(&mut self, pose: Pose) {
        self.motion.pose = Some(pose);
    }

    /// Like [`set_pose`](Self::set_pose), but others see a leap and not a slide.
    pub fn teleport(&mut self, pose: Pose) {
        self.motion.leg = self.motion.leg.wrapping_add(1);
        self.set_pose(pose);
    }

    /// Starts a command here and at every other player. It takes its first step in the next update.
    pub fn launch<C: Command<W>>(&mut self, command: C) -> Result {
        self.runner.launch(&mut self.mesh, command)
    }

    /// Sends a line of chat to everyone, ourselves included.
    pub fn say(&mut self, text: &str) -> Result {
        self.chat.say(&mut self.mesh, text)
    }

    /// Sends our player's model, as Cerium XML, to all who are here or come later. An image that a player already
    /// has, from anyone, is not sent again.
    pub fn set_model(&mut self, xml: &[u8]) -> Result {
        self.models.set(&mut self.mesh, xml)
    }

    /// Whether we have entered the room, and are still in it.
    pub fn is_in(&self) -> bool {
        self.agreement.has_entered() && self.failure.is_none()
    }

    /// Our own id.
    pub fn me(&self) -> PeerId {
        self.mesh.roster.me
    }

    /// Where we listen, and others can join.
    pub fn address(&self) -> SocketAddr {
        self.mesh.address()
    }

    /// Who is here, ourselves included, in the order of joining.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// A player who is here.
    pub fn player(&self, id: PeerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    /// The player who lets others in, keeps the clock and puts verdicts in order: the first to have joined.
    pub fn host(&self) -> &Player {
        &self.players[0]
    }

    /// What all players agree on.
    pub fn shared(&self) -> &W::Shared {
        self.agreement.shared()
    }

    /// Seconds since the room was opened, by a clock that all players share.
    pub fn time(&self) -> f64 {
        self.mesh.clock.at(self.mesh.now)
    }

    /// Our copies of one type of command, with their owners, for drawing them.
    pub fn running<C: Command<W>>(&self) -> impl Iterator<Item = (PeerId, &C)> {
        self.runner.running()
    }

    fn try_update(&mut self, world: &mut W) -> Result<Vec<Event>> {
        let (mut events, mut arrivals) = (Vec::new(), std::mem::take(&mut self.arrivals));
        let elapsed = self.mesh.begin(&mut arrivals) as f32;
        for arrival in arrivals.drain(..) {
            self.mesh.take(arrival)?;
            self.spread_news(&mut events);
        }
        self.arrivals = arrivals;
        self.mesh.tick()?;
        self.models.tick(&mut self.mesh);
        self.spread_news(&mut events);
        if self.mesh.is_member() {
            self.agreement.tick(&mut self.mesh, &mut self.runner)?;
        }
        self.list_players();

        let (shared, players, me) = (self.agreement.shared(), &self.players, self.me());
        for decision in self.runner.step(Frame { world, shared, players, me, elapsed })? {
            self.agreement.rule(&mut self.mesh, &mut self.runner, decision);
        }
        if self.motion.is_due(&self.mesh) {
            self.mesh.release();
            self.agreement.pass_on(&mut self.mesh);
            self.motion.beat(&mut self.mesh);
        }
        self.spread_news(&mut events);
        self.mesh.flush();
        Ok(events)
    }

    fn spread_news(&mut self, events: &mut Vec<Event>) {
        while let Some(news) = self.mesh.news.pop_front() {
            match news {
                News::Event(event) => {
                    if let Event::Joined { player, .. } = event {
                        self.motion.meet(player);
                    }
                    events.push(event);
                }
                News::Linked(peer) => {
                    self.agreement.reset(peer);
                    self.runner.linked(&mut self.mesh, peer);
                    self.chat.linked(&mut self.mesh, peer);
                    self.models.linked(&mut self.mesh, peer);
                }
                News::Forgotten(peer) => {
                    self.motion.forget(peer);
                    self.agreement.reset(peer);
                    self.runner.forget(peer);
                    self.chat.forget(peer);
                    self.models.forget(peer);
                }
                News::Datagram(peer, bytes, arrived) => {
                    let conduct = self.motion.hear(&mut self.mesh, peer, &bytes, arrived);
                    self.mesh.judge(peer, conduct);
                }
                News::Message(peer, message) => {
                    let conduct = self.hear(peer, message);
                    self.mesh.judge(peer, conduct);
                }
            }
        }
    }

    fn hear(&mut self, peer: PeerId, message: Message) -> Heeded {
        let Self { mesh, runner, agreement, chat, models, .. } = self;
        match message {
            Message::Launch { number, kind, age_ms, command } => {
                runner.hear_launch(CommandId { owner: peer, number }, kind, age_ms, &command)
            }
            Message::Ruling(ruling) => agreement.hear_ruling(runner, peer, &ruling),
            Message::Rulings(batch) => {
                batch.iter().try_for_each(|one| agreement.hear_ruling(runner, peer, one))
            }
            Message::Follow(offer) => agreement.hear_follow(peer, &offer),
            Message::Ledger(ledger) => agreement.hear_ledger(mesh, peer, &ledger),
            Message::Entries(entries) => agreement.hear_entries(runner, peer, entries),
            Message::Chat { number, text } => chat.hear(mesh, peer, number, text),
            Message::Offer(manifest) => models.hear_offer(peer, manifest),
            Message::Want { hash, offset } => models.hear_want(mesh, peer, hash, offset),
            Message::Piece { hash, offset, bytes } => {
                models.hear_piece(mesh.awake, peer, hash, offset, &bytes)
            }
            _ => Err(Reason::Malformed),
        }
    }

    fn list_players(&mut self) {
        self.players.clear();
        for member in self.mesh.roster.present() {
            let (pose, round_trip) = match member.id == self.mesh.roster.me {
                true => (self.motion.pose, None),
                false => self.motion.of(member.id, self.mesh.now),
            };
            let name = member.name.clone().unwrap_or_default();
            self.players.push(Player { id: member.id, name, number: member.rank, pose, round_trip });
        }
    }
}

impl<W: World> Drop for Room<W> {
    fn drop(&mut self) {
        self.agreement.pass_on(&mut self.mesh);
        self.mesh.leave();
    }
}
