//! Which of a file's scenes, clips and cameras to show.

use cerium_scene::Model;

/// Each is a name, or a number from 0. Where there is none, the file's own choice holds.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// One of the file's scenes.
    pub scene: Option<String>,
    /// One of its animations.
    pub clip: Option<String>,
    /// One of that scene's cameras.
    pub camera: Option<String>,
}

/// The names of a model's scenes, clips or cameras.
pub struct Menu<'a> {
    what: &'static str,
    names: Vec<&'a str>,
}

impl<'a> Menu<'a> {
    pub fn scenes(model: &'a Model) -> Self {
        Self { what: "scene", names: model.scenes.iter().map(|scene| &*scene.name).collect() }
    }

    pub fn clips(model: &'a Model) -> Self {
        Self { what: "clip", names: model.clips.iter().map(|clip| &*clip.name).collect() }
    }

    /// Those of the scene that it shows.
    pub fn cameras(model: &'a Model) -> Self {
        let cameras =
            model.nodes.iter().zip(model.shown()).filter(|(node, shown)| *shown && node.lens.is_some());
        Self { what: "camera", names: cameras.map(|(node, _)| &*node.name).collect() }
    }

    /// The entry with this name, else with it in another letter case, else with this number.
    pub fn find(&self, wanted: &Option<String>) -> Result<Option<usize>, String> {
        let Some(wanted) = wanted else { return Ok(None) };
        let found = (self.names.iter().position(|name| name == wanted))
            .or_else(|| self.names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
            .or_else(|| wanted.parse().ok().filter(|&number| number < self.names.len()));
        found.map(Some).ok_or_else(|| {
            let entries = self.names.iter().enumerate().map(|(number, name)| format!("{number} {name:?}"));
            let entries =
                if self.names.is_empty() { "none".into() } else { Vec::from_iter(entries).join(", ") };
            format!("there is no {} {wanted:?}; it has {entries}", self.what)
        })
    }

    /// The entry `step` places on, round the end. `None` if there is no other.
    pub fn after(&self, present: usize, step: isize) -> Option<usize> {
        let count = self.names.len() as isize;
        (count > 1).then(|| (present as isize + step).rem_euclid(count) as usize)
    }

    /// What [`find`](Self::find) knows an entry by: its name if that will do, which outlasts a change of order.
    pub fn key(&self, entry: usize) -> Option<String> {
        let name = self.names.get(entry).filter(|name| !name.is_empty()).map(|&name| name.to_owned());
        if self.find(&name) == Ok(Some(entry)) { name } else { Some(entry.to_string()) }
    }

    /// An entry, for the window's title, if there are at least `least`.
    pub fn label(&self, entry: usize, least: usize) -> Option<String> {
        let key = self.key(entry).filter(|_| self.names.len() >= least)?;
        Some(format!("{} {key}", self.what))
    }
}
