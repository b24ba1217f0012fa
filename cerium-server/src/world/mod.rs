//! The adapter for the shared world, over Socket.IO.

mod hills;
mod lag;
mod referee;
mod sync;

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use cerium_net::Budget;
use cerium_net::world::{Ground, Hello, Motion, Player, Refused, Welcome};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use socketioxide::extract::{SocketRef, TryData};
use tokio::runtime::Handle;
use tokio::sync::{Notify, mpsc};
use tokio::time::timeout;

use self::lag::Lag;
use self::referee::{RULES, Referee, standing};
use crate::lobby::{Denied, Entry, Eviction, Lobby, Member, Seat};
use crate::sockets::{self, Client, Endpoint, Packet};
use crate::{clock, limits, metrics, text};

/// From one sync to the next. A move is of no use before its sync, so this is also the beat of the world's thread.
pub const TICK: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Walker {
    player: Player,
    /// When the last move was made.
    moved: f64,
    /// A player of another node has none.
    #[serde(skip)]
    local: Option<Local>,
}

struct Local {
    client: Arc<Client>,
    referee: Referee,
    moves: Budget,
    lag: Lag,
    packed: bool,
}

impl Member for Walker {
    const TABLE: &str = "walkers";

    fn place(&self) -> [f32; 2] {
        [self.player.motion.position.x, self.player.motion.position.z]
    }

    /// A browser often notices a lost connection before the server does, so the newest one is the real one.
    fn gives_way(&self) -> bool {
        true
    }

    fn shift(&mut self, seconds: f64) {
        self.moved += seconds;
    }
}

struct World {
    lobby: Arc<Lobby<Walker>>,
    ground: Ground,
    encoded_ground: Box<RawValue>,
}

/// The world's endpoint, and the task that sends its syncs.
pub fn open(
    lobby: Arc<Lobby<Walker>>,
    thread: Handle,
    most: u32,
) -> (Endpoint, impl Future<Output = ()> + Send) {
    let ground = hills::ground();
    let encoded_ground = sync::encode(&ground);
    let world = Arc::new(World { lobby, ground, encoded_ground });
    let (endpoint, io) = sockets::open("/socket.io", thread.clone(), most);
    let ticks = sync::run(world.clone());
    io.ns("/", move |socket: SocketRef| {
        // Even if the client polls, so that no tick can come between its seating and its welcome.
        thread.spawn(world.greet(socket));
        ready(())
    });
    (endpoint, ticks)
}

fn refusal(message: impl ToString, retry: bool) -> Refused {
    Refused { message: message.to_string(), retry }
}

impl World {
    /// Listens at once, so that no event is missed, and gives the rest of the visit as a future.
    fn greet(self: Arc<Self>, socket: SocketRef) -> impl Future<Output = ()> + Send {
        let (sender, mut hellos) = mpsc::channel(1);
        socket.on("addnewplayer", move |TryData(hello): TryData<Hello>| {
            _ = sender.try_send(hello);
            ready(())
        });
        let gone = Arc::new(Notify::new());
        let goodbye = gone.clone();
        socket.on_disconnect(move || {
            goodbye.notify_one();
            ready(())
        });
        async move {
            let visit = async {
                match timeout(limits::LOG_IN, hellos.recv()).await {
                    Ok(Some(Ok(hello))) => self.visit(&socket, hello).await,
                    Ok(Some(Err(_))) => {
                        Err(refusal("addnewplayer takes an object with a name and a type", false))
                    }
                    _ => Err(refusal("the log-in took too long", true)),
                }
            };
            tokio::select! {
                Err(refused) = visit => {
                    tracing::debug!(reason = refused.message, "a player of the world is dropped");
                    _ = socket.emit("refused", &refused);
                }
                () = gone.notified() => return,
            }
            _ = timeout(limits::GOODBYE, gone.notified()).await;
            _ = socket.disconnect();
        }
    }

    async fn visit(
        self: &Arc<Self>,
        socket: &SocketRef,
        hello: Hello,
    ) -> Result<std::convert::Infallible, Refused> {
        let [name, avatar] = [("a name", &hello.name, "Guest"), ("a type", &hello.avatar, "default")].map(
            |(what, given, default)| match given.trim() {
                "" => Ok(default.to_owned()),
                given => text::line(what, given, limits::NAME)
                    .map(str::to_owned)
                    .map_err(|why| refusal(why, false)),
            },
        );
        let (name, avatar, device) = (name?, avatar?, hello.device.unwrap_or_else(cerium_net::new_device));
        let denied = |why| refusal(&why, !matches!(why, Denied::BadDevice(_)));
        let Entry { seat, account, evicted } = self.lobby.enter(&device).await.map_err(denied)?;

        let (id, motion) = (account.id, self.start(account.id, account.place));
        let (referee, moves, lag) = (Referee::new(&motion), limits::MOVES, Lag::UNKNOWN);
        let client = Arc::new(Client::new(socket));
        let local = Local { client: client.clone(), referee, moves, lag, packed: hello.packed };
        let player = Player { id, name, avatar, motion, age: 0 };
        seat.sit(Walker { player, moved: -sync::STILL, local: Some(local) }, account);
        let players = seat.look(|me, seating, room| {
            let everyone = seating.members(room).map(|other| &other.player);
            everyone.filter(|other| sync::is_near(&me.player, other)).cloned().collect()
        });
        let visit = Arc::new(Visit { world: self.clone(), seat, flooded: Notify::new() });
        // The socket owns its handler and the seat holds the socket, so the handler must not own the seat.
        let held = Arc::downgrade(&visit);
        client.on("move", move |claim| _ = held.upgrade().map(|visit| visit.take_move(&claim)));
        let ground = &self.encoded_ground;
        client
            .send(&Packet::new("myid", sync::encode(&Welcome { id, device, players, rules: RULES, ground })));

        Err(tokio::select! {
            Ok(why) = evicted => refusal(why, matches!(why, Eviction::Stopping)),
            () = visit.flooded.notified() => {
                metrics::TOO_FAST.add(1);
                refusal(format!("send at most {} moves a second", limits::MOVE_RATE), false)
            }
        })
    }

    /// The saved place. New players, whose place is the origin, are spread over the meadow.
    fn start(&self, id: i64, saved: [f32; 2]) -> Motion {
        let turn = (id % 64) as f32;
        let (sin, cos) = (turn * 2.4).sin_cos();
        let place = if saved == [0.0; 2] { [sin, cos].map(|way| way * (2.0 + turn).sqrt()) } else { saved };
        let reach = self.ground.reach();
        standing(&self.ground, place.map(|along| along.clamp(-reach, reach)), [0.0, 0.0, -1.0].into())
    }
}

struct Visit {
    world: Arc<World>,
    seat: Seat<Walker>,
    flooded: Notify,
}

impl Visit {
    fn take_move(&self, claim: &Motion) {
        let now = clock::seconds();
        metrics::MESSAGES.add(1);
        self.seat.with(|Walker { player, moved, local }| {
            let Some(local) = local else { return };
            *moved = now - claim.time.map_or(0.0, |sent| local.lag.wait(sent / 1000.0, now));
            if !local.moves.spend(now, 1.0) {
                self.flooded.notify_one();
            } else if !local.referee.judge(&self.world.ground, &mut player.motion, claim, now) {
                metrics::CORRECTIONS.add(1);
                _ = local.client.socket.emit("correct", &player.motion.position);
            }
        });
    }
}
