//! Sound: a file is decoded into a [`Sound`], the `mixer` adds up the voices, and a `device` plays the sum.
//!
//! Nothing flows back to the game, so play is the same with any device or none.

mod decode;
#[cfg(feature = "sound")]
mod device;
mod mixer;
mod speaker;

use std::path::Path;
use std::sync::Arc;

pub use self::mixer::{Playback, Voice};
pub use self::speaker::Speaker;
use crate::{Error, Result};

/// A recording, whole in memory. Clones share its samples.
#[derive(Clone)]
pub struct Sound {
    /// One or two for each frame.
    samples: Arc<Vec<i16>>,
    channels: usize,
    rate: u32,
}

impl Sound {
    /// The frames a second of a sound that [`from_fn`](Self::from_fn) makes.
    pub const RATE: u32 = 44_100;
    /// The most frames a second.
    pub const MAX_RATE: u32 = 768_000;
    /// The most samples: 50 minutes of stereo at [`RATE`](Self::RATE), in 512 MB.
    pub const MAX_SAMPLES: usize = 1 << 28;

    /// Reads a WAV or Ogg Vorbis file.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        let name = file.as_ref().display().to_string();
        named(&name, decode::read(file.as_ref()).and_then(decode::decode))
    }

    /// Decodes a WAV or Ogg Vorbis file that is in memory. Errors give its `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        named(name, decode::decode(bytes.to_vec()))
    }

    /// A mono sound. `sample` is called with each time in turn, in seconds, and answers from -1 to 1.
    ///
    /// ```
    /// let beep = cerium::Sound::from_fn(0.2, |time| (time * 880.0 * 6.283).sin() * (0.2 - time))?;
    /// assert_eq!(beep.seconds(), 0.2);
    /// # cerium::Result::<()>::Ok(())
    /// ```
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Result<Self> {
        let count = (f64::from(seconds) * f64::from(Self::RATE)).round() as usize;
        let times = (0..count).map(|index| (index as f64 / f64::from(Self::RATE)) as f32);
        Self::made(Self::RATE, 1, times.map(&mut sample))
    }

    /// A sound of one or two channels, whose samples alternate, from -1 to 1.
    pub fn from_samples(rate: u32, channels: usize, samples: &[f32]) -> Result<Self> {
        Self::made(rate, channels, samples.iter().copied())
    }

    /// How long it lasts at its own pitch.
    pub fn seconds(&self) -> f32 {
        (self.frames() as f64 / f64::from(self.rate)) as f32
    }

    fn made(rate: u32, channels: usize, samples: impl ExactSizeIterator<Item = f32>) -> Result<Self> {
        named("a sound made in code", check(rate, channels, samples.len()))?;
        Ok(Self { samples: Arc::new(samples.map(quantise).collect()), channels, rate })
    }

    fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// Left and right.
    fn frame(&self, index: usize) -> [f32; 2] {
        [0, self.channels - 1].map(|channel| f32::from(self.samples[index * self.channels + channel]) / FULL)
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Sound({} s)", self.seconds())
    }
}

const FULL: f32 = 32768.0;

/// What is too loud is clipped.
fn quantise(sample: f32) -> i16 {
    (sample * FULL).round() as i16
}

fn check(rate: u32, channels: usize, samples: usize) -> Result<(), String> {
    if !(1..=2).contains(&channels) {
        Err(format!("it has {channels} channels, but a sound is mono or stereo"))
    } else if !(1..=Sound::MAX_RATE).contains(&rate) {
        Err(format!("it has {rate} frames a second, but the limits are 1 and {}", Sound::MAX_RATE))
    } else if samples > Sound::MAX_SAMPLES {
        Err(format!("it has more than the limit of {} samples", Sound::MAX_SAMPLES))
    } else {
        Ok(())
    }
}

fn named<T>(name: &str, result: Result<T, String>) -> Result<T> {
    result.map_err(|cause| Error::Sound { name: name.to_owned(), cause })
}
