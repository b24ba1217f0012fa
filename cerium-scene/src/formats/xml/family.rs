//! The surfaces in the order of a model's nodes, and the nodes that other elements name.

use rayon::prelude::*;

use super::element::Element;
use super::names::Names;
use super::vocabulary::Version;
use crate::error::{At, Fault};
use crate::formats::hierarchy::{Visit, depth_first};
use crate::limits;

pub struct Family<'a> {
    /// One for each node, parents first.
    pub visits: Vec<Visit>,
    names: Names<'a>,
    /// The node that each surface becomes.
    nodes: Vec<usize>,
}

impl<'a> Family<'a> {
    pub fn new(surfaces: &'a [Element<'a>], version: Version) -> Result<Self, Fault> {
        limits::check(surfaces.len() as u64, limits::NODES as u64, "nodes")?;
        let links = surfaces.par_iter().map(|surface| {
            let [id, name, parent] = surface.values(["id", "name", "parent"]);
            let name = id.filter(|_| version == Version::Two).or(name).unwrap_or_default();
            (name, parent.filter(|parent| !["NULL", ""].contains(&&**parent)))
        });
        let (names, parents): (Vec<_>, Vec<_>) = links.unzip();
        let names = Names::new("surface", surfaces, names);

        let mut children = vec![Vec::new(); surfaces.len()];
        let mut in_order = Vec::new();
        for (index, parent) in parents.into_iter().enumerate() {
            let parent = parent.map(|name| names.find("parent", &name));
            let parent = parent.transpose().at(|| surfaces[index].place())?;
            parent.inspect(|&parent| children[parent].push(index));
            if version == Version::Two && parent.is_none_or(|parent| parent < index) {
                in_order.push(Visit { node: index, parent });
            }
        }
        // Order settles ties in depth, and which camera is first. So where version 2 can keep it, it does.
        let by_depth = depth_first(&children, None, |index| surfaces[index].place())?;
        let visits = if in_order.len() == surfaces.len() { in_order } else { by_depth };

        let mut nodes = vec![0; surfaces.len()];
        visits.iter().enumerate().for_each(|(node, visit)| nodes[visit.node] = node);
        Ok(Self { visits, names, nodes })
    }

    /// The node that an element's `surface` attribute names.
    pub fn node(&self, element: Element) -> Result<usize, Fault> {
        Ok(self.nodes[self.names.find("surface", &element.required("surface")?)?])
    }
}
