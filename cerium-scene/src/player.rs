//! Which clips play in one copy of a model, and how far each has faded in.

use std::ops::Range;

use crate::animate::{Group, LAYERS, Sample};

/// How to play a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// The seconds that it takes to replace what is playing.
    pub fade: f32,
    /// Seconds of the clip for each second of the scene. Zero holds one pose, and less plays backwards.
    pub speed: f32,
    /// Whether it starts again at its end. If not, it stays there.
    pub looping: bool,
    /// The second of the clip to start at.
    pub from: f32,
}

impl Default for Play {
    fn default() -> Self {
        Self { fade: 0.0, speed: 1.0, looping: true, from: 0.0 }
    }
}

impl Play {
    /// Loops, and fades in over `seconds`.
    pub fn fading(seconds: f32) -> Self {
        Self { fade: seconds, ..Self::default() }
    }
}

/// A clip that a scene holds.
pub struct ClipInfo {
    /// May be empty.
    pub name: String,
    /// Its length, in seconds.
    pub duration: f32,
    /// Its tracks for [`NODES`] and for [`WEIGHTS`].
    pub(crate) groups: [Vec<Group>; 2],
}

pub const NODES: usize = 0;
pub const WEIGHTS: usize = 1;

/// A clip that is playing, over those that were started before it.
#[derive(Clone, Copy)]
pub struct Layer {
    /// With none, it is the pose at rest.
    pub clip: Option<usize>,
    pub play: Play,
    /// The scene's time when it began.
    pub start: f64,
}

impl Layer {
    fn share(&self, now: f64) -> f32 {
        if self.play.fade > 0.0 { ((now - self.start) as f32 / self.play.fade).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// The second of its clip that shows. Rounding to a key's precision comes last, so that it stays exact.
    pub fn time(&self, now: f64, duration: f32) -> f32 {
        let seconds = f64::from(self.play.from) + (now - self.start) * f64::from(self.play.speed);
        if !self.play.looping {
            return (seconds as f32).min(duration).max(0.0);
        }
        let time = seconds.rem_euclid(duration.into()) as f32;
        if time < duration { time } else { 0.0 }
    }
}

#[derive(Default)]
pub struct Player {
    /// From the oldest to the newest.
    layers: Vec<Layer>,
}

impl Player {
    pub fn clear(&mut self) {
        self.layers.clear();
    }

    pub fn newest(&self) -> Option<&Layer> {
        self.layers.last()
    }

    pub fn is_full(&self) -> bool {
        self.layers.len() == LAYERS
    }

    /// There must be room.
    pub fn push(&mut self, layer: Layer) {
        self.layers.push(layer);
    }

    /// Ends the oldest fade at once, so that the next [`retire`](Self::retire) makes room.
    pub fn hurry(&mut self) {
        self.layers[1].play.fade = 0.0;
    }

    /// Forgets the layers that another hides. It follows a pose, which has put what they moved back to rest.
    pub fn retire(&mut self, now: f64) {
        if let Some(whole) = self.layers.iter().rposition(|layer| layer.share(now) == 1.0) {
            self.layers[whole].play.fade = 0.0;
            let at_rest = self.layers[whole].clip.is_none();
            self.layers.drain(..whole + usize::from(at_rest));
        }
    }

    /// The work of one task for each batch, of nodes or of weights, that any layer moves.
    pub fn batches<'a>(
        &'a self,
        clips: &'a [ClipInfo],
        kind: usize,
        now: f64,
    ) -> impl Iterator<Item = (Range<usize>, [Option<Sample>; LAYERS])> + 'a {
        let groups = move |layer: &Layer| layer.clip.map_or(&[][..], |clip| &clips[clip].groups[kind]);
        let find = move |layer: &Layer, batch: usize| {
            groups(layer).binary_search_by_key(&batch, |group| group.batch).ok().map(|at| &groups(layer)[at])
        };
        let each_once = self.layers.iter().enumerate().flat_map(move |(index, layer)| {
            let earlier = &self.layers[..index];
            groups(layer)
                .iter()
                .filter(move |own| earlier.iter().all(|other| find(other, own.batch).is_none()))
        });
        each_once.map(move |first| {
            let (mut slots, mut samples) = (first.slots.clone(), [None; LAYERS]);
            for (layer, sample) in self.layers.iter().zip(&mut samples) {
                let group = find(layer, first.batch);
                if let Some(group) = group {
                    slots = slots.start.min(group.slots.start)..slots.end.max(group.slots.end);
                }
                let time = layer.clip.map_or(0.0, |clip| layer.time(now, clips[clip].duration));
                *sample = Some(Sample::new(group, time, layer.share(now)));
            }
            (slots, samples)
        })
    }
}
