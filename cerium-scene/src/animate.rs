//! The animate task: keys and a time in, a batch of nodes' transforms out.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Reach, Spe, TaskManager};

use crate::graph::{BATCH, Graph};
use crate::{Clip, Interpolation, Key, NodeId, Property, Result};

/// Tracks that a task gets at once.
const TRACKS: usize = 3 * BATCH;

/// The clips that are playing, laid out for DMA.
pub struct Animator {
    keys: Buffer<Key>,
    tracks: Buffer<Track>,
    /// One for each task.
    groups: Vec<Group>,
    moving: Vec<NodeId>,
    /// The longest clip's seconds.
    pub duration: f32,
}

/// A channel whose keys lie in the buffer of all keys.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Track {
    node: u32,
    first_key: u32,
    last_key: u32,
    /// Its clip's seconds.
    duration: f32,
    property: u16,
    interpolation: u16,
}

/// Tracks whose nodes lie close enough together for one task to hold them.
struct Group {
    nodes: Range<usize>,
    tracks: Range<usize>,
}

impl Animator {
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (keys, tracks) = (tasks.buffer(0), tasks.buffer(0));
        Self { keys, tracks, groups: Vec::new(), moving: Vec::new(), duration: 0.0 }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.keys)?;
        Ok(tasks.free(self.tracks)?)
    }

    /// Plays a model's clip on `nodes`, which are what the model's nodes have just become.
    pub fn play(&mut self, tasks: &mut TaskManager, clip: &Clip, nodes: &[NodeId]) -> Result<()> {
        let mut channels: Vec<_> = clip.channels.iter().collect();
        channels.sort_by_key(|channel| channel.node);
        for channel in channels {
            let Some(property) = Property::ALL.iter().position(|&part| part == channel.property) else {
                continue;
            };
            let node = nodes[channel.node];
            let first_key = tasks.extend(self.keys, &channel.keys)?;
            let track = Track {
                node: node.0,
                first_key: first_key as u32,
                last_key: (first_key + channel.keys.len() - 1) as u32,
                duration: clip.duration,
                property: property as u16,
                interpolation: channel.interpolation as u16,
            };
            let (track, at) = (tasks.extend(self.tracks, &[track])?, node.index());
            match self.groups.last_mut() {
                Some(Group { nodes, tracks }) if at < nodes.start + BATCH && tracks.len() < TRACKS => {
                    (nodes.end, tracks.end) = (at + 1, track + 1);
                }
                _ => self.groups.push(Group { nodes: at..at + 1, tracks: track..track + 1 }),
            }
            if self.moving.last() != Some(&node) {
                self.moving.push(node);
            }
        }
        self.duration = self.duration.max(clip.duration);
        Ok(())
    }

    /// Submits the tasks that pose every animated node as it is after `seconds`.
    pub fn pose(&self, tasks: &mut TaskManager, graph: &mut Graph, seconds: f64) {
        for Group { nodes, tracks } in &self.groups {
            let first = nodes.start;
            let access =
                (graph.links.update(nodes.clone()), self.tracks.read(tracks.clone()), self.keys.reach(..));
            tasks.task("animate", access, move |spe, (links, tracks, keys)| {
                let pair = spe.alloc_one::<[Key; 2]>()?;
                for clip in tracks.chunk_by(|a, b| a.duration == b.duration) {
                    let time = looped(seconds, clip[0].duration);
                    for track in clip {
                        track.get_keys_around(time, spe, keys, pair)?;
                        let property = Property::ALL[usize::from(track.property)];
                        let value = Interpolation::ALL[usize::from(track.interpolation)]
                            .between(property, pair, time);
                        property.set(&mut links[track.node as usize - first].transform, value);
                    }
                }
                Ok(())
            });
        }
        self.moving.iter().for_each(|&node| graph.moved(node));
    }
}

impl Track {
    /// A binary search by DMA, so that a track may have more keys than a local store holds.
    fn get_keys_around(
        &self,
        time: f32,
        spe: &Spe,
        keys: Reach<Key>,
        pair: &mut [Key; 2],
    ) -> cerium_core::Result {
        let (mut before, mut after) = (self.first_key as usize, self.last_key as usize);
        while after - before > 1 {
            let middle = before.midpoint(after);
            spe.get(keys, middle, &mut pair[..1])?;
            *(if pair[0].time <= time { &mut before } else { &mut after }) = middle;
        }
        spe.get(keys, before, &mut pair[..1])?;
        spe.get(keys, after, &mut pair[1..])
    }
}

/// The time within a clip that loops. Rounding to a key's precision comes last, so that it stays exact.
fn looped(seconds: f64, duration: f32) -> f32 {
    let time = seconds.rem_euclid(duration.into()) as f32;
    if time < duration { time } else { 0.0 }
}
