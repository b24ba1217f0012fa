//! A glTF animation's channels.

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{self as json, Animation};
use gltf::json::validation::Checked;

use super::accessor::{Accessor, Rows};
use super::document::{Document, known};
use super::node;
use crate::error::{At, Fault, refuse};
use crate::{Channel, Clip, Interpolation, Key, Property};

/// How many keys the animation claims, without reading them. Each morph weight has keys of its own.
pub fn key_count(document: &Document, animation: &Animation) -> u64 {
    let rows = |index| document.root.get(index).map_or(0, |accessor: &gltf::json::Accessor| accessor.count.0);
    let samplers =
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.value()));
    let keys = samplers.map(|sampler| {
        let is_cubic = sampler.interpolation == Checked::Valid(json::Interpolation::CubicSpline);
        rows(sampler.input).max(rows(sampler.output) / if is_cubic { 3 } else { 1 })
    });
    keys.fold(0, u64::saturating_add)
}

/// `placed` gives each of the file's nodes its number in the model, if it is there.
pub fn read(document: &Document, animation: &Animation, placed: &[Option<usize>]) -> Result<Clip, Fault> {
    let mut clip = Clip { name: animation.name.clone().unwrap_or_default(), ..Clip::default() };
    for (index, entry) in animation.channels.iter().enumerate() {
        add_channel(&mut clip, document, animation, entry, placed).at(|| format!("channels[{index}]"))?;
    }
    Ok(clip)
}

fn add_channel(
    clip: &mut Clip,
    document: &Document,
    animation: &Animation,
    entry: &json::Channel,
    placed: &[Option<usize>],
) -> Result<(), Fault> {
    let Some(sampler) = animation.samplers.get(entry.sampler.value()) else {
        refuse!("samplers[{}] does not exist", entry.sampler);
    };
    let input = Accessor::open(document, sampler.input, &[Type::Scalar]).at(|| "input")?;
    let times = input.floats::<1, f32>(Rows::First(input.count)).at(|| "input")?;
    // A channel that we leave out still counts towards the clip's length.
    clip.duration = times.iter().fold(clip.duration, |longest, &time| longest.max(time));

    let target = document.get("nodes", entry.target.node)?;
    let Some(node) = placed[entry.target.node.value()] else { return Ok(()) };
    let (properties, kind): (Vec<Property>, _) = match entry.target.path {
        Checked::Valid(json::Property::Translation) => (vec![Property::Position], Type::Vec3),
        Checked::Valid(json::Property::Rotation) => (vec![Property::Rotation], Type::Vec4),
        Checked::Valid(json::Property::Scale) => (vec![Property::Scale], Type::Vec3),
        Checked::Valid(json::Property::MorphTargetWeights) => {
            ((0..node::morph_targets(document, target)? as u16).map(Property::Weight).collect(), Type::Scalar)
        }
        Checked::Invalid => refuse!("its path is none that glTF defines"),
    };
    if properties.is_empty() {
        return Ok(());
    }
    let (interpolation, parts) = match known(sampler.interpolation, "interpolation")? {
        json::Interpolation::Step => (Interpolation::Step, 1),
        json::Interpolation::Linear => (Interpolation::Linear, 1),
        json::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let output = Accessor::open(document, sampler.output, &[kind]).at(|| "output")?;
    let (width, rows_a_key) = (properties.len(), properties.len() * parts);
    if output.count != times.len() * rows_a_key {
        let (times, values) = (times.len(), output.count);
        refuse!("its {times} times need {} values, but it has {values}", times * rows_a_key);
    }
    let values = output.floats::<4, Vec4>(Rows::First(output.count)).at(|| "output")?;
    // A cubic key has all its slopes before, then all its values, then all its slopes after.
    for (column, property) in properties.into_iter().enumerate() {
        let keys = times.iter().zip(values.chunks(rows_a_key)).map(|(&time, rows)| match parts {
            1 => Key::new(time, rows[column]),
            _ => Key { time, value: rows[width + column], slopes: [rows[column], rows[2 * width + column]] },
        });
        clip.channels.push(Channel::new(node, property, interpolation, keys.collect()).map_err(Fault::new)?);
    }
    Ok(())
}
