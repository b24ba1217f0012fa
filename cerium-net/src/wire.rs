//! What peers say to each other. No message names its sender: the link does.

use std::net::SocketAddr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Error, Lane, PeerId, Reason, Result, limits};

/// Changes whenever anything in this file does.
pub(crate) const PROTOCOL: u32 = 1;

/// Rulings in one message.
pub(crate) const BATCH: usize = 256;

/// Bytes of a model in one message.
pub(crate) const PIECE: usize = 16 << 10;

/// What a peer did wrong, for which it is dropped.
pub(crate) type Heeded<T = ()> = std::result::Result<T, Reason>;

pub(crate) fn require(allowed: bool) -> Heeded {
    if allowed { Ok(()) } else { Err(Reason::Malformed) }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    /// Opens every link. It must stay first and as it is, so that any two versions can tell that they differ.
    Version(String),
    /// Follows it. A newcomer has no standing.
    Hello {
        name: String,
        standing: Option<Standing>,
    },
    /// The host lets a newcomer in.
    Welcome {
        standing: Standing,
        seats: u8,
        time: Ticks,
        known: Vec<Introduction>,
    },
    /// The host turns a newcomer away from a room of this many.
    Full(u8),
    /// Any other member sends a newcomer on to the host.
    Ask(SocketAddr),
    /// Other members. The first of these also says that our `Hello` was accepted.
    Known(Vec<Introduction>),

    /// Starts the remote copy of a command.
    Launch {
        number: u64,
        kind: u8,
        age_ms: u16,
        command: ByteBuf,
    },
    /// From a judge to everyone.
    Ruling(Ruling),
    /// From a judge to its host: those that the host's ledger lacks.
    Rulings(Vec<Ruling>),
    /// Asks a host for its ledger, and offers our own.
    Follow(ByteBuf),
    /// From a host to a follower.
    Ledger(ByteBuf),
    /// From a host to its followers: what it has added to its ledger since.
    Entries(Vec<Entry>),

    Chat {
        number: u64,
        text: String,
    },

    /// Our model.
    Offer(Manifest),
    Want {
        hash: Hash,
        offset: u32,
    },
    Piece {
        hash: Hash,
        offset: u32,
        bytes: ByteBuf,
    },
}

impl Message {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Chat { .. } => Lane::Chat,
            Self::Offer(_) | Self::Want { .. } | Self::Piece { .. } => Lane::Models,
            _ => Lane::Commands,
        }
    }

    /// How many small messages it counts for: more if it is long, or makes its receiver work.
    pub fn cost(&self, bytes: usize) -> f64 {
        let work = match self {
            Self::Offer(_) => 500,
            Self::Follow(_) | Self::Ledger(_) => 200,
            Self::Chat { .. } | Self::Known(_) => 50,
            Self::Rulings(batch) => batch.len(),
            _ => 1,
        };
        (work + bytes / 8192) as f64
    }
}

/// A member's place in a room. The lowest rank that is present is the host.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub room: PeerId,
    pub rank: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Introduction {
    pub id: PeerId,
    pub rank: u32,
    pub address: SocketAddr,
    /// Hearsay carries its age, or peers would remind each other of the dead for ever.
    pub silent_ms: u32,
}

/// Names a launched command among all peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CommandId {
    pub owner: PeerId,
    pub number: u64,
}

/// A verdict as it travels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ruling {
    /// Counts its judge's rulings from 1, which is how a ledger takes each once.
    pub number: u64,
    /// The judge holds no earlier one, so a ledger must not wait for any.
    pub oldest: bool,
    pub command: CommandId,
    pub kind: u8,
    pub outcome: ByteBuf,
}

/// A ruling as a host passes it on. A host sends everyone's to everyone, so it pays to keep these short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub judge: Who,
    pub number: u64,
    pub command: (Who, u64),
    pub kind: u8,
    pub outcome: ByteBuf,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Who {
    /// By its place among the ledger's judges, before this entry.
    Judge(u32),
    Other(PeerId),
}

/// SHA-256.
pub(crate) type Hash = [u8; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub hash: Hash,
    pub len: u32,
}

/// A model without its images' contents, and each of those with the offset in the body where it belongs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub body: Part,
    pub images: Vec<(u32, Part)>,
}

/// A time in tenths of a millisecond. It takes the bytes that it needs, so it never wraps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ticks(pub i64);

impl Ticks {
    pub fn new(seconds: f64) -> Self {
        Self((seconds * 1e4).round() as i64)
    }

    /// Refuses what is beyond three centuries, where an `f64` would lose the ticks.
    pub fn seconds(self) -> Heeded<f64> {
        require(self.0.unsigned_abs() < 100_000_000_000_000)?;
        Ok(self.0 as f64 / 1e4)
    }
}

/// Encodes one of our own types.
pub(crate) fn encode_into(buffer: &mut Vec<u8>, value: &impl Serialize) {
    buffer.clear();
    postcard::to_io(value, buffer).expect("our types have a fixed shape, and a Vec takes any length");
}

/// Encodes one of the game's types. Others would drop us for what they cannot decode, so that is tried here.
pub(crate) fn encode_checked<T: Serialize + DeserializeOwned>(value: &T, limit: usize) -> Result<ByteBuf> {
    let name = std::any::type_name::<T>();
    let bytes = postcard::to_stdvec(value).map_err(|_| Error::Unsendable(name))?;
    Error::unless_within(name, bytes.len(), "bytes", limit)?;
    decode::<T>(&bytes).map_err(|_| Error::Unsendable(name))?;
    Ok(ByteBuf::from(bytes))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Heeded<T> {
    require(bytes.len() <= limits::MESSAGE_BYTES)?;
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Reason::Malformed),
    }
}

/// Whether a name or a line of chat is fit to show, on a terminal too.
pub(crate) fn is_plain(text: &str, most: usize) -> bool {
    text.chars().count() <= most && !text.chars().any(char::is_control)
}

/// Makes what a player typed or pasted fit to show.
pub(crate) fn plain(what: &'static str, text: &str, most: usize) -> Result<String> {
    let text = text.replace(char::is_control, " ").trim().to_owned();
    Error::unless_within(what, text.chars().count(), "characters", most)?;
    Ok(text)
}
