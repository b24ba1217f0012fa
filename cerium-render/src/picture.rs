//! Finished pixels in main memory.

use crate::{Error, Result};
use cerium_core::{Buffer, TaskManager};

/// What a [`Renderer`](crate::Renderer) draws into. It has no depth buffer: depth never leaves the stores.
#[derive(Debug)]
pub struct Picture {
    pub(crate) pixels: Buffer<u32>,
    width: u32,
    height: u32,
}

impl Picture {
    /// The longest side that a picture may have.
    pub const MAX_SIDE: u32 = 8192;

    /// A black picture.
    pub fn new(tasks: &mut TaskManager, width: u32, height: u32) -> Result<Self> {
        let len = area(width, height)?;
        Ok(Self { pixels: tasks.buffer(len), width, height })
    }

    /// Changes its size. The pixels mean nothing until the next frame.
    pub fn resize(&mut self, tasks: &mut TaskManager, width: u32, height: u32) -> Result<()> {
        tasks.resize(self.pixels, area(width, height)?)?;
        (self.width, self.height) = (width, height);
        Ok(())
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Row by row from the top, each as `0x00RRGGBB`.
    pub fn pixels<'a>(&self, tasks: &'a mut TaskManager) -> Result<&'a [u32]> {
        Ok(tasks.read(self.pixels)?)
    }

    /// Gives its memory back, which otherwise lasts as long as the manager.
    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        Ok(tasks.free(self.pixels)?)
    }
}

fn area(width: u32, height: u32) -> Result<usize> {
    let fits = [width, height].iter().all(|side| (1..=Picture::MAX_SIDE).contains(side));
    if fits { Ok(width as usize * height as usize) } else { Err(Error::PictureSize { width, height }) }
}
