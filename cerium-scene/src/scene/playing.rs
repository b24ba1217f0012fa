//! Playing, picking and cross-fading clips.

use cerium_render::Bounds;

use super::Scene;
use crate::player::{Layer, NODES, WEIGHTS};
use crate::{ClipInfo, Error, NodeId, Play, Result};

/// Moments of an animation that [`Scene::animated_bounds`] looks at.
const POSES: u32 = 24;
/// An error names no more clips than this.
const LISTED: usize = 100;

/// One of a model's clips. A `&str` or a `usize` turns into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipChoice<'a> {
    /// The first with this name.
    Name(&'a str),
    /// By its place in the model, from zero.
    Number(usize),
}

impl<'a> From<&'a str> for ClipChoice<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for ClipChoice<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl ClipChoice<'_> {
    fn among(self, clips: &[ClipInfo]) -> Result<usize> {
        let found = match self {
            Self::Name(name) => clips.iter().position(|clip| clip.name == name),
            Self::Number(number) => (number < clips.len()).then_some(number),
        };
        found.ok_or_else(|| {
            let names =
                clips.iter().take(LISTED).enumerate().map(|(at, clip)| format!("{at} {:?}", clip.name));
            let more = (clips.len() > LISTED).then(|| format!("and {} more", clips.len() - LISTED));
            let known =
                if clips.is_empty() { "none".into() } else { Vec::from_iter(names.chain(more)).join(", ") };
            let asked = match self {
                Self::Name(name) => format!("{name:?}"),
                Self::Number(number) => number.to_string(),
            };
            Error::NoSuchClip { asked, known }
        })
    }
}

/// Clips. Each call takes the root of a copy of a model, as [`add`](Self::add) returned it.
impl Scene {
    /// The clips that it can play.
    pub fn clips(&self, root: NodeId) -> Result<&[ClipInfo]> {
        Ok(&self.models[self.copies.all[self.copy_at(root)?].model].clips)
    }

    /// Loops a clip from its start, in place of what was playing. It begins at the scene's time.
    pub fn play<'a>(&mut self, root: NodeId, clip: impl Into<ClipChoice<'a>>) -> Result<()> {
        self.play_with(root, clip, Play::default())
    }

    /// The same with a cross-fade, at another speed, or only once.
    pub fn play_with<'a>(&mut self, root: NodeId, clip: impl Into<ClipChoice<'a>>, play: Play) -> Result<()> {
        if ![play.fade, play.speed, play.from].iter().all(|number| number.is_finite()) {
            return Err(Error::Invalid(format!("the numbers of {play:?} must be finite")));
        }
        let clip = clip.into().among(self.clips(root)?)?;
        self.begin(root, Some(clip), play)
    }

    /// Ends its clips, and puts what they moved back as the model had it.
    pub fn stop(&mut self, root: NodeId) -> Result<()> {
        self.begin(root, None, Play::default())
    }

    /// The number of the clip that it began last, unless that was stopped.
    pub fn playing(&self, root: NodeId) -> Result<Option<usize>> {
        Ok(self.copies.all[self.copy_at(root)?].player.newest().and_then(|layer| layer.clip))
    }

    /// The second of that clip that it shows. One that does not loop has ended when this is its duration.
    pub fn clip_time(&self, root: NodeId) -> Result<Option<f32>> {
        let (clips, newest) = (self.clips(root)?, self.copies.all[self.copy_at(root)?].player.newest());
        Ok(newest.and_then(|layer| Some(layer.time(self.now, clips[layer.clip?].duration))))
    }

    /// A box around everything at many moments of the clips that are playing. It leaves them as they were.
    pub fn animated_bounds(&mut self) -> Result<Bounds> {
        let lengths = self.copies.all.iter().filter_map(|copy| {
            let layer = copy.player.newest()?;
            Some(self.models[copy.model].clips[layer.clip?].duration / layer.play.speed.abs())
        });
        let step =
            f64::from(lengths.filter(|length| length.is_finite()).fold(0.0, f32::max)) / f64::from(POSES);
        let poses = if step > 0.0 { POSES } else { 1 };
        (0..poses).rev().try_fold(Bounds::EMPTY, |bounds, pose| {
            for index in 0..self.copies.animated.len() {
                self.pose(self.copies.animated[index], self.now + f64::from(pose) * step);
            }
            Ok(bounds.union(self.bounds()?))
        })
    }

    fn begin(&mut self, root: NodeId, clip: Option<usize>, play: Play) -> Result<()> {
        let copy = self.copy_at(root)?;
        if self.copies.all[copy].player.is_full() {
            self.copies.all[copy].player.hurry();
            self.advance(copy);
        }
        self.copies.all[copy].player.push(Layer { clip, play, start: self.now });
        // At once, so that a game may move the nodes that the old clip has let go of.
        self.advance(copy);
        Ok(())
    }

    /// Submits the tasks that pose every copy as it is now.
    pub(super) fn pose_clips(&mut self) {
        for index in 0..self.copies.animated.len() {
            self.advance(self.copies.animated[index]);
        }
    }

    fn advance(&mut self, copy: usize) {
        self.pose(copy, self.now);
        self.copies.all[copy].player.retire(self.now);
    }

    fn pose(&mut self, copy: usize, seconds: f64) {
        let copy = &self.copies.all[copy];
        let (clips, first_node) = (&self.models[copy.model].clips, copy.nodes.start);
        for (slots, samples) in copy.player.batches(clips, NODES, seconds) {
            slots.clone().for_each(|slot| self.graph.moved(first_node + slot));
            self.tracks.submit(&mut self.tasks, (self.graph.links, first_node), slots, samples);
        }
        for (slots, samples) in copy.player.batches(clips, WEIGHTS, seconds) {
            self.tracks.submit(
                &mut self.tasks,
                (self.renderer.weights(), copy.weights.start),
                slots,
                samples,
            );
        }
    }
}
