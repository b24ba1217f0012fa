//! Adds up the voices that are playing.

use super::{Sound, Speaker};

/// A change of volume or pan, and a stop, take this long, or they would click.
const GLIDE_SECONDS: f32 = 0.005;
/// A sum that is louder than this is bent towards one, and never clips.
const KNEE: f32 = 0.8;

/// The options of [`Speaker::play_with`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// Multiplies the samples, by 0 to 16.
    pub volume: f32,
    /// From -1, which silences the right, to 1, which silences the left.
    pub pan: f32,
    /// Multiplies the speed, by 1/64 to 64. Two is an octave up.
    pub pitch: f32,
    /// Starts again at its end, until it is stopped.
    pub looped: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { volume: 1.0, pan: 0.0, pitch: 1.0, looped: false }
    }
}

impl Playback {
    /// Left and right.
    fn gains(&self, master: f32) -> [f32; 2] {
        let (volume, pan) = (within(self.volume * master, 0.0, 16.0, 0.0), within(self.pan, -1.0, 1.0, 0.0));
        [1.0 - pan, 1.0 + pan].map(|share| volume * share.min(1.0))
    }
}

fn within(value: f32, least: f32, most: f32, instead_of_nan: f32) -> f32 {
    if value.is_nan() { instead_of_nan } else { value.clamp(least, most) }
}

/// One playing of a sound. Once that is over, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voice(u64);

struct Playing {
    voice: Voice,
    sound: Sound,
    playback: Playback,
    /// In frames of the sound.
    place: f64,
    /// Where the gains have glided to. There are none before the first frame.
    gains: Option<[f32; 2]>,
    is_stopped: bool,
}

pub struct Mixer {
    pub volume: f32,
    /// Oldest first.
    playing: Vec<Playing>,
    started: u64,
}

impl Mixer {
    pub fn new() -> Self {
        Self { volume: 1.0, playing: Vec::with_capacity(Speaker::MAX_VOICES), started: 0 }
    }

    pub fn play(&mut self, sound: &Sound, playback: Playback) -> Voice {
        if self.playing.len() == Speaker::MAX_VOICES {
            let brief =
                self.playing.iter().position(|playing| playing.is_stopped || !playing.playback.looped);
            self.playing.remove(brief.unwrap_or(0));
        }
        self.started += 1;
        let (voice, sound) = (Voice(self.started), sound.clone());
        self.playing.push(Playing { voice, sound, playback, place: 0.0, gains: None, is_stopped: false });
        voice
    }

    pub fn adjust(&mut self, voice: Voice, playback: Playback) {
        self.playing
            .iter_mut()
            .filter(|playing| playing.voice == voice)
            .for_each(|playing| playing.playback = playback);
    }

    pub fn stop(&mut self, is_meant: impl Fn(Voice) -> bool) {
        self.playing.retain_mut(|playing| {
            playing.is_stopped |= is_meant(playing.voice);
            !playing.is_stopped || playing.gains.is_some()
        });
    }

    pub fn mix(&mut self, rate: u32, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        self.playing.retain_mut(|playing| playing.add_to(frames, rate.max(1), self.volume));
        for sample in frames.as_flattened_mut().iter_mut().filter(|sample| sample.abs() > KNEE) {
            let over = (sample.abs() - KNEE) / (1.0 - KNEE);
            *sample = (KNEE + (1.0 - KNEE) * over / (1.0 + over)).copysign(*sample);
        }
    }
}

impl Playing {
    /// Says whether there is more to come.
    fn add_to(&mut self, frames: &mut [[f32; 2]], rate: u32, master: f32) -> bool {
        let Self { sound, playback, place, .. } = self;
        let aim = playback.gains(if self.is_stopped { 0.0 } else { master });
        let (gains, glide) = (self.gains.get_or_insert(aim), 1.0 / (GLIDE_SECONDS * rate as f32));
        let pitch = within(playback.pitch, 1.0 / 64.0, 64.0, 1.0);
        let (step, len) = (f64::from(pitch) * f64::from(sound.rate) / f64::from(rate), sound.frames());
        for frame in frames {
            if *place >= len as f64 {
                if !playback.looped || len == 0 {
                    return false;
                }
                *place %= len as f64;
            }
            let index = *place as usize;
            let (here, share) = (sound.frame(index), (*place - index as f64) as f32);
            let next = match index + 1 {
                next if next < len => sound.frame(next),
                _ if playback.looped => sound.frame(0),
                _ => [0.0; 2],
            };
            for side in 0..2 {
                gains[side] = aim[side].clamp(gains[side] - glide, gains[side] + glide);
                frame[side] += (here[side] + (next[side] - here[side]) * share) * gains[side];
            }
            *place += step;
        }
        !self.is_stopped || *gains != [0.0; 2]
    }
}
