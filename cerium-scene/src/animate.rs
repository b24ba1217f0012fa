//! The animate task: keys and a time in, a batch of nodes' transforms or of morph weights out.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Reach, Spe, TaskManager};
use glam::Vec4;

use crate::graph::{BATCH, Link};
use crate::{Channel, Interpolation, Key, Property, Result};

/// How many clips can show in a model at once, while each fades in over the one before.
pub const LAYERS: usize = 4;

/// Tracks that a task gets at once.
const HELPING: usize = 128;

/// Every clip's channels, laid out for DMA. Copies of a model share them.
pub struct Tracks {
    keys: Buffer<Key>,
    tracks: Buffer<Track>,
}

/// A channel whose keys lie in the buffer of all keys.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Track {
    /// The node or the weight, counted from the copy's first.
    slot: u32,
    first_key: u32,
    /// One less than its keys. With none, it always has the value `held`.
    steps: u32,
    /// With these a task guesses its key. Exporters mostly space them evenly.
    start: f32,
    keys_a_second: f32,
    property: u16,
    interpolation: u16,
    /// The value when no clip sets it.
    rest: Vec4,
    held: Vec4,
}

impl Track {
    /// The first of the two keys that probably lie around `time`.
    fn guess(&self, time: f32) -> usize {
        (self.first_key + (((time - self.start) * self.keys_a_second) as u32).min(self.steps - 1)) as usize
    }

    fn property(&self) -> Property {
        Property::ALL[usize::from(self.property)]
    }
}

/// A channel, with what it sets.
pub struct Binding<'a> {
    pub channel: &'a Channel,
    pub slot: usize,
    pub rest: Vec4,
}

/// The tracks of one clip whose slots lie in one batch.
pub struct Group {
    pub batch: usize,
    pub slots: Range<usize>,
    tracks: Range<usize>,
}

/// One clip's part in one task.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    tracks: [u32; 2],
    time: f32,
    /// How much it replaces the samples before it, from 0 to 1.
    share: f32,
}

impl Sample {
    /// Without a group, it leaves the batch at rest.
    pub fn new(group: Option<&Group>, time: f32, share: f32) -> Self {
        let tracks = group.map_or([0; 2], |group| [group.tracks.start as u32, group.tracks.end as u32]);
        Self { tracks, time, share }
    }

    fn tracks(self) -> Range<usize> {
        self.tracks[0] as usize..self.tracks[1] as usize
    }
}

/// What a track can set: a node's link, or a morph weight.
pub trait Slot: Pod {
    fn set(&mut self, property: Property, value: Vec4);
    fn move_towards(&mut self, other: &Self, share: f32);
}

impl Slot for Link {
    fn set(&mut self, property: Property, value: Vec4) {
        property.set(&mut self.transform, value);
    }

    fn move_towards(&mut self, other: &Self, share: f32) {
        self.transform = self.transform.towards(other.transform, share);
    }
}

impl Slot for f32 {
    fn set(&mut self, _: Property, value: Vec4) {
        *self = value.x;
    }

    fn move_towards(&mut self, other: &Self, share: f32) {
        *self += (other - *self) * share;
    }
}

impl Tracks {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { keys: tasks.buffer(0), tracks: tasks.buffer(0) }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.keys)?;
        Ok(tasks.free(self.tracks)?)
    }

    /// Adds channels of one clip that all set nodes, or all set weights. The groups come in order.
    pub fn add(&mut self, tasks: &mut TaskManager, mut bindings: Vec<Binding>) -> Result<Vec<Group>> {
        bindings.sort_by_key(|binding| binding.slot);
        let mut groups: Vec<Group> = Vec::new();
        for Binding { channel, slot, rest } in bindings {
            let keys = if channel.is_constant() { &channel.keys[..1] } else { &channel.keys };
            let steps = keys.len() - 1;
            let track = Track {
                slot: slot as u32,
                first_key: if steps > 0 { tasks.extend(self.keys, keys)? as u32 } else { 0 },
                steps: steps as u32,
                start: keys[0].time,
                keys_a_second: steps as f32 / (keys[steps].time - keys[0].time),
                property: channel.property.number(),
                interpolation: channel.interpolation as u16,
                rest,
                held: keys[0].value,
            };
            let (track, batch) = (tasks.extend(self.tracks, &[track])?, slot / BATCH);
            match groups.last_mut() {
                Some(last) if last.batch == batch => {
                    (last.slots.end, last.tracks.end) = (slot + 1, track + 1)
                }
                _ => groups.push(Group { batch, slots: slot..slot + 1, tracks: track..track + 1 }),
            }
        }
        Ok(groups)
    }

    /// Submits a task that poses `slots` of the copy whose first slot in `buffer` is `origin`.
    pub fn submit<T: Slot>(
        &self,
        tasks: &mut TaskManager,
        (buffer, origin): (Buffer<T>, usize),
        slots: Range<usize>,
        samples: [Option<Sample>; LAYERS],
    ) {
        let (first, posed) = (slots.start, buffer.update(origin + slots.start..origin + slots.end));
        let access = (posed, self.tracks.reach(..), self.keys.reach(..));
        tasks.task("animate", access, move |spe, (pose, tracks, keys)| {
            let mut reader = Reader {
                spe,
                tracks,
                keys,
                first,
                helping: spe.alloc_stale(HELPING)?,
                pair: spe.alloc_one()?,
            };
            match samples {
                [Some(only), None, ..] if only.share == 1.0 => reader.apply(only, pose),
                _ => reader.mix(samples.into_iter().flatten(), pose),
            }
        });
    }
}

/// A task's way to the tracks.
struct Reader<'a> {
    spe: &'a Spe<'a>,
    tracks: Reach<'a, Track>,
    keys: Reach<'a, Key>,
    /// The slot at which the task's pose starts.
    first: usize,
    helping: &'a mut [Track],
    pair: &'a mut [Key; 2],
}

impl Reader<'_> {
    /// Gets a sample's tracks from `first` on, as many as fit. Returns how many.
    fn get_tracks(&mut self, sample: Sample, first: usize) -> cerium_core::Result<usize> {
        let count = HELPING.min(sample.tracks().end - first);
        self.spe.get(self.tracks, first, &mut self.helping[..count]).map(|()| count)
    }

    fn apply<T: Slot>(&mut self, sample: Sample, pose: &mut [T]) -> cerium_core::Result {
        for first in sample.tracks().step_by(HELPING) {
            let count = self.get_tracks(sample, first)?;
            // The keys lie far apart, so waiting for each in turn would be most of the task.
            for track in self.helping[..count].iter().filter(|track| track.steps > 0) {
                self.spe.prefetch(self.keys, track.guess(sample.time)..track.guess(sample.time) + 2);
            }
            for index in 0..count {
                let track = self.helping[index];
                pose[track.slot as usize - self.first]
                    .set(track.property(), self.value(&track, sample.time)?);
            }
        }
        Ok(())
    }

    /// A cross-fade. What one clip sets and another does not, the other leaves at rest.
    fn mix<T: Slot>(
        &mut self,
        samples: impl Iterator<Item = Sample> + Clone,
        pose: &mut [T],
    ) -> cerium_core::Result {
        for sample in samples.clone() {
            for first in sample.tracks().step_by(HELPING) {
                let count = self.get_tracks(sample, first)?;
                for track in &self.helping[..count] {
                    pose[track.slot as usize - self.first].set(track.property(), track.rest);
                }
            }
        }
        let (rest, layer) = (self.spe.alloc_stale(pose.len())?, self.spe.alloc_stale(pose.len())?);
        rest.copy_from_slice(pose);
        for sample in samples {
            layer.copy_from_slice(rest);
            self.apply(sample, layer)?;
            if sample.share == 1.0 {
                pose.copy_from_slice(layer);
            } else {
                pose.iter_mut().zip(&*layer).for_each(|(slot, other)| slot.move_towards(other, sample.share));
            }
        }
        Ok(())
    }

    /// A guess, and then a binary search by DMA, so that a track may have more keys than a local store holds.
    fn value(&mut self, track: &Track, time: f32) -> cerium_core::Result<Vec4> {
        if track.steps == 0 {
            return Ok(track.held);
        }
        // The pair that we want starts at one of `low..=high`.
        let (mut low, mut high) = (track.first_key as usize, (track.first_key + track.steps - 1) as usize);
        let mut next = track.guess(time);
        loop {
            self.spe.get(self.keys, next, self.pair)?;
            if time < self.pair[0].time && next > low {
                high = next - 1;
            } else if time >= self.pair[1].time && next < high {
                low = next + 1;
            } else {
                let curve = Interpolation::ALL[usize::from(track.interpolation)];
                return Ok(curve.between(track.property(), self.pair, time));
            }
            next = low.midpoint(high);
        }
    }
}
