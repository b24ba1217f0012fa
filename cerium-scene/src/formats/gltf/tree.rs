//! Which of a file's nodes a model needs, and in what order: those of its scenes, and the joints of its skins.

use gltf::json::{self, Index};

use super::document::{Document, place};
use crate::ModelScene;
use crate::error::{At, Fault};
use crate::formats::hierarchy::{Visit, depth_first, parents};

pub struct Tree {
    /// The default scene's come first.
    pub visits: Vec<Visit>,
    /// For each of the file's nodes, its place among the visits.
    pub placed: Vec<Option<usize>>,
    /// For each visit, whether any scene shows it. The others only carry joints.
    pub shown: Vec<bool>,
    pub scenes: Vec<ModelScene>,
    /// The default scene, else the first.
    pub scene: usize,
}

impl Tree {
    pub fn new(document: &Document) -> Result<Self, Fault> {
        let root = &document.root;
        let numbers = |nodes: &[Index<json::Node>]| -> Result<Vec<usize>, Fault> {
            nodes.iter().map(|&node| document.get("nodes", node).map(|_| node.value())).collect()
        };
        let node_place = |index: usize| place("nodes", index, &root.nodes[index].name);
        let (mut children, mut scenes, mut joints) = (Vec::new(), Vec::new(), Vec::new());
        for (index, node) in root.nodes.iter().enumerate() {
            children.push(numbers(node.children.as_deref().unwrap_or_default()).at(|| node_place(index))?);
        }
        let mut last_scene = vec![None; children.len()];
        for (index, entry) in root.scenes.iter().enumerate() {
            let roots = numbers(&entry.nodes).at(|| place("scenes", index, &entry.name))?;
            if let Some(&node) = roots.iter().find(|&&node| last_scene[node].replace(index) == Some(index)) {
                return Err(
                    Fault::new(format_args!("it stands in scenes[{index}] twice")).at(node_place(node))
                );
            }
            scenes.push(ModelScene { name: entry.name.clone().unwrap_or_default(), roots });
        }
        for (index, entry) in root.skins.iter().enumerate() {
            joints.extend(numbers(&entry.joints).at(|| place("skins", index, &entry.name))?);
        }
        root.scene.map(|index| document.get("scenes", index)).transpose()?;
        let scene = root.scene.map_or(0, |index| index.value());

        let tops = match scenes.get(scene) {
            Some(first) => {
                let roots = [first].into_iter().chain(&scenes).flat_map(|scene| &scene.roots);
                Some(tops(&parents(&children, node_place)?, roots.chain(&joints)))
            }
            None => None,
        };
        let visits = depth_first(&children, tops.as_deref(), node_place)?;
        let (mut placed, mut shown) = (vec![None; children.len()], Vec::with_capacity(visits.len()));
        for (number, Visit { node, parent }) in visits.iter().enumerate() {
            placed[*node] = Some(number);
            shown.push(tops.is_none() || last_scene[*node].is_some() || parent.is_some_and(|at| shown[at]));
        }
        for scene in &mut scenes {
            scene.roots = scene.roots.iter().filter_map(|&node| placed[node]).collect();
        }
        Ok(Self { visits, placed, shown, scenes, scene })
    }
}

/// The top of each tree that holds any of `nodes`, once.
fn tops<'a>(parents: &[Option<usize>], nodes: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut climbed = vec![false; parents.len()];
    let mut top = |&node: &usize| {
        let path = std::iter::successors(Some(node), |&node| parents[node]);
        let end = path.take_while(|&node| !std::mem::replace(&mut climbed[node], true)).last();
        end.filter(|&end| parents[end].is_none())
    };
    nodes.filter_map(&mut top).collect()
}
