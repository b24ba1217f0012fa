//! Skins and clips.

use glam::{Affine3A, Vec4};

use super::element::Element;
use super::family::Family;
use super::numbers::{self, float, required, vector, vectors};
use super::tag::Tag;
use super::vocabulary::{INTERPOLATIONS, PROPERTIES, meaning};
use crate::error::{Fault, refuse};
use crate::formats::in_parallel;
use crate::{Channel, Clip, Interpolation, Joint, Key, Property, Skin, limits};

pub fn skin(skin: Element, family: &Family) -> Result<Skin, Fault> {
    limits::check(skin.children().count() as u64, limits::JOINTS as u64, "joints")?;
    let joint = |bind| {
        let inverse_bind = vector(Some(bind))?.map_or(Affine3A::IDENTITY, |m| Affine3A::from_cols_array(&m));
        Ok(Joint { node: bind.read(|bind| family.node(bind))?, inverse_bind })
    };
    Ok(Skin { joints: skin.children().map(joint).collect::<Result<_, Fault>>()? })
}

pub fn clips(root: Element, family: &Family) -> Result<Vec<Clip>, Fault> {
    let clips: Vec<_> = root.children_named(Tag::Clip).collect();
    let channels = clips.iter().flat_map(|clip| clip.children());
    let mut keys = 0;
    for channel in channels {
        keys += u64::from(required::<u32>(channel, "size").unwrap_or(0));
        limits::check(keys, limits::KEYS, "animation keys").map_err(|fault| channel.trace(fault))?;
    }
    in_parallel(&clips, |element| element.read(|element| clip(element, family)))
}

fn clip(clip: Element, family: &Family) -> Result<Clip, Fault> {
    let elements: Vec<_> = clip.children().collect();
    let channels = in_parallel(&elements, |element| element.read(|element| channel(element, family)))?;
    let last = channels.iter().filter_map(|channel| channel.keys().last()).map(|key| key.time);
    let duration = float(clip, "duration")?.unwrap_or(last.fold(0.0, f32::max));
    if duration < 0.0 {
        refuse!("its duration is negative");
    }
    Ok(Clip { name: clip.title().into_owned(), duration, channels })
}

fn channel(channel: Element, family: &Family) -> Result<Channel, Fault> {
    let node = family.node(channel)?;
    channel.required("property")?;
    let mut property = meaning(channel, "property", PROPERTIES)?;
    if let Property::Weight(target) = &mut property {
        let morph = required::<u32>(channel, "morph")?;
        limits::check(u64::from(morph) + 1, limits::MORPH_TARGETS as u64, "morph targets")?;
        *target = morph as u16;
    }
    let interpolation = meaning(channel, "interpolation", INTERPOLATIONS)?;
    let (size, width) = (required::<u32>(channel, "size")? as usize, width(property));

    let [times, values, before, after] = channel.single([Tag::Time, Tag::Value, Tag::Before, Tag::After])?;
    let rows = |list| numbers::read::<f32, f32>(list, |found| numbers::expect(found, size, width));
    let (times, values, slopes) =
        (vectors::<f32>(times, size)?, rows(values)?, [rows(before)?, rows(after)?]);
    if times.len() < size || values.len() < size {
        refuse!("size is {size}, but it lacks the numbers of a <time> or a <value>");
    }
    if interpolation == Interpolation::Cubic && slopes.iter().any(|slopes| slopes.len() < size) {
        refuse!("it is cubic, but lacks the numbers of a <before> or an <after>");
    }
    let row = |list: &Vec<f32>, key: usize| {
        let row = list.get(key * width..(key + 1) * width).unwrap_or_default();
        Vec4::from_array(std::array::from_fn(|axis| row.get(axis).copied().unwrap_or(0.0)))
    };
    let key =
        |(key, time)| Key { time, value: row(&values, key), slopes: slopes.each_ref().map(|s| row(s, key)) };
    Channel::new(node, property, interpolation, times.into_iter().enumerate().map(key).collect())
        .map_err(Fault::new)
}

/// How many numbers a key's value has.
pub fn width(property: Property) -> usize {
    match property {
        Property::Weight(_) => 1,
        Property::Position | Property::Scale => 3,
        Property::Rotation => 4,
    }
}
