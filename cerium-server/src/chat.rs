//! Chat: a Socket.IO service of its own, which shares no state with the world and needs no database.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;

use cerium_net::Budget;
use futures_util::StreamExt;
use parking_lot::Mutex;
use redis::RedisResult;
use serde::{Deserialize, Serialize};
use socketioxide::SocketIo;
use socketioxide::extract::{SocketRef, TryData};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::bus::{self, Bus};
use crate::sockets::{self, Endpoint};
use crate::{clock, limits, metrics, text};

/// The event `chat`, either way.
#[derive(Serialize, Deserialize)]
struct Line {
    name: String,
    text: String,
}

/// The endpoint of chat. With a bus, it starts a task that exchanges lines with other nodes.
pub fn open(bus: Option<Bus>, thread: Handle, most: u32) -> Endpoint {
    let (endpoint, io) = sockets::open("/chat", thread, most);
    let (outbox, lines) = mpsc::channel(limits::QUEUED_EVENTS);
    if let Some(bus) = bus {
        tokio::spawn(relay(bus, io.clone(), lines));
    }
    io.ns("/", move |socket: SocketRef| {
        let budget = Arc::new(Mutex::new(limits::CHAT_LINES));
        socket.on("chat", async move |socket: SocketRef, io: SocketIo, TryData(line): TryData<Line>| {
            metrics::MESSAGES.add(1);
            let line = check(line.ok(), &mut budget.lock());
            match line {
                Ok(line) => {
                    _ = io.emit("chat", &line).await;
                    _ = outbox.try_send(line);
                }
                Err(why) => _ = socket.emit("notice", &why),
            }
        });
        ready(())
    });
    endpoint
}

fn check(line: Option<Line>, budget: &mut Budget) -> Result<Line, String> {
    if !budget.spend(clock::seconds(), 1.0) {
        metrics::TOO_FAST.add(1);
        return Err("you are writing too fast".into());
    }
    let line = line.ok_or("chat takes an object with a name and a text")?;
    Ok(Line {
        name: text::line("a name", line.name.trim(), limits::NAME)?.into(),
        text: text::line("a message", line.text.trim(), limits::CHAT_LINE)?.into(),
    })
}

async fn relay(bus: Bus, io: SocketIo, mut lines: mpsc::Receiver<Line>) {
    loop {
        let Err(error) = exchange(&bus, &io, &mut lines).await;
        tracing::debug!(%error, "chat cannot reach other nodes");
        sleep(bus::BETWEEN_TRIES).await;
    }
}

async fn exchange(bus: &Bus, io: &SocketIo, lines: &mut mpsc::Receiver<Line>) -> RedisResult<Infallible> {
    let (channel, node) = (bus.name("chat"), bus::random_id());
    let (mut redis, mut messages) = bus.connect(&[&channel]).await?;
    loop {
        tokio::select! {
            Some(line) = lines.recv() => {
                let json = serde_json::to_vec(&(node, line)).expect("plain fields always encode");
                redis::cmd("PUBLISH").arg(&channel).arg(json).exec_async(&mut redis).await?;
            }
            message = messages.next() => {
                let message = message.ok_or_else(bus::hung_up)?;
                if let Ok((sender, line)) = serde_json::from_slice::<(u64, Line)>(message.get_payload_bytes())
                    && sender != node
                {
                    _ = io.emit("chat", &line).await;
                }
            }
        }
    }
}
