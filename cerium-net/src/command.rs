//! What a game writes: a world, and one packet command for each action.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Commands, PeerId, Player, Pose};

/// A game as one player has it. Commands get it in each step, and it never leaves this machine.
pub trait World: Sized + 'static {
    /// The game's name and version. Only players with the same can meet.
    const GAME: &'static str;

    /// What all players agree on, such as the scores. Only [`Command::settle`] changes it.
    ///
    /// Keep it to types that do not depend on the machine: a `BTreeMap` has one order, and a `HashMap` has not.
    type Shared: Default + Serialize + DeserializeOwned + Send;

    /// Lists the game's commands: `commands.add::<Laser>().add::<Shot>();`
    fn commands(commands: &mut Commands<Self>);
}

/// One networked action.
///
/// When a player launches it, every other player gets a copy. In each frame the owner's copy takes an
/// [`original`](Self::original) step and the others a [`remote`](Self::remote) one, each on its own fields.
/// The [judge](Self::JUDGE)'s copy [decides](Step::decide) the outcome, and tells the other copies. Then the
/// verdict is [settled](Self::settle) in the shared state.
pub trait Command<W: World>: Serialize + DeserializeOwned + Send + 'static {
    /// What the judge found. It is all that is sent after the launch.
    type Outcome: Serialize + DeserializeOwned + Send + 'static;

    /// Whose copy decides.
    const JUDGE: Judge<Self>;

    /// Seconds after which a copy ends if there is no verdict.
    const TIMEOUT: f32 = 5.0;

    /// Seconds for which a copy goes on to show the verdict. It always takes one step that sees it.
    const PLAY_OUT: f32 = 0.0;

    /// Whether its launch and its verdict go out at once. If not, they wait for the next pose and share its
    /// packet, which takes a fifth of the bytes. Others see the owner later than that anyway.
    const PROMPT: bool = true;

    /// A step of the owner's copy.
    fn original(&mut self, step: &mut Step<W, Self::Outcome>);

    /// A step of anyone else's copy.
    fn remote(&mut self, step: &mut Step<W, Self::Outcome>);

    /// Changes the shared state. Every peer settles the same verdicts, once each and in the same order.
    ///
    /// So where two conflict, look at the state and leave it alone if the other came first. Use nothing but the
    /// arguments, and trust the outcome no more than you trust the player who judged it. Never let the state
    /// outgrow [`SHARED_BYTES`](crate::limits::SHARED_BYTES), or the next player to send it is out of the room.
    fn settle(verdict: &Verdict<Self::Outcome>, shared: &mut W::Shared);
}

/// Whose copy of a command decides its outcome.
pub enum Judge<C> {
    /// The player who launched it. This suits a fast attack: what you aimed at is what you hit.
    Owner,
    /// The player whom this function names. This suits a slow attack: what you dodged has missed you.
    Victim(fn(&C) -> PeerId),
    /// Whoever decides first, as in a race for a prize. All copies wait to hear who that was.
    Anyone,
}

/// An outcome, and whom it concerns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict<O> {
    /// Who launched the command.
    pub owner: PeerId,
    /// Who decided it.
    pub judge: PeerId,
    /// What was decided.
    pub outcome: O,
}

/// What a copy of a command sees and can do in one frame.
pub struct Step<'a, W: World, O> {
    /// This machine's game.
    pub world: &'a mut W,
    /// What all agree on.
    pub shared: &'a W::Shared,
    /// Who is in the room.
    pub players: &'a [Player],
    /// The player at this machine.
    pub me: PeerId,
    /// The player who launched the command.
    pub owner: PeerId,
    /// Seconds since the last frame, but at most a quarter.
    pub dt: f32,
    /// Seconds for which the command has run.
    pub age: f32,
    /// The verdict, once this copy has heard it.
    pub verdict: Option<&'a Verdict<O>>,
    /// Seconds since then.
    pub played: f32,
    pub(crate) judging: bool,
    pub(crate) decision: Option<O>,
    pub(crate) ended: bool,
}

impl<W: World, O> Step<'_, W, O> {
    /// Where a player is: exactly if it is us, and otherwise as shown here, a little late.
    pub fn pose(&self, player: PeerId) -> Option<Pose> {
        self.players.iter().find(|other| other.id == player)?.pose
    }

    /// Whether this copy is a judge that has yet to decide.
    pub fn is_judging(&self) -> bool {
        self.judging
    }

    /// Gives the verdict. This does nothing unless the copy [is judging](Self::is_judging).
    pub fn decide(&mut self, outcome: O) {
        if std::mem::take(&mut self.judging) {
            self.decision = Some(outcome);
        }
    }

    /// Ends this copy now. The others go on until they end themselves, hear a verdict or time out.
    pub fn end(&mut self) {
        self.ended = true;
    }
}
