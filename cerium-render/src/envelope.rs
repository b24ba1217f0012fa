//! A box that holds a mesh in any pose, found without touching its vertices.
//!
//! A morph target moves no vertex further than the box around its offsets. A skinned vertex is an average
//! of where its joints would each take it, so it stays in a box around all the joints' own boxes.

use crate::lanes::Line;
use crate::meshlet::{Summary, offset};
use crate::{Bounds, Draw, JointMatrix, Mesh};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Where a mesh's boxes lie in the library, a line each: first its morph targets', then its joints'.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Envelope {
    pub first_line: u32,
    pub targets: u32,
    pub joints: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct NumberedBox {
    number: u32,
    centre: Vec3,
    reach: Vec3,
    padding: [u32; 9],
}

impl Envelope {
    /// The lines count from zero.
    pub fn around(mesh: &Mesh) -> (Self, Vec<Line>) {
        let vertices = 0..mesh.positions.len();
        let targets = mesh.morph_targets.iter().map(|target| &target.positions);
        let targets = targets.map(|list| Bounds::around(vertices.clone().map(|vertex| offset(list, vertex))));
        let mut joints = vec![Bounds::EMPTY; mesh.joints()];
        if !joints.is_empty() {
            for (vertex, &at) in mesh.positions.iter().enumerate().filter(|(_, at)| at.is_finite()) {
                for joint in mesh.pulls(vertex).map(|pull| pull.joint as usize) {
                    joints[joint] = joints[joint].union(Bounds { min: at, max: at });
                }
            }
        }
        let [targets, joints] = [targets.collect(), joints].map(|boxes: Vec<Bounds>| {
            let used = (0..).zip(boxes).filter(|(_, bounds)| !bounds.is_empty());
            Vec::from_iter(used.map(|(number, bounds)| {
                let (centre, reach) = (bounds.centre(), bounds.reach());
                bytemuck::cast(NumberedBox { number, centre, reach, padding: [0; 9] })
            }))
        });
        let envelope = Self { first_line: 0, targets: targets.len() as u32, joints: joints.len() as u32 };
        (envelope, [targets, joints].concat())
    }
}

/// The box around a draw, in the world. The closures fetch by index: a sight task's by DMA, the PPE's in place.
pub fn posed<E>(
    summary: &Summary,
    draw: &Draw,
    mut line: impl FnMut(usize) -> Result<Line, E>,
    mut joint: impl FnMut(usize) -> Result<JointMatrix, E>,
    mut weight: impl FnMut(usize) -> Result<f32, E>,
) -> Result<Bounds, E> {
    let Envelope { first_line, targets, joints } = summary.envelope;
    let mut fetch = |index: u32| line((first_line + index) as usize).map(bytemuck::cast::<_, NumberedBox>);
    let (mut shift, mut growth) = (Vec3::ZERO, Vec3::ZERO);
    if let Some(first) = draw.first_weight() {
        for index in 0..targets {
            let target = fetch(index)?;
            let weight = weight(first + target.number as usize)?;
            (shift, growth) = (shift + target.centre * weight, growth + target.reach * weight.abs());
        }
    }
    let morphed = |centre: Vec3, reach: Vec3| Bounds {
        min: centre + shift - (reach + growth),
        max: centre + shift + (reach + growth),
    };
    let Some(first) = draw.first_joint().filter(|_| joints > 0) else {
        return Ok(morphed(summary.centre.into(), summary.reach.into()).transformed(&draw.world()));
    };
    (targets..targets + joints).try_fold(Bounds::EMPTY, |bounds, index| {
        let NumberedBox { number, centre, reach, .. } = fetch(index)?;
        Ok(bounds.union(morphed(centre, reach).transformed(&joint(first + number as usize)?.into())))
    })
}
