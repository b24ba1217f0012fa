//! The height map that every client gets from the server.

use serde::{Deserialize, Serialize};

/// A square of heights about the origin. Each cell is two triangles, split from its +X corner to its +Z corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// How many points a side has.
    pub side: usize,
    /// The distance between points.
    pub spacing: f32,
    /// Centimetres, in rows along X, from the lowest Z.
    pub heights: Vec<i16>,
}

impl Ground {
    /// Whether the sizes agree. The other methods may panic if they do not.
    pub fn is_whole(&self) -> bool {
        self.side >= 2 && self.side.checked_mul(self.side) == Some(self.heights.len()) && self.spacing > 0.0
    }

    /// How far the ground reaches from the origin, along each axis.
    pub fn reach(&self) -> f32 {
        (self.side - 1) as f32 * self.spacing / 2.0
    }

    /// One point of the map, in metres.
    pub fn point(&self, column: usize, row: usize) -> [f32; 3] {
        let along = |index| index as f32 * self.spacing - self.reach();
        [along(column), f32::from(self.heights[row * self.side + column]) / 100.0, along(row)]
    }

    /// The height at a place, or at the nearest edge.
    pub fn height(&self, x: f32, z: f32) -> f32 {
        let [(column, u), (row, v)] = [x, z].map(|along| {
            let at = ((along + self.reach()) / self.spacing).clamp(0.0, (self.side - 1) as f32);
            let cell = (at as usize).min(self.side - 2);
            (cell, at - cell as f32)
        });
        let corner = |across, down| self.point(column + across, row + down)[1];
        if u + v <= 1.0 {
            corner(0, 0) * (1.0 - u - v) + corner(1, 0) * u + corner(0, 1) * v
        } else {
            corner(1, 1) * (u + v - 1.0) + corner(1, 0) * (1.0 - v) + corner(0, 1) * (1.0 - u)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_lie_on_the_two_triangles() {
        let ground = Ground { side: 2, spacing: 4.0, heights: vec![0, 100, 200, 800] };
        let places =
            [[-2.0, -2.0], [2.0, -2.0], [-2.0, 2.0], [0.0, 0.0], [-1.0, -1.0], [1.0, 1.0], [9.0, 9.0]];
        assert_eq!(places.map(|[x, z]| ground.height(x, z)), [0.0, 1.0, 2.0, 1.5, 0.75, 4.75, 8.0]);
    }
}
