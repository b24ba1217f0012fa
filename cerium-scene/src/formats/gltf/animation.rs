//! A glTF animation's channels.

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{self as json, Animation};
use gltf::json::validation::Checked;

use super::accessor::Accessor;
use super::document::{Document, known};
use crate::error::{At, Fault, refuse};
use crate::{Channel, Clip, Interpolation, Key, Property};

/// How many keys the animation claims, without reading them.
pub fn key_count(document: &Document, animation: &Animation) -> u64 {
    let samplers =
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.value()));
    let inputs = samplers.filter_map(|sampler| document.root.get(sampler.input));
    inputs.fold(0, |sum, input| sum.saturating_add(input.count.0))
}

/// `placed` gives each of the file's nodes its number in the model, if it is in the scene.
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
    let times: Vec<[f32; 1]> = input.floats(0..input.count).at(|| "input")?;
    // A channel that we leave out still counts towards the clip's length.
    clip.duration = times.iter().fold(clip.duration, |longest, &[time]| longest.max(time));

    document.get("nodes", entry.target.node)?;
    let Some(node) = placed[entry.target.node.value()] else { return Ok(()) };
    let (property, kind) = match entry.target.path {
        Checked::Valid(json::Property::Translation) => (Property::Position, Type::Vec3),
        Checked::Valid(json::Property::Rotation) => (Property::Rotation, Type::Vec4),
        Checked::Valid(json::Property::Scale) => (Property::Scale, Type::Vec3),
        Checked::Valid(json::Property::MorphTargetWeights) => return Ok(()),
        Checked::Invalid => refuse!("its path is none that glTF defines"),
    };
    let (interpolation, rows_a_key) = match known(sampler.interpolation, "interpolation")? {
        json::Interpolation::Step => (Interpolation::Step, 1),
        json::Interpolation::Linear => (Interpolation::Linear, 1),
        json::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let output = Accessor::open(document, sampler.output, &[kind]).at(|| "output")?;
    if output.count != times.len() * rows_a_key {
        refuse!(
            "its {} times need {} values, but it has {}",
            times.len(),
            times.len() * rows_a_key,
            output.count
        );
    }
    let values: Vec<Vec4> = output.floats(0..output.count).at(|| "output")?;
    let keys = times.iter().zip(values.chunks(rows_a_key)).map(|(&[time], rows)| match *rows {
        [before, value, after] => Key { time, value, slopes: [before, after] },
        _ => Key::new(time, rows[0]),
    });
    clip.channels.push(Channel::new(node, property, interpolation, keys.collect()).map_err(Fault::new)?);
    Ok(())
}
