//! The joints, and how they carry a mesh. The fox stands on the origin and faces +Z, so its left is +X.

use cerium_render::{Influence, Mesh};
use cerium_scene::{Joint, ModelNode, Skin, Transform, ramp};
use glam::{Affine3A, Vec3, vec3};

pub const HIPS: usize = 0;
pub const CHEST: usize = 1;
pub const HEAD: usize = 2;
pub const TAIL: [usize; 3] = [3, 4, 5];
pub const SCARF: [usize; 2] = [6, 7];

/// The joints that each side has its own of.
#[derive(Clone, Copy)]
pub struct Side {
    /// 1 for the left, and -1 for the right.
    pub sign: f32,
    pub ear: usize,
    pub arm: [usize; 2],
    pub leg: [usize; 3],
}

pub const SIDES: [Side; 2] = [
    Side { sign: 1.0, ear: 8, arm: [9, 10], leg: [11, 12, 13] },
    Side { sign: -1.0, ear: 14, arm: [15, 16], leg: [17, 18, 19] },
];

/// Each one's name, parent, and place at rest.
pub const JOINTS: [(&str, Option<usize>, Vec3); 20] = [
    ("Hips", None, vec3(0.0, 0.52, 0.0)),
    ("Chest", Some(HIPS), vec3(0.0, 0.7, 0.0)),
    ("Head", Some(CHEST), vec3(0.0, 0.95, 0.0)),
    ("Tail", Some(HIPS), vec3(0.0, 0.5, -0.12)),
    ("Tail.middle", Some(3), vec3(0.0, 0.5, -0.36)),
    ("Tail.tip", Some(4), vec3(0.0, 0.5, -0.6)),
    ("Scarf", Some(CHEST), vec3(0.08, 0.94, -0.15)),
    ("Scarf.tip", Some(6), vec3(0.08, 0.94, -0.38)),
    ("Ear.L", Some(HEAD), vec3(0.16, 1.34, -0.02)),
    ("Arm.L", Some(CHEST), vec3(0.19, 0.85, 0.0)),
    ("Forearm.L", Some(9), vec3(0.19, 0.68, 0.0)),
    ("Thigh.L", Some(HIPS), vec3(0.1, 0.5, 0.0)),
    ("Shin.L", Some(11), vec3(0.1, 0.29, 0.0)),
    ("Foot.L", Some(12), vec3(0.1, 0.09, 0.0)),
    ("Ear.R", Some(HEAD), vec3(-0.16, 1.34, -0.02)),
    ("Arm.R", Some(CHEST), vec3(-0.19, 0.85, 0.0)),
    ("Forearm.R", Some(15), vec3(-0.19, 0.68, 0.0)),
    ("Thigh.R", Some(HIPS), vec3(-0.1, 0.5, 0.0)),
    ("Shin.R", Some(17), vec3(-0.1, 0.29, 0.0)),
    ("Foot.R", Some(18), vec3(-0.1, 0.09, 0.0)),
];

pub fn place(joint: usize) -> Vec3 {
    JOINTS[joint].2
}

pub fn nodes_and_skin() -> (Vec<ModelNode>, Skin) {
    let node = |(name, parent, at): (&str, Option<usize>, Vec3)| {
        let transform = Transform::at(at - parent.map_or(Vec3::ZERO, place));
        ModelNode { name: name.into(), parent, transform, ..ModelNode::default() }
    };
    let joint = |node| Joint { node, inverse_bind: Affine3A::from_translation(-place(node)) };
    (JOINTS.map(node).into(), Skin { joints: (0..JOINTS.len()).map(joint).collect() })
}

/// Binds a mesh to a chain of joints. Around each joint, a vertex passes smoothly from the one before to it.
pub fn bind(mut mesh: Mesh, chain: &[usize]) -> Mesh {
    let pulls = |position: &Vec3| {
        let past = chain.windows(2).map(|link| {
            let along = place(link[1]) - place(link[0]);
            ramp(-0.45, 0.45, (position - place(link[1])).dot(along) / along.length_squared())
        });
        let past: f32 = past.sum();
        let (link, share) = (past as usize, (past.fract() * 32.0).round() / 32.0);
        let pull = |link: usize, weight| Influence { joint: chain[link.min(chain.len() - 1)] as u32, weight };
        [pull(link, 1.0 - share), pull(link + 1, share)]
    };
    mesh.influences = mesh.positions.iter().flat_map(pulls).collect();
    mesh
}
