//! Animations as plain data: keys over time, and the curve between two keys.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec4};

use crate::{Error, Result, Transform};

/// One animation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// May be empty.
    pub name: String,
    /// Seconds until it starts again.
    pub duration: f32,
    /// What moves.
    pub channels: Vec<Channel>,
}

/// How one property of one node changes over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    pub(crate) keys: Vec<Key>,
}

/// What a channel sets: a part of the node's [`Transform`], or one of its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// The position, from a key's x, y and z.
    Position,
    /// The rotation: a key is a quaternion.
    Rotation,
    /// The scale, from a key's x, y and z.
    Scale,
    /// The weight of the morph target with this number, from a key's x.
    Weight(u16),
}

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It stays, then jumps.
    Step,
    /// At a steady speed; a rotation goes the short way round.
    Linear,
    /// On the cubic Hermite curve given by the keys' slopes.
    Cubic,
}

/// A value at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Key {
    /// Seconds from the clip's start.
    pub time: f32,
    /// See [`Property`].
    pub value: Vec4,
    /// The change a second just before and just after the key. Only cubic channels read it.
    pub slopes: [Vec4; 2],
}

impl Key {
    /// A key without slopes.
    pub fn new(time: f32, value: Vec4) -> Self {
        Self { time, value, ..Self::default() }
    }
}

impl Channel {
    /// A channel for one of [`Model::nodes`](crate::Model::nodes). It needs a key, and its keys in order.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        keys: Vec<Key>,
    ) -> Result<Self> {
        if keys.is_empty() {
            return Err(Error::Invalid("a channel needs at least one key".into()));
        }
        if let Some(index) = keys.windows(2).position(|pair| !pair.is_sorted_by_key(|key| key.time)) {
            return Err(Error::Invalid(format!("key {} is earlier than the key before it", index + 1)));
        }
        Ok(Self { node, property, interpolation, keys })
    }

    /// The node that it moves.
    pub fn node(&self) -> usize {
        self.node
    }

    /// What it sets.
    pub fn property(&self) -> Property {
        self.property
    }

    /// How it gets from key to key.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Its keys, in order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Exporters write every property of every joint, and most never change.
    pub(crate) fn is_constant(&self) -> bool {
        let may_bend = self.interpolation == Interpolation::Cubic && self.keys.len() > 1;
        !may_bend && self.keys.iter().all(|key| key.value == self.keys[0].value)
    }
}

impl Property {
    /// In the order of their numbers, by which tasks know them.
    pub(crate) const ALL: [Self; 4] = [Self::Position, Self::Rotation, Self::Scale, Self::Weight(0)];

    pub(crate) fn number(self) -> u16 {
        match self {
            Self::Position => 0,
            Self::Rotation => 1,
            Self::Scale => 2,
            Self::Weight(_) => 3,
        }
    }

    pub(crate) fn set(self, transform: &mut Transform, value: Vec4) {
        match self {
            Self::Position => transform.position = value.truncate(),
            Self::Rotation => transform.rotation = rotation(value),
            Self::Scale => transform.scale = value.truncate(),
            Self::Weight(_) => {}
        }
    }
}

impl Interpolation {
    /// In the order of their numbers, by which tasks know them.
    pub(crate) const ALL: [Self; 3] = [Self::Step, Self::Linear, Self::Cubic];

    /// The value at `time`, from the keys on either side. Outside them, the nearer one holds.
    pub(crate) fn between(self, property: Property, [from, to]: &[Key; 2], time: f32) -> Vec4 {
        if time >= to.time {
            return to.value;
        }
        if time <= from.time {
            return from.value;
        }
        let gap = to.time - from.time;
        let t = (time - from.time) / gap;
        match (self, property) {
            (Self::Step, _) => from.value,
            (Self::Linear, Property::Rotation) => rotation(from.value).slerp(rotation(to.value), t).into(),
            (Self::Linear, _) => from.value + (to.value - from.value) * t,
            (Self::Cubic, _) => {
                let rest = 1.0 - t;
                let bend = (from.slopes[1] * rest - to.slopes[0] * t) * (gap * t * rest);
                from.value + (to.value - from.value) * (t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}

/// Quantised keys and cubic curves stray from length one.
fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}
