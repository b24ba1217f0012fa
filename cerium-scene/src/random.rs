//! Random numbers that a replay can repeat.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// Gives the same numbers from the same seed, on every machine and in every version: replays rely on it.
///
/// It is plain data, so a behaviour may hold one. The method is SplitMix64, which is no use for secrets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Random {
    /// In halves, so that it packs among floats without padding.
    state: [u32; 2],
}

impl Random {
    /// Starts the sequence of this seed.
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self { state: [seed as u32, (seed >> 32) as u32] }
    }

    /// Any 64 bits: the seed of another `Random`, say.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let state = u64::from(self.state[0]) | u64::from(self.state[1]) << 32;
        let mut bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        *self = Self::new(bits);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// A number between the range's ends.
    #[inline]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let share = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        range.start + (range.end - range.start) * share
    }

    /// A whole number from 0 to `count - 1`, or 0 if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with this probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }

    /// A vector of length one, pointing any way alike.
    pub fn direction(&mut self) -> Vec3 {
        let z = self.range(-1.0..1.0);
        (Vec2::from_angle(self.range(0.0..TAU)) * (1.0 - z * z).sqrt()).extend(z)
    }

    /// One of `choices`.
    ///
    /// # Panics
    ///
    /// If there are none.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64s() {
        let mut random = Random::new(0);
        assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn values_are_in_range_and_even() {
        let (mut random, mut counts, mut sum) = (Random::new(5), [0; 3], Vec3::ZERO);
        for _ in 0..9000 {
            counts[random.below(3)] += 1;
            let direction = random.direction();
            assert!(direction.is_normalized() && (-2.0..=3.0).contains(&random.range(-2.0..3.0)));
            assert!(random.chance(1.0) && !random.chance(0.0));
            sum += direction;
        }
        assert!(counts.iter().all(|count| (2800..3200).contains(count)) && sum.length() < 250.0);
    }
}
