//! Chat: each line reaches each player once and in order, even if a link breaks and is made again.

use std::collections::{BTreeMap, VecDeque};

use crate::budget::Budget;
use crate::limits::{CHAT_CHARS, CHAT_RATE, GRACE, SILENCE};
use crate::mesh::{Mesh, News};
use crate::wire::{self, Heeded, Message, require};
use crate::{Error, Event, PeerId, Result};

pub(crate) struct Chat {
    /// Our recent lines with their times, to send again on a fresh link.
    recent: VecDeque<(f64, Message)>,
    said: u64,
    /// The number of each peer's last line.
    heard: BTreeMap<PeerId, u64>,
    budget: Budget,
}

impl Chat {
    const RECENT: usize = 100;

    pub fn new() -> Self {
        Self { recent: VecDeque::new(), said: 0, heard: BTreeMap::new(), budget: Budget::new(CHAT_RATE, 4.0) }
    }

    pub fn say(&mut self, mesh: &mut Mesh, text: &str) -> Result {
        let text = wire::plain("the line", text, CHAT_CHARS)?;
        if text.is_empty() {
            return Ok(());
        }
        if !self.budget.spend(mesh.now, 1.0) {
            return Err(Error::TooFast("lines of chat"));
        }
        self.said += 1;
        let line = Message::Chat { number: self.said, text: text.clone() };
        mesh.broadcast(&line);
        if self.recent.len() == Self::RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back((mesh.now, line));
        show(mesh, mesh.roster.me, text);
        Ok(())
    }

    pub fn linked(&self, mesh: &mut Mesh, peer: PeerId) {
        let since = mesh.now - SILENCE - GRACE;
        for (_, line) in self.recent.iter().filter(|(time, _)| *time > since) {
            mesh.send(peer, line);
        }
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.heard.remove(&peer);
    }

    pub fn hear(&mut self, mesh: &mut Mesh, peer: PeerId, number: u64, text: String) -> Heeded {
        require(wire::is_plain(&text, CHAT_CHARS))?;
        let last = self.heard.entry(peer).or_default();
        if number > *last {
            *last = number;
            show(mesh, peer, text);
        }
        Ok(())
    }
}

fn show(mesh: &mut Mesh, player: PeerId, text: String) {
    let name = mesh.roster.get(player).and_then(|member| member.name.clone()).unwrap_or_default();
    mesh.news.push_back(News::Event(Event::Chat { player, name, text }));
}
