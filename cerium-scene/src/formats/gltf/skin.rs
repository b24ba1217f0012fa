//! A glTF skin's joints.

use glam::{Affine3A, Mat4};
use gltf::json;
use gltf::json::accessor::Type;

use super::accessor::{Accessor, Rows};
use super::document::Document;
use super::tree::Tree;
use crate::error::{At, Fault, refuse};
use crate::{Joint, Skin, limits};

pub fn read(document: &Document, entry: &json::Skin, tree: &Tree) -> Result<Skin, Fault> {
    let count = entry.joints.len();
    limits::check(count as u64, limits::JOINTS as u64, "joints")?;
    let matrices = match entry.inverse_bind_matrices {
        Some(index) => matrices(document, index, count).at(|| "inverseBindMatrices")?,
        None => vec![Mat4::IDENTITY; count],
    };
    let joints = entry.joints.iter().zip(matrices).map(|(node, matrix)| Joint {
        node: tree.placed[node.value()].expect("the tree holds every joint"),
        inverse_bind: Affine3A::from_mat4(matrix),
    });
    Ok(Skin { joints: joints.collect() })
}

fn matrices(
    document: &Document,
    index: json::Index<json::Accessor>,
    joints: usize,
) -> Result<Vec<Mat4>, Fault> {
    let accessor = Accessor::open(document, index, &[Type::Mat4])?;
    if accessor.count < joints {
        refuse!("there are {}, but the skin has {joints} joints", accessor.count);
    }
    accessor.floats::<16, _>(Rows::First(joints))
}
