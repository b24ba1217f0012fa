//! Where the shadow map lies, and how dark a shadow is.
//!
//! The map is the depth of the scene as the light sees it, drawn by the usual tasks. Geometry tasks then note
//! in each opaque vertex's unused alpha its *share*: how much of the deepest shadow would fall on it. Span tasks
//! look up the map once for each pixel that shows, and dim it by that share.

use crate::colour::encode;
use crate::geometry::{DAYLIGHT_AMBIENT, TOWARDS_LIGHT};
use crate::span::REGION;
use crate::view::View;
use crate::{Camera, Error, Lamp, Lens, Result, Shadows};
use glam::{Affine3A, Mat3A, Vec2, Vec3, vec3};

/// A spot light's map sees no wider, in radians, and nothing nearer.
const WIDEST: f32 = 2.8;
const NEAREST: f32 = 0.05;
const ROWS: usize = *Shadows::SIZES.end() as usize / REGION;

#[derive(Clone, Copy)]
pub struct Shadow {
    /// How the light sees the map.
    pub view: View,
    pub axes: Mat3A,
    /// From the camera's [`View::unproject`] to the light's clip space.
    pub pixel_to_light: Affine3A,
    /// A texel's width, at a distance of one if the view is in perspective.
    pub texel: f32,
    pub within: f32,
    /// The light's place among the lamps.
    pub lamp: usize,
    /// What the deepest shadow leaves of red, green and blue.
    pub deepest: Vec3,
    /// The channel that it dims most, by which shares are measured.
    pub channel: usize,
    /// For each row of the map's regions, those that the camera's pixels may look at.
    wanted: [[u8; 2]; ROWS],
}

impl Shadow {
    /// `None` if no light can cast one, or none would show. Without `ambient`, the default light casts it.
    pub fn new(shadows: Shadows, eye: &View, lamps: &[Lamp], ambient: Option<Vec3>) -> Result<Option<Self>> {
        if !(Shadows::SIZES.contains(&shadows.size) && shadows.within > 0.0 && shadows.within < 1e9) {
            return Err(Error::Shadows(shadows));
        }
        let (size, within) = (shadows.size as i32, shadows.within.min(eye.far));
        let corners = eye.corners(within);
        let found = lamps.iter().position(Lamp::is_sun).or_else(|| lamps.iter().position(Lamp::is_spot));
        let (camera, deepest) = match (ambient, found.map(|index| &lamps[index])) {
            (None, _) => (sun(TOWARDS_LIGHT, &corners, size), Vec3::splat(DAYLIGHT_AMBIENT)),
            (Some(ambient), Some(lamp)) if lamp.is_sun() => {
                (sun(lamp.back.into(), &corners, size), left_by(ambient, lamp.colour.into()))
            }
            (Some(ambient), Some(lamp)) => {
                // Near enough, any spot is bright.
                let colour = Vec3::from(lamp.colour);
                (spot(lamp), left_by(ambient, (colour / colour.max_element()).max(Vec3::ZERO)))
            }
            (Some(_), None) => return Ok(None),
        };
        if deepest.min_element() > 0.99 || within <= eye.near {
            return Ok(None);
        }
        let view = View::new(&camera, [size; 2])?;
        let half = match camera.lens {
            Lens::Perspective { fov_y, .. } => libm::tanf(fov_y / 2.0),
            Lens::Orthographic { half_height, .. } => half_height,
        };
        let to_map = view.pixel_to_world().inverse();
        Ok(Some(Self {
            view,
            axes: camera.place.matrix3,
            pixel_to_light: to_map * eye.pixel_to_world(),
            texel: 2.0 * half / size as f32,
            within,
            lamp: found.unwrap_or(0),
            deepest,
            channel: deepest.min_position(),
            wanted: match view.perspective {
                true => [[0, u8::MAX]; ROWS],
                false => regions_under(corners.map(|corner| to_map.transform_point3(corner).truncate())),
            },
        }))
    }

    /// Whether a region of the map need be drawn.
    pub fn wants(&self, column: usize, row: usize) -> bool {
        let [first, last] = self.wanted[row].map(usize::from);
        (first..=last).contains(&column)
    }
}

/// What is left, as displayed, when `light` goes out.
fn left_by(ambient: Vec3, light: Vec3) -> Vec3 {
    let shown = |linear: Vec3| linear.map(|channel| encode(channel.clamp(1e-6, 1.0)));
    shown(ambient) / shown(ambient + light)
}

/// A camera that sees all of `corners` from the sun.
///
/// Shadows would crawl if the map's texels did. So it holds a sphere, which no turn of the eye resizes, and it
/// moves by whole texels.
fn sun(towards: Vec3, corners: &[Vec3; 8], size: i32) -> Camera {
    let [near, far] = [&corners[..4], &corners[4..]].map(|face| face.iter().sum::<Vec3>() / 4.0);
    let (length, rims) =
        (near.distance(far), [corners[0].distance_squared(near), corners[4].distance_squared(far)]);
    let centre = near.lerp(far, (0.5 + (rims[1] - rims[0]) / (2.0 * length * length)).clamp(0.0, 1.0));
    let radius = centre.distance(corners[4]) * (1.0 + 6.0 / size as f32);
    // Rounding up to a few bits hides the noise of the sums above.
    let radius = f32::from_bits((radius.to_bits() | 0x7_ffff) + 1);

    let lens = Lens::Orthographic { half_height: radius, near: -1e4 * radius, far: radius };
    let mut camera = Camera::looking(towards, Vec3::ZERO, lens);
    let (axes, texel) = (camera.place.matrix3, 2.0 * radius / size as f32);
    camera.place.translation = (axes * (((axes.transpose() * centre) / texel).round() * texel)).into();
    camera
}

fn spot(lamp: &Lamp) -> Camera {
    let (position, outer) = (Vec3::from(lamp.position), libm::acosf(lamp.cosine_of_rim().clamp(-1.0, 1.0)));
    let lens =
        Lens::Perspective { fov_y: (2.0 * outer).clamp(0.01, WIDEST), near: NEAREST, far: f32::INFINITY };
    let place = Camera::upright(lamp.back.into(), Vec3::ZERO);
    Camera { place: Affine3A { translation: position.into(), ..place }, lens }
}

/// For each row of regions, the first and last that the hull of some places in the map touches.
fn regions_under(places: [Vec2; 8]) -> [[u8; 2]; ROWS] {
    const MARGIN: f32 = 3.0;
    std::array::from_fn(|row| {
        let (top, bottom) = ((row * REGION) as f32 - MARGIN, ((row + 1) * REGION) as f32 + MARGIN);
        let (mut left, mut right) = (f32::MAX, f32::MIN);
        for (a, b) in places.iter().flat_map(|&a| places.map(|b| (a, b))) {
            if a.y <= b.y && a.y <= bottom && b.y >= top {
                for y in [a.y.max(top), b.y.min(bottom)] {
                    let x = if a.y < b.y { a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y) } else { a.x };
                    (left, right) = (left.min(x), right.max(x));
                }
            }
        }
        [left - MARGIN, right + MARGIN].map(|x| (x / REGION as f32) as u8)
    })
}

impl View {
    /// The corners of all that it sees up to a distance, in the world: four near ones, then four far ones.
    fn corners(&self, far: f32) -> [Vec3; 8] {
        let to_world = self.world_to_clip.inverse();
        std::array::from_fn(|corner| {
            let distance = if corner < 4 { self.near } else { far };
            let w = if self.perspective { distance } else { 1.0 };
            let [x, y] = [0, 1].map(|axis| [-w, w][corner >> axis & 1] * self.half(axis) as f32);
            to_world.transform_point3(vec3(x, y, distance))
        })
    }
}
