//! The sounds and the music, each a function of time.

use std::f32::consts::TAU;

use cerium::prelude::*;
use libm::{exp2f, expf, sinf};

/// The music's sixteenth note, in seconds.
const TICK: f32 = 0.11;

pub struct Sounds {
    pub shot: Sound,
    pub gem: Sound,
    pub volley: Sound,
    pub blast: Sound,
    pub nova: Sound,
    pub alarm: Sound,
    pub fanfare: Sound,
    pub music: Sound,
}

impl Sounds {
    pub fn new() -> Result<Self> {
        let (mut crash, mut wind, mut hiss) = (noise(), noise(), noise());
        Ok(Self {
            shot: Sound::from_fn(0.08, |t| triangle(sweep(1900.0, 22.0, t)) * pluck(t, 0.08) * 0.09)?,
            gem: Sound::from_fn(0.16, |t| {
                sine(pitch(if t < 0.04 { 31 } else { 36 }) * t) * pluck(t, 0.16) * 0.12
            })?,
            volley: Sound::from_fn(0.3, |t| triangle(sweep(420.0, 5.0, t)) * pluck(t, 0.3) * 0.22)?,
            blast: Sound::from_fn(0.6, |t| {
                (crash(0.3 * expf(-6.0 * t)) + sine(sweep(150.0, 5.0, t)) * 0.5) * pluck(t, 0.6) * 0.5
            })?,
            nova: Sound::from_fn(1.3, |t| {
                (wind(0.02 + 0.3 * t * t) + sine(sweep(70.0, -1.6, t)) * 0.4) * pluck(t, 1.3) * 0.7
            })?,
            alarm: Sound::from_fn(2.4, |t| saw(sweep(300.0, -0.9, t % 0.8)) * sine(t % 0.8 / 1.6) * 0.16)?,
            fanfare: Sound::from_fn(1.0, |t| {
                let notes =
                    (0u8..).zip([12, 16, 19, 24]).map(|(place, note)| (t - f32::from(place) * TICK, note));
                notes.map(|(t, note)| triangle(pitch(note) * t) * pluck(t, 0.65) * 0.2).sum()
            })?,
            music: Sound::from_fn(64.0 * TICK, |t| music(t, hiss(0.9)))?,
        })
    }
}

/// Four bars in A minor: a bass, an arpeggio with its echo, and drums.
fn music(time: f32, hiss: f32) -> f32 {
    const CHORDS: [[i8; 4]; 4] = [[0, 3, 7, 12], [-4, 0, 3, 8], [3, 7, 10, 15], [-2, 2, 5, 10]];
    const ARPEGGIO: [usize; 8] = [0, 2, 3, 1, 2, 3, 2, 1];
    let ticks = time / TICK;
    let (tick, t, beat) = (ticks as usize, ticks.fract() * TICK, (ticks / 4.0).fract() * 4.0 * TICK);
    let arpeggio = |tick: usize| triangle(pitch(12 + CHORDS[tick / 16 % 4][ARPEGGIO[tick % 8]]) * t);
    let root = pitch(CHORDS[tick / 16 % 4][0] - if tick % 4 == 2 { 12 } else { 24 }) * t;
    let notes = 0.16 * arpeggio(tick) + 0.06 * arpeggio(tick + 61) + 0.16 * saw(root) + 0.22 * sine(root);
    let kick = sine(45.0 * beat + sweep(160.0, 35.0, beat)) * pluck(beat, 0.25);
    let snare = if tick % 8 >= 4 { pluck(beat, 0.18) } else { 0.0 };
    notes * pluck(t, TICK).sqrt() + 0.5 * kick + hiss * (0.2 * snare + 0.05 * pluck(t, 0.04))
}

/// The frequency of a note, in semitones above the A of 220 Hz.
fn pitch(note: i8) -> f32 {
    220.0 * exp2f(f32::from(note) / 12.0)
}

/// The cycles so far of a tone that starts at `frequency`, and falls by a factor of e `rate` times a second.
fn sweep(frequency: f32, rate: f32, time: f32) -> f32 {
    frequency * (1.0 - expf(-rate * time)) / rate
}

/// Rises at once, though not so fast as to click, and dies away by `length`.
fn pluck(time: f32, length: f32) -> f32 {
    let left = (1.0 - time / length).max(0.0);
    (time / 0.003).clamp(0.0, 1.0) * left * left
}

fn sine(cycles: f32) -> f32 {
    sinf(TAU * cycles.fract())
}

fn triangle(cycles: f32) -> f32 {
    4.0 * (cycles.fract().abs() - 0.5).abs() - 1.0
}

fn saw(cycles: f32) -> f32 {
    2.0 * cycles.fract() - 1.0
}

/// Noise, one sample a call. Its brightness runs from a rumble near zero to a hiss at one.
fn noise() -> impl FnMut(f32) -> f32 {
    let (mut random, mut level) = (Random::new(1), 0.0);
    move |brightness| {
        level += (random.range(-1.0..1.0) - level) * brightness;
        level * 0.7 / brightness.sqrt()
    }
}
