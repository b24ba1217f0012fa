//! Pixel shaders, which span tasks call once a batch: after its texture and light, and before fog and shadow.

use super::{Float, Float3, IntoFloat, Program};
use crate::lanes::*;
use crate::paint::{Coat, Paint};
use crate::shot::Shot;
use crate::sky;
use crate::span::{DEPTH, NORMAL, OVER_W, Probe, REGION, Reader, Surface, TINT, UV};
use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec4};
use std::any::TypeId;

/// Colours the pixels of whatever has a material [with it](crate::Material::with_pixel_shader).
pub trait PixelShader: 'static {
    /// 1, 2 or 4: how many pixels in a row share one result. A wider shader is quicker, and outlines stay sharp.
    const WIDTH: u32 = 1;

    /// Changes sixteen pixels. Mark it `#[inline(always)]`.
    fn pixel<S: Simd>(pixel: &mut Pixel<S>);
}

/// Sixteen pixels, from anywhere on a mesh. A shader may change the first two fields.
pub struct Pixel<'a, S: Simd> {
    /// At first what the pixel would be without a shader: its texel times `light`.
    pub colour: Float3<S>,
    /// What it does is up to the material's [`Alpha`](crate::Alpha).
    pub alpha: Float<S>,
    /// The material's colour and the vertices', in the light.
    pub light: Float3<S>,
    /// In the world.
    pub position: Float3<S>,
    /// In the world, out of the side that shows, with a length of one.
    pub normal: Float3<S>,
    /// The direction of the camera, with a length of one.
    pub to_eye: Float3<S>,
    /// The texture coordinate across.
    pub u: Float<S>,
    /// The texture coordinate down.
    pub v: Float<S>,
    /// The pixel's column in the picture.
    pub x: Float<S>,
    /// The pixel's row.
    pub y: Float<S>,
    /// How far ahead of the camera it lies.
    pub distance: Float<S>,
    /// The direction of the first directional light, or else of the default light.
    pub to_sun: Vec3,
    /// The scene's time, in seconds.
    pub time: f32,
    /// The material's [`knobs`](crate::Material::knobs).
    pub knobs: Vec4,
    scales: Ints<S>,
    paint: &'a Paint,
    shot: &'a Shot,
    probe: &'a mut Probe,
    read: &'a mut Reader<'a>,
}

impl<S: Simd> Pixel<'_, S> {
    /// The colour and alpha of the material's texture at other coordinates. Without a texture, white.
    #[inline(always)]
    pub fn texture(&mut self, u: Float<S>, v: Float<S>) -> (Float3<S>, Float<S>) {
        self.sample(self.paint, [u.0, v.0], self.scales)
    }

    /// The sky's colour in a direction of any length. Without a sky, the background's.
    ///
    /// Each step of `blur` halves the detail. Some is quicker where neighbouring pixels look far apart.
    #[inline(always)]
    pub fn sky(&mut self, direction: Float3<S>, blur: impl IntoFloat<S>) -> Float3<S> {
        let Some(sky) = &self.shot.sky else { return direction.like(self.shot.background_colour()) };
        let scales = bound(direction.x.like(blur).0, 0.0, sky.paint.tapestry.last_scale() as f32);
        self.sample(&sky.paint, sky::place(direction.lanes()), scales.to_int()).0
    }

    #[inline(always)]
    fn sample(&mut self, paint: &Paint, [u, v]: [Floats<S>; 2], scales: Ints<S>) -> (Float3<S>, Float<S>) {
        let mut texels = [-1; LANES];
        if paint.is_textured() {
            self.probe.set(0, [u, v], scales);
            (self.read)(paint, self.probe, &mut texels);
        }
        unpack(load(u.simd, &texels))
    }
}

/// The shader of a material that [reflects](crate::Material::reflect).
pub(crate) struct Mirror;

impl PixelShader for Mirror {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let sky = pixel.sky((-pixel.to_eye).reflect(pixel.normal), 1.0);
        // Any surface mirrors more at a glancing angle.
        let (head_on, glancing) = (pixel.paint.reflect(), 1.0 - pixel.to_eye.dot(pixel.normal).abs());
        pixel.colour = pixel.colour.mix(sky, glancing.powi(5) * (head_on.sqrt() - head_on) + head_on);
    }
}

/// A [`PixelShader`], as a material holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelProgram(pub(crate) Program<Kernel>);

impl PixelProgram {
    /// Compiles `T` for every instruction set.
    pub fn of<T: PixelShader>() -> Self {
        const { assert!(matches!(T::WIDTH, 1 | 2 | 4), "a pixel shader's WIDTH must be 1, 2 or 4") };
        let kernel =
            Kernel { shade: |level, work| dispatch!(level, s => shade::<T, _>(s, work)), width: T::WIDTH };
        Self(Program { id: TypeId::of::<T>(), kernel })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub shade: fn(Level, Work),
    pub width: u32,
}

/// A batch in the store, whose colours are to change in place.
pub struct Work<'a> {
    pub surface: Surface<'a>,
    pub colours: &'a mut [Line],
    /// The region's top left pixel.
    pub origin: [i32; 2],
    pub shot: &'a Shot,
    pub probe: &'a mut Probe,
    pub read: &'a mut Reader<'a>,
}

#[inline(always)]
fn shade<T: PixelShader, S: Simd>(s: S, Work { surface, colours, origin, shot, probe, read }: Work) {
    align_stack();
    let (to_world, view, paint) = (Transforms::splat(s, &shot.pixel_to_world), &shot.view, surface.paint);
    let (opaque, spread) = (paint.coat() == Coat::Opaque, f32::from(view.perspective));
    for (line, colours) in surface.names.iter().zip(colours) {
        let (names, usual) = (load(s, line), load(s, colours));
        let [x, y] = each!(2, |axis| {
            let within = names >> (axis as u32 * REGION.ilog2()) & (REGION as i32 - 1);
            (within + origin[axis]).to_float::<Floats<S>>()
        });
        let ((colour, alpha), distance) = (unpack(usual), view.distance(surface.at(s, DEPTH, line)));
        let w = 1.0 / surface.at(s, OVER_W, line);
        let base = each!(3, |channel| float(s, f32::from(paint.tint[channel]) / f32::from(i16::MAX)));
        let light = match surface.tints {
            0 => base,
            1 => each!(3, |channel| base[channel] * (surface.at(s, TINT, line) * w)),
            _ => each!(3, |channel| surface.at(s, TINT + channel, line) * w),
        };
        let mut pixel = Pixel {
            colour,
            alpha: if opaque { alpha.like(1.0) } else { alpha },
            light: Float3::from_lanes(light),
            position: Float3::from_lanes(to_world.point(view.unproject([x, y], distance))),
            normal: Float3::from_lanes(unit(each!(3, |axis| surface.at(s, NORMAL + axis, line)))),
            to_eye: -Float3::from_lanes(unit(to_world.vector([x * spread, y * spread, float(s, 1.0)]))),
            u: Float(surface.at(s, UV, line) * w),
            v: Float(surface.at(s, UV + 1, line) * w),
            x: Float(x),
            y: Float(y),
            distance: Float(distance),
            to_sun: shot.to_sun,
            time: shot.time,
            knobs: paint.knobs.into(),
            scales: names >> 12 & 15,
            paint,
            shot,
            probe: &mut *probe,
            read: &mut *read,
        };
        T::pixel(&mut pixel);

        let Pixel { colour, alpha, .. } = pixel;
        let [red, green, blue, alpha] =
            each!(4, |i| nearest(bound([colour.x, colour.y, colour.z, alpha][i].0, 0.0, 1.0) * 255.0));
        // In place of alpha, an opaque pixel holds how much a shadow would dim it.
        let top = if opaque { usual & !0xff_ffff } else { alpha << 24 };
        store::<S>(colours, top | red << 16 | green << 8 | blue);
    }
}

#[inline(always)]
fn unpack<S: Simd>(words: Ints<S>) -> (Float3<S>, Float<S>) {
    let [blue, green, red, alpha] =
        each!(4, |byte| (words >> (8 * byte as u32) & 0xff).to_float::<Floats<S>>() * (1.0 / 255.0));
    (Float3::from_lanes([red, green, blue]), Float(alpha))
}
