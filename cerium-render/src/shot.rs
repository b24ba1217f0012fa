//! All that holds for one pass over a draw list, as plain numbers that its tasks carry.

use crate::colour::to_bytes;
use crate::geometry::TOWARDS_LIGHT;
use crate::lanes::*;
use crate::library::Library;
use crate::paint::{Coat, Paint};
use crate::shader::{Table, pixel, vertex};
use crate::shadow::Shadow;
use crate::view::View;
use crate::{Camera, Draw, Fog, Insight, Lamp, Lens, Material, Result, Settings, Surroundings, Wrap};
use glam::{Affine3A, Mat3A, Vec3};

/// What Blender's default world gives.
const AMBIENT: Vec3 = Vec3::splat(0.05);

#[derive(Clone, Copy)]
pub struct Shot {
    pub view: View,
    pub settings: Settings,
    /// The camera's right, up and back.
    pub axes: Mat3A,
    /// From [`View::unproject`] to the world.
    pub pixel_to_world: Affine3A,
    pub time: f32,
    /// Linear. With none, the default light shines in place of the lamps.
    pub ambient: Option<Vec3>,
    /// White light takes one varying, and coloured light four.
    pub coloured: bool,
    pub to_sun: Vec3,
    pub haze: Option<Haze>,
    pub sky: Option<SkyView>,
    pub shadow: Option<Shadow>,
    /// Whether this pass draws the shadow map: depths, and no colours.
    pub casting: bool,
    /// Whether any material takes meshes out of their boxes.
    pub reshapes: bool,
    pub vertex_shaders: Table<vertex::Kernel>,
    pub pixel_shaders: Table<pixel::Kernel>,
}

/// [`Fog`], ready for the lanes.
#[derive(Clone, Copy)]
pub struct Haze {
    pub colour: [u8; 3],
    start: f32,
    per_distance: f32,
    thickest: f32,
}

impl Haze {
    fn new(Fog { colour, start, end }: Fog) -> Self {
        let ([red, green, blue, alpha], length) = (to_bytes(colour), (end - start).max(1e-20));
        Self {
            colour: [red, green, blue],
            start,
            per_distance: 1.0 / length,
            thickest: f32::from(alpha) / 255.0,
        }
    }

    /// How much it hides of what is at a distance.
    #[inline(always)]
    pub fn thickness<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        bound((distance - self.start) * self.per_distance, 0.0, 1.0) * self.thickest
    }
}

/// The sky, as the camera sees it.
#[derive(Clone, Copy)]
pub struct SkyView {
    pub paint: Paint,
    /// From a pixel's column, its row and one, to its direction.
    pub rays: Affine3A,
    pub scale: i32,
}

impl SkyView {
    fn new(paint: Paint, camera: &Camera, size: [i32; 2], scale_on: bool) -> Result<Self> {
        // Parallel rays would all see one spot of it.
        let fov_y = if let Lens::Perspective { fov_y, .. } = camera.lens { fov_y } else { 1.0 };
        let lens = Lens::Perspective { fov_y, near: 1.0, far: 2.0 };
        let rays = View::new(&Camera { lens, ..*camera }, size)?.pixel_to_world();
        // The disc is about four radians across.
        let texels_a_pixel = (fov_y / size[1] as f32) * paint.tapestry.size[0] as f32 / 4.0;
        let scale = if scale_on {
            ((texels_a_pixel * std::f32::consts::SQRT_2) as i32).max(1).ilog2() as i32
        } else {
            0
        };
        Ok(Self { paint, rays, scale: scale.min(paint.tapestry.last_scale()) })
    }
}

impl Shot {
    pub fn new(
        (camera, size, settings): (&Camera, [i32; 2], &Settings),
        surroundings: &Surroundings,
        lamps: &[Lamp],
        library: &Library,
    ) -> Result<Self> {
        let (view, mut settings) = (View::new(camera, size)?, *settings);
        let Surroundings { ambient, mut fog, mut sky, mut shadows, time } = *surroundings;
        if settings.insight == Some(Insight::Overdraw) {
            (settings.background, fog, sky, shadows) = ([0; 3], None, None, None);
        }
        let ambient = ambient.or((!lamps.is_empty()).then_some(AMBIENT)).map(|light| light.max(Vec3::ZERO));
        let haze = fog.map(Haze::new);
        settings.background = haze.map_or(settings.background, |haze| haze.colour);
        let sky = sky.map(|sky| {
            let material = Material { wrap: [Wrap::Clamp; 2], ..Material::default() };
            SkyView::new(Paint::new(&material, Some(library.layout(sky)?)), camera, size, settings.scale)
        });
        let shadow = shadows.map(|shadows| Shadow::new(shadows, &view, lamps, ambient));
        Ok(Self {
            view,
            settings,
            axes: camera.axes(),
            pixel_to_world: view.pixel_to_world(),
            time,
            ambient,
            coloured: lamps.iter().any(Lamp::is_coloured)
                || ambient.is_some_and(|light| light != Vec3::splat(light.x)),
            to_sun: lamps.iter().find(|lamp| lamp.is_sun()).map_or(TOWARDS_LIGHT, |sun| sun.back.into()),
            haze,
            sky: sky.transpose()?,
            shadow: shadow.transpose()?.flatten(),
            casting: false,
            reshapes: library.reshapes,
            vertex_shaders: library.vertex_shaders.table,
            pixel_shaders: library.pixel_shaders.table,
        })
    }

    /// The pass that must come first, if there are shadows: the same scene, as their light sees it.
    pub fn for_casting(&self) -> Option<Self> {
        let Shadow { view, axes, .. } = self.shadow?;
        // A background of zero is also the depth of the far plane.
        let settings = Settings { background: [0; 3], insight: None, ..self.settings };
        let pixel_to_world = view.pixel_to_world();
        Some(Self { view, axes, pixel_to_world, settings, haze: None, sky: None, casting: true, ..*self })
    }

    /// Whether anything is done to a region between its solid polygons and its blended ones.
    pub fn has_air(&self) -> bool {
        !self.casting && (self.haze.is_some() || self.sky.is_some() || self.shadow.is_some())
    }

    /// The shadow that may fall on a paint in this pass.
    #[inline(always)]
    pub fn shadow_on(&self, paint: &Paint) -> Option<&Shadow> {
        // A billboard faces the light when it casts, and so would stand half in its own shadow.
        self.shadow.as_ref().filter(|_| !self.casting && paint.casts_shadow() && !paint.is_billboard())
    }

    /// Whether a paint needs no colours at all in this pass.
    #[inline(always)]
    pub fn is_bare(&self, paint: &Paint) -> bool {
        self.casting && paint.coat() == Coat::Opaque
    }

    pub fn background_colour(&self) -> Vec3 {
        Vec3::from(self.settings.background.map(f32::from)) / 255.0
    }

    /// A billboard's draw: as large as it was, but turned as the camera is.
    pub fn facing_camera(&self, draw: &Draw) -> Draw {
        draw.turned(self.axes)
    }
}
