//! The game's side of the mixer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::mixer::Mixer;
use super::{Playback, Sound, Voice};

/// Plays sounds, any number at once. No call can fail.
pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Opened by the first sound, so that a silent game never touches it.
    #[cfg(feature = "sound")]
    device: Option<super::device::Device>,
    #[cfg_attr(not(feature = "sound"), expect(dead_code))]
    wants_device: bool,
}

impl Speaker {
    /// With more voices than this, the oldest that does not loop gives way.
    pub const MAX_VOICES: usize = 64;

    /// One that plays on the system's device, if the feature `sound` is on and there is a device.
    pub fn on_device() -> Self {
        Self { wants_device: true, ..Self::offline() }
    }

    /// One that is heard only through [`mix`](Self::mix). A game without a window has this kind.
    pub fn offline() -> Self {
        Self {
            mixer: Arc::new(Mutex::new(Mixer::new())),
            #[cfg(feature = "sound")]
            device: None,
            wants_device: false,
        }
    }

    /// Plays a sound once, as it is.
    pub fn play(&mut self, sound: &Sound) -> Voice {
        self.play_with(sound, Playback::default())
    }

    /// Plays a sound at another volume, pan or pitch, or in a loop.
    pub fn play_with(&mut self, sound: &Sound, playback: Playback) -> Voice {
        #[cfg(feature = "sound")]
        if self.wants_device {
            self.device.get_or_insert_with(|| super::device::Device::open(self.mixer.clone()));
        }
        lock(&self.mixer).play(sound, playback)
    }

    /// Changes a voice while it plays.
    pub fn adjust(&mut self, voice: Voice, playback: Playback) {
        lock(&self.mixer).adjust(voice, playback);
    }

    /// Ends a voice.
    pub fn stop(&mut self, voice: Voice) {
        lock(&self.mixer).stop(|other| other == voice);
    }

    /// Ends every voice.
    pub fn stop_all(&mut self) {
        lock(&self.mixer).stop(|_| true);
    }

    /// Multiplies the volume of every voice, now and later. It starts at one.
    pub fn set_volume(&mut self, volume: f32) {
        lock(&self.mixer).volume = volume;
    }

    /// Fills `frames` with what comes next, left and right, at `rate` frames a second. A device then never gets it.
    pub fn mix(&mut self, rate: u32, frames: &mut [[f32; 2]]) {
        lock(&self.mixer).mix(rate, frames);
    }
}

pub(super) fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
