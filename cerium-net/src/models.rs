//! Players' models, which travel by content.
//!
//! A model is cut into its images and the rest, and offered as their hashes. A peer asks for the parts that it has
//! from nobody yet, a few pieces at a time, so that nothing piles up on the way.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;
use serde_bytes::ByteBuf;
use sha2::{Digest, Sha256};

use crate::budget::Budget;
use crate::limits::{MODEL_BYTES, MODEL_IMAGES, MODEL_RATE};
use crate::mesh::{Mesh, News};
use crate::wire::{Hash, Heeded, Manifest, Message, PIECE, Part, require};
use crate::{Error, Event, PeerId, Reason, Result};

/// Bytes that are asked of one peer and have not come yet.
const WINDOW: usize = 8 * PIECE;
/// How long one peer may take over a piece before we also ask others who have that part.
const PATIENCE: f64 = 5.0;

pub(crate) struct Models {
    own: Option<Manifest>,
    offers: BTreeMap<PeerId, Offer>,
    /// The parts of our own model and of those on offer.
    store: BTreeMap<Hash, Vec<u8>>,
    fetches: BTreeMap<PeerId, Fetch>,
    budget: Budget,
}

struct Offer {
    manifest: Manifest,
    delivered: bool,
}

struct Fetch {
    part: Part,
    bytes: Vec<u8>,
    hasher: Sha256,
    asked: usize,
    moved: f64,
}

impl Manifest {
    fn parts(&self) -> impl Iterator<Item = Part> {
        self.images.iter().map(|(_, part)| *part).chain([self.body])
    }

    fn len(&self) -> u64 {
        self.parts().map(|part| u64::from(part.len)).sum()
    }

    fn assemble(&self, store: &BTreeMap<Hash, Vec<u8>>) -> Heeded<Vec<u8>> {
        let get = |part: Part| {
            store.get(&part.hash).filter(|bytes| bytes.len() == part.len as usize).ok_or(Reason::Malformed)
        };
        let (body, mut model, mut done) = (get(self.body)?, Vec::with_capacity(self.len() as usize), 0);
        for &(offset, image) in &self.images {
            model.extend_from_slice(body.get(done..offset as usize).ok_or(Reason::Malformed)?);
            model.extend_from_slice(get(image)?);
            done = offset as usize;
        }
        model.extend_from_slice(&body[done..]);
        Ok(model)
    }
}

/// What stands between each `<image ...>` and the next tag. Any cut gives back the same bytes, so this need not
/// parse XML.
fn images(xml: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut rest = 0;
    std::iter::from_fn(move || {
        let tag = rest + memmem::find(&xml[rest..], b"<image ")?;
        let start = tag + memchr::memchr(b'>', &xml[tag..])? + 1;
        rest = start + memchr::memchr(b'<', &xml[start..])?;
        Some(start..rest)
    })
}

impl Models {
    pub fn new() -> Self {
        let (offers, store, fetches) = Default::default();
        Self { own: None, offers, store, fetches, budget: Budget::new(MODEL_RATE, 4.0) }
    }

    pub fn set(&mut self, mesh: &mut Mesh, xml: &[u8]) -> Result {
        Error::unless_within("the model", xml.len(), "bytes", MODEL_BYTES)?;
        Error::unless_within("the model", images(xml).count(), "images", MODEL_IMAGES)?;
        if !self.budget.spend(mesh.now, 1.0) {
            return Err(Error::TooFast("changes of model"));
        }
        let (mut body, mut cut, mut done) = (Vec::new(), Vec::new(), 0);
        for image in images(xml) {
            body.extend_from_slice(&xml[done..image.start]);
            done = image.end;
            cut.push((body.len() as u32, self.keep(xml[image].to_vec())));
        }
        body.extend_from_slice(&xml[done..]);
        let manifest = Manifest { body: self.keep(body), images: cut };
        mesh.broadcast(&Message::Offer(manifest.clone()));
        self.own = Some(manifest);
        self.tidy();
        Ok(())
    }

    pub fn linked(&mut self, mesh: &mut Mesh, peer: PeerId) {
        if let Some(own) = &self.own {
            mesh.send(peer, &Message::Offer(own.clone()));
        }
        if let Some(fetch) = self.fetches.get_mut(&peer) {
            fetch.asked = fetch.bytes.len();
        }
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.offers.remove(&peer);
        self.fetches.remove(&peer);
        self.tidy();
    }

    pub fn hear_offer(&mut self, peer: PeerId, manifest: Manifest) -> Heeded {
        require(manifest.images.len() <= MODEL_IMAGES && manifest.len() <= MODEL_BYTES as u64)?;
        // What we asked for while it had another model may have gone unanswered.
        if let Some(fetch) =
            self.fetches.remove(&peer).filter(|fetch| manifest.parts().any(|p| p == fetch.part))
        {
            self.fetches.insert(peer, Fetch { asked: fetch.bytes.len(), ..fetch });
        }
        self.offers.insert(peer, Offer { manifest, delivered: false });
        self.tidy();
        Ok(())
    }

    pub fn hear_want(&self, mesh: &mut Mesh, peer: PeerId, hash: Hash, offset: u32) -> Heeded {
        // It may be asking for a model that we have since changed.
        if let Some(bytes) = self.store.get(&hash) {
            let rest = bytes.get(offset as usize..).ok_or(Reason::Malformed)?;
            let bytes = ByteBuf::from(&rest[..rest.len().min(PIECE)]);
            mesh.send(peer, &Message::Piece { hash, offset, bytes });
        }
        Ok(())
    }

    pub fn hear_piece(&mut self, now: f64, peer: PeerId, hash: Hash, offset: u32, bytes: &[u8]) -> Heeded {
        if let Some(fetch) = self.fetches.get_mut(&peer)
            && (fetch.part.hash, fetch.bytes.len()) == (hash, offset as usize)
        {
            require(bytes.len() == PIECE.min(fetch.part.len as usize - fetch.bytes.len()))?;
            fetch.hasher.update(bytes);
            fetch.bytes.extend_from_slice(bytes);
            fetch.moved = now;
        }
        Ok(())
    }

    pub fn tick(&mut self, mesh: &mut Mesh) {
        let waiting = self.offers.iter().filter(|(peer, offer)| !offer.delivered && mesh.is_ready(**peer));
        for peer in Vec::from_iter(waiting.map(|(peer, _)| *peer)) {
            let conduct = self.fetch_from(mesh, peer);
            mesh.judge(peer, conduct);
        }
    }

    fn fetch_from(&mut self, mesh: &mut Mesh, peer: PeerId) -> Heeded {
        let (Some(offer), now) = (self.offers.get_mut(&peer), mesh.awake) else { return Ok(()) };
        let mut fetch = self.fetches.remove(&peer).filter(|fetch| !self.store.contains_key(&fetch.part.hash));
        if let Some(done) = fetch.take_if(|fetch| fetch.bytes.len() == fetch.part.len as usize) {
            require(Hash::from(done.hasher.finalize()) == done.part.hash)?;
            self.store.insert(done.part.hash, done.bytes);
        }
        let mut missing =
            offer.manifest.parts().filter(|part| !self.store.contains_key(&part.hash)).peekable();
        if missing.peek().is_none() {
            let xml = offer.manifest.assemble(&self.store)?;
            mesh.news.push_back(News::Event(Event::Model { player: peer, xml }));
            drop(missing);
            offer.delivered = true;
            return Ok(());
        }
        let coming = |part: &Part| self.fetches.values().any(|f| f.part == *part && now - f.moved < PATIENCE);
        let start = |part| Fetch { part, bytes: Vec::new(), hasher: Sha256::new(), asked: 0, moved: now };
        if let Some(mut fetch) = fetch.or_else(|| missing.find(|part| !coming(part)).map(start)) {
            fetch.asked = fetch.asked.max(fetch.bytes.len());
            while fetch.asked < (fetch.bytes.len() + WINDOW).min(fetch.part.len as usize) {
                mesh.send(peer, &Message::Want { hash: fetch.part.hash, offset: fetch.asked as u32 });
                fetch.asked += PIECE;
            }
            self.fetches.insert(peer, fetch);
        }
        Ok(())
    }

    fn keep(&mut self, bytes: Vec<u8>) -> Part {
        let part = Part { hash: Sha256::digest(&bytes).into(), len: bytes.len() as u32 };
        self.store.insert(part.hash, bytes);
        part
    }

    /// Frees the parts that no model uses.
    fn tidy(&mut self) {
        let manifests = self.offers.values().map(|offer| &offer.manifest).chain(&self.own);
        let used = Vec::from_iter(manifests.flat_map(Manifest::parts));
        self.store.retain(|hash, bytes| used.contains(&Part { hash: *hash, len: bytes.len() as u32 }));
    }
}
