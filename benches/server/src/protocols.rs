//! The three ways in which a bot can speak.

use std::collections::VecDeque;
use std::time::Instant;

use cerium_net::rooms::messages::{InitialPayload, Ping, Response, code, kind};
use cerium_net::rooms::{FrameReader, Request, Welcome};
use cerium_net::world::{Ground, Motion, Vector};
use futures_util::{SinkExt, StreamExt};
use memchr::memmem;
use prost::Message as _;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, Message};

use crate::Result;
use crate::crowd::Tally;

pub trait Bot: Sized + 'static {
    async fn join(port: u16, index: usize) -> Result<Self>;
    /// Sends the place that the bot has reached in this round.
    async fn report(&mut self, round: u32) -> Result;
    /// Waits for something to arrive. It may be dropped at any time.
    async fn wait(&mut self) -> Result;
    /// Deals with what has arrived.
    async fn digest(&mut self, tally: &Tally) -> Result;
}

async fn connect(port: u16) -> Result<TcpStream> {
    let stream = TcpStream::connect(("127.0.0.1", port)).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// How far a bot of a room walks in a round, on each axis.
pub const STEP: f32 = 0.3;

/// It differs between neighbours, so that a bot can find its own place in a patch.
pub fn place(index: usize, round: u32) -> [f32; 2] {
    [round as f32 * STEP, round as f32 * STEP + index as f32 * 1.0007]
}

/// A user of our rooms. An update answers the oldest report.
pub struct MultiPlay {
    index: usize,
    pub stream: TcpStream,
    pub reader: FrameReader,
    sent: VecDeque<Instant>,
    pub welcome: Welcome,
}

impl MultiPlay {
    async fn send(&mut self, request: Request) -> Result {
        let mut out = Vec::with_capacity(64);
        request.write(&mut out);
        Ok(self.stream.write_all(&out).await?)
    }
}

impl Bot for MultiPlay {
    async fn join(port: u16, index: usize) -> Result<Self> {
        let (stream, reader) = (connect(port).await?, FrameReader::new(1 << 20));
        let mut bot = Self { index, stream, reader, sent: VecDeque::new(), welcome: Welcome::default() };
        // As long as a UUID.
        let log_in = InitialPayload { device_id: format!("bot-{index:032}"), player_id: 1, latency: 0.0 };
        loop {
            bot.send(Request::LogIn(log_in.clone())).await?;
            let response = loop {
                match bot.reader.next_frame()? {
                    Some(frame) => break Response::decode(frame.body)?,
                    None => bot.wait().await?,
                }
            };
            match Welcome::read(&response)? {
                Ok(welcome) => return Ok(Self { welcome, ..bot }),
                Err(refusal) if refusal.code == code::RETRY => {}
                Err(refusal) => return Err(refusal.message.into()),
            }
        }
    }

    async fn report(&mut self, round: u32) -> Result {
        self.sent.push_back(Instant::now());
        self.send(Request::Report(place(self.index, round))).await
    }

    async fn wait(&mut self) -> Result {
        let mut bytes = [0; 1024];
        match self.stream.read(&mut bytes).await? {
            0 => return Err("the server closed the connection".into()),
            count => self.reader.push(&bytes[..count]),
        }
        Ok(())
    }

    async fn digest(&mut self, tally: &Tally) -> Result {
        while let Some(frame) = self.reader.next_frame()? {
            match frame.kind {
                kind::PING => {
                    let ping = Ping::decode(frame.body)?;
                    self.send(Request::Echo(ping)).await?;
                }
                kind::LOCATION => tally.update(frame.body.len(), self.sent.pop_front()),
                _ => return Err("the server refused a report".into()),
            }
        }
        Ok(())
    }
}

/// A WebSocket whose updates answer a report when they show its place.
struct Socket {
    stream: WebSocketStream<TcpStream>,
    last: Bytes,
    sent: VecDeque<(Vec<u8>, Instant)>,
}

impl Socket {
    async fn open(port: u16, path: &str) -> Result<Self> {
        let (url, config) =
            (format!("ws://127.0.0.1:{port}{path}"), WebSocketConfig::default().read_buffer_size(32 << 10));
        let (stream, _) =
            tokio_tungstenite::client_async_with_config(url, connect(port).await?, Some(config)).await?;
        Ok(Self { stream, last: Bytes::new(), sent: VecDeque::new() })
    }

    async fn wait(&mut self) -> Result {
        loop {
            if let message @ (Message::Text(_) | Message::Binary(_)) =
                self.stream.next().await.ok_or("closed")??
            {
                self.last = message.into_data();
                return Ok(());
            }
        }
    }

    /// Whether the last message was Engine.IO's ping.
    async fn answer_ping(&mut self) -> Result<bool> {
        if self.last == "2" {
            self.stream.send(Message::text("3")).await?;
        }
        Ok(self.last == "2")
    }

    async fn wait_for(&mut self, start: &[u8]) -> Result<&[u8]> {
        while !self.last.starts_with(start) {
            self.wait().await?;
            self.answer_ping().await?;
        }
        Ok(&self.last[start.len()..])
    }

    async fn report(&mut self, message: Message, sign: Vec<u8>) -> Result {
        self.sent.push_back((sign, Instant::now()));
        Ok(self.stream.send(message).await?)
    }

    fn count(&mut self, tally: &Tally, own_part: &[u8]) {
        let shown = self.sent.iter().rposition(|(sign, _)| memmem::find(own_part, sign).is_some());
        tally.update(
            self.last.len(),
            shown.and_then(|newest| Some(self.sent.drain(..=newest).next_back()?.1)),
        );
    }
}

/// A player of a Colyseus room.
pub struct Colyseus(Socket, usize);

const JOIN_ROOM: u8 = 10;
const ROOM_DATA: u8 = 13;
const ROOM_STATE_PATCH: u8 = 15;

impl Bot for Colyseus {
    async fn join(port: u16, index: usize) -> Result<Self> {
        let (mut http, mut response) = (connect(port).await?, String::new());
        let head = "POST /matchmake/joinOrCreate/places HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n";
        http.write_all(
            format!("{head}Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{{}}").as_bytes(),
        )
        .await?;
        http.read_to_string(&mut response).await?;
        let body = response.find('{').zip(response.rfind('}')).map(|(start, end)| &response[start..=end]);
        let seat: Value = serde_json::from_str(body.unwrap_or_default())?;
        let [Some(process), Some(room), Some(session)] =
            ["processId", "roomId", "sessionId"].map(|key| seat[key].as_str())
        else {
            return Err(response.into());
        };
        let mut socket = Socket::open(port, &format!("/{process}/{room}?sessionId={session}")).await?;
        socket.wait_for(&[JOIN_ROOM]).await?;
        socket.stream.send(Message::binary(vec![JOIN_ROOM])).await?;
        Ok(Self(socket, index))
    }

    async fn report(&mut self, round: u32) -> Result {
        let [x, y] = place(self.1, round);
        // MessagePack: "move", then an array of two f32.
        let message =
            [&[ROOM_DATA][..], b"\xa4move\x92\xca", &x.to_be_bytes(), b"\xca", &y.to_be_bytes()].concat();
        self.0.report(Message::binary(message), y.to_le_bytes().into()).await
    }

    async fn wait(&mut self) -> Result {
        self.0.wait().await
    }

    async fn digest(&mut self, tally: &Tally) -> Result {
        if self.0.last.starts_with(&[ROOM_STATE_PATCH]) {
            self.0.count(tally, &self.0.last.clone());
        }
        Ok(())
    }
}

/// A player of a Socket.IO world, ours or Node's. It walks in a small circle, in sight of everyone.
///
/// `PACKED` asks for our short form of `sync`, as our page does.
pub struct SocketIo<const PACKED: bool> {
    socket: Socket,
    /// How the player's entry in a sync starts.
    entry: String,
    start: Vector,
    ground: Option<Ground>,
}

impl<const PACKED: bool> Bot for SocketIo<PACKED> {
    async fn join(port: u16, index: usize) -> Result<Self> {
        let mut socket = Socket::open(port, "/socket.io/?EIO=4&transport=websocket").await?;
        socket.wait_for(b"0").await?;
        socket.stream.send(Message::text("40")).await?;
        socket.wait_for(b"40").await?;
        let hello =
            json!(["addnewplayer", {"name": format!("Bot {index}"), "type": "robot", "packed": PACKED}]);
        socket.stream.send(Message::text(format!("42{hello}"))).await?;
        let rest = socket.wait_for(br#"42["myid","#).await?;
        let mut welcome: Value = serde_json::from_slice(&rest[..rest.len() - 1])?;
        let (ground, id) = (serde_json::from_value(welcome["ground"].take())?, &welcome["myID"]);
        let me = welcome["players"].as_array().into_iter().flatten().find(|player| player["id"] == *id);
        let start = serde_json::from_value(me.ok_or("myid lacks the player")?["position"].clone())?;
        let entry = if PACKED { format!("[{id},\"") } else { format!("{{\"id\":{id},") };
        Ok(Self { socket, entry, start, ground })
    }

    async fn report(&mut self, round: u32) -> Result {
        let (sin, cos) = (round as f32 / 10.0).sin_cos();
        let [x, z] = [self.start.x + 3.0 * sin, self.start.z + 3.0 * (cos - 1.0)];
        let y = self.ground.as_ref().map_or(2.55, |ground| ground.height(x, z));
        // In centimetres, as the page sends them. Rust and JavaScript write whole numbers differently, so avoid those.
        let short = |vector: [f32; 3]| {
            vector.map(|value| (((value * 100.0).round() as i32) | 1) as f32 / 100.0).into()
        };
        let motion = Motion {
            position: short([x, y, z]),
            velocity: Vector { y: 0.0, ..short([3.0 * cos, 0.0, -3.0 * sin]) },
            direction: Vector { y: 0.0, ..short([cos, 0.0, -sin]) },
            is_grounded: true,
            ..Motion::default()
        };
        let message = Message::text(format!("42{}", serde_json::to_string(&("move", motion))?));
        let [x, y, z] = <[f32; 3]>::from(motion.position).map(|along| (along * 100.0).round());
        let sign = if PACKED { format!("[{x},{y},{z},") } else { serde_json::to_string(&motion.position)? };
        self.socket.report(message, sign.into()).await
    }

    async fn wait(&mut self) -> Result {
        self.socket.wait().await
    }

    async fn digest(&mut self, tally: &Tally) -> Result {
        let packet = self.socket.last.clone();
        if packet.starts_with(br#"42["sync""#) {
            let start = memmem::find(&packet, self.entry.as_bytes()).ok_or("a sync lacks the player")?;
            self.socket.count(tally, &packet[start..packet.len().min(start + 120)]);
        } else if !self.socket.answer_ping().await? && !packet.starts_with(br#"42["addnewplayer""#) {
            return Err(format!("the server sent {}", String::from_utf8_lossy(&packet)).into());
        }
        Ok(())
    }
}
