//! A scene for a check to step and to photograph.

use cerium::prelude::*;
use cerium::render::{Picture, Settings};
use cerium_core::{Config, Scheduler, TaskManager};

use super::plan::SPES;
use super::{Exam, Image, Outcome, require};

impl Exam {
    /// An empty scene on six SPEs, which take tasks in an order that the seed fixes.
    pub(crate) fn scene(&mut self) -> Outcome<Scene> {
        let scheduler = Scheduler::Random(self.random.u64(..));
        let mut scene = Scene::new(TaskManager::new(Config { workers: SPES, scheduler, cell_rules: false })?);
        scene.set_seed(self.random.u64(..));
        Ok(scene)
    }

    /// A number in the range, with two decimals so that it is short to read.
    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        ((least + (most - least) * self.random.f32()) * 100.0).round() / 100.0
    }
}

/// Draws at twice the size and averages, for smooth edges.
pub fn photograph(
    scene: &mut Scene,
    view: View,
    background: [u8; 3],
    [width, height]: [usize; 2],
) -> Outcome<Image> {
    let picture = Picture::new(scene.tasks(), 2 * width as u32, 2 * height as u32)?;
    scene.draw(&view.camera(), &Settings { background, ..Settings::default() }, &picture)?;
    let pixels = picture.pixels(scene.tasks())?;
    Ok(Image::from_fn(width, height, |x, y| {
        let square = [0, 1, 2 * width, 2 * width + 1].map(|step| pixels[4 * y * width + 2 * x + step]);
        [16, 8, 0, 24].map(|shift| (square.iter().map(|pixel| pixel >> shift & 255).sum::<u32>() / 4) as u8)
    }))
}

/// Fails unless two vectors are the same but for rounding.
pub fn near(what: impl std::fmt::Display, expected: Vec3, came: Vec3) -> Outcome {
    require(expected.distance(came) < 0.01, what, format_args!("{expected:.2}"), format_args!("{came:.2}"))
}
