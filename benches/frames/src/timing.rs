//! Cerium as a contender, and its clock.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use cerium::prelude::*;
use cerium::render::{Picture, Settings, Tapestry};
use cerium::tasks::{Config, TaskManager};
use image::RgbImage;
use rayon::prelude::*;

use crate::options::Options;
use crate::scenes::Stage;

/// A renderer that holds a stage, and the cameras of a round's frames.
pub trait Contender {
    fn round(&mut self, settings: &Settings) -> Result<Round>;
    /// Draws the first frame of a round, and reads it back.
    fn picture(&mut self, settings: &Settings) -> Result<RgbImage>;
}

#[derive(Clone, Copy, Default)]
pub struct Round {
    /// The mean time of a frame.
    pub ms: f64,
    pub median_ms: f64,
    pub slowest_ms: f64,
    /// The mean of a frame.
    pub dma_bytes: u64,
    pub local_store_peak: usize,
}

pub fn median(mut rounds: Vec<Round>) -> Round {
    rounds.sort_by(|a, b| a.ms.total_cmp(&b.ms));
    rounds[rounds.len() / 2]
}

fn middle(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// What `work` returns, and the milliseconds that it took.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1e3))
}

/// The way from images and meshes in memory to a picture, in milliseconds. Each is timed once, and cold.
pub struct StartUp {
    pub tapestries: f64,
    /// `Scene::add`: cutting meshlets, copying them and the tapestries to the renderer, and adding nodes.
    pub adding: f64,
    pub first_frame: f64,
}

pub struct Cerium {
    scene: Scene,
    picture: Picture,
    cameras: Vec<Camera>,
}

impl Cerium {
    pub fn start(stage: &mut Stage, frames: u32, settings: &Settings) -> Result<(Self, StartUp)> {
        let mut scene = Scene::new(TaskManager::new(Config { workers: stage.workers, ..Config::default() })?);
        let textures = stage.images.par_iter().map(|image| {
            let tapestry = Tapestry::new(image.width(), image.height(), image)?;
            Ok(Texture { name: String::new(), file: Vec::new(), tapestry })
        });
        let (textures, tapestries) = timed(|| textures.collect::<Result<_>>())?;
        stage.model.textures = textures;
        let (_, adding) = timed(|| scene.add(&stage.model))?;
        stage.model.textures.clear();

        let picture = Picture::new(scene.tasks(), stage.size[0], stage.size[1])?;
        let mut cerium = Self { scene, picture, cameras: stage.cameras(frames) };
        let first_frame = cerium.draw(0, settings)?;
        Ok((cerium, StartUp { tapestries, adding, first_frame }))
    }

    /// A file's first frames, through its own camera.
    pub fn open(file: &Path, workers: usize, options: &Options) -> Result<Self> {
        let mut scene = Scene::new(TaskManager::new(Config { workers, ..Config::default() })?);
        scene.add(&Model::load(file)?)?;
        let cameras = (0..options.frames).map(|frame| {
            scene.update(f64::from(frame) / f64::from(cerium::FRAME_RATE));
            scene.camera()?.with_context(|| format!("{} has no camera", file.display()))
        });
        let (cameras, [width, height]) =
            (cameras.collect::<Result<_>>()?, options.size.unwrap_or(cerium::Options::default().size));
        Ok(Self { picture: Picture::new(scene.tasks(), width, height)?, scene, cameras })
    }

    /// The median frame's speed-up over one SPE, as its trace foretells it for some other numbers.
    pub fn estimates<const N: usize>(&mut self, settings: &Settings, spes: [usize; N]) -> Result<[f64; N]> {
        let traces = (0..self.cameras.len()).map(|frame| {
            self.scene.tasks().start_trace();
            self.draw(frame, settings)?;
            Ok(self.scene.tasks().take_trace())
        });
        let traces = traces.collect::<Result<Vec<_>>>()?;
        Ok(spes.map(|spes| middle(traces.iter().map(|trace| trace.estimate(spes).speed_up).collect())))
    }

    /// Returns the milliseconds that it took.
    fn draw(&mut self, frame: usize, settings: &Settings) -> Result<f64> {
        let ((), ms) = timed(|| {
            self.scene.update(frame as f64 / f64::from(cerium::FRAME_RATE));
            self.scene.draw(&self.cameras[frame], settings, &self.picture)
        })?;
        Ok(ms)
    }
}

impl Contender for Cerium {
    fn round(&mut self, settings: &Settings) -> Result<Round> {
        // Another contender has had the caches.
        self.draw(0, settings)?;
        self.scene.tasks().reset_stats();
        let frames = self.cameras.len();
        let times = (0..frames).map(|frame| self.draw(frame, settings)).collect::<Result<Vec<_>>>()?;
        let stats = self.scene.tasks().stats();
        Ok(Round {
            ms: times.iter().sum::<f64>() / frames as f64,
            median_ms: middle(times.clone()),
            slowest_ms: times.into_iter().fold(0.0, f64::max),
            dma_bytes: stats.dma_bytes() / frames as u64,
            local_store_peak: stats.local_store_peak,
        })
    }

    fn picture(&mut self, settings: &Settings) -> Result<RgbImage> {
        self.draw(0, settings)?;
        let (width, pixels) = (self.picture.width(), self.picture.pixels(self.scene.tasks())?);
        Ok(RgbImage::from_fn(width, self.picture.height(), |x, y| {
            let [_, rgb @ ..] = pixels[(y * width + x) as usize].to_be_bytes();
            rgb.into()
        }))
    }
}
