//! Smooth randomness, for land and for textures made in code.

use glam::{Vec3, vec3};

/// Gradient noise in three dimensions, from a seed. It is the same on every machine. Sampled on a sphere, it has
/// no seam and no pinched poles.
///
/// ```
/// # use cerium_scene::{Noise, glam::*};
/// # use cerium_render::Mesh;
/// let height = |at: Vec2| 6.0 * Noise(7).fractal(at.extend(0.0) / 20.0, 4, 0.5);
/// let hills = Mesh::terrain(vec2(100.0, 100.0), [64, 64], height);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Noise(pub u64);

impl Noise {
    /// One layer, with features about a unit wide. Mostly within ±0.5, and zero where all coordinates are whole.
    pub fn at(self, point: Vec3) -> f32 {
        let (cell, within) = (point.floor(), point - point.floor());
        let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let mut sum = 0.0;
        for bits in 0..8_u8 {
            let corner = vec3((bits & 1).into(), ((bits >> 1) & 1).into(), (bits >> 2).into());
            let weight = corner * ease + (1.0 - corner) * (1.0 - ease);
            sum += weight.x * weight.y * weight.z * self.gradient(cell + corner).dot(within - corner);
        }
        sum
    }

    /// The sum of layers, each twice as fine as the last and `roughness` times as strong.
    pub fn fractal(self, mut point: Vec3, layers: u32, roughness: f32) -> f32 {
        let (mut sum, mut strength) = (0.0, 1.0);
        for _ in 0..layers {
            sum += strength * self.at(point);
            // Turning each layer hides the grid.
            point = vec3(point.y + point.z, point.z - point.y, point.x * -1.414) * 1.43 + 7.3;
            strength *= roughness;
        }
        sum
    }

    fn gradient(self, corner: Vec3) -> Vec3 {
        let word = |number: f32| u64::from(number as i32 as u32);
        let cell = (word(corner.x) << 42) ^ (word(corner.y) << 21) ^ word(corner.z);
        // Spread over all the bits, seeds that are neighbours do not give shifted copies of one pattern.
        let seed = cell ^ self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let [x, y, z, ..] = fastrand::Rng::with_seed(seed).u64(..).to_le_bytes();
        vec3(x.into(), y.into(), z.into()) / 127.5 - 1.0
    }
}

/// Goes smoothly from 0, where `value` is `from`, to 1, where it is `to`. Either may be the larger.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_smooth_and_follows_its_seed() {
        let path = (0..2000).map(|step| vec3(0.011, -0.007, 0.005) * (step - 1000) as f32);
        let [one, two] = [1, 2].map(|seed| Vec::from_iter(path.clone().map(|point| Noise(seed).at(point))));
        assert!(one.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.03));
        assert!(one.iter().any(|&value| value > 0.2) && one.iter().any(|&value| value < -0.2));
        assert!(one.iter().zip(two).any(|(one, two)| (one - two).abs() > 0.3));
    }
}
