//! Sunlight and air, pixel by pixel. The Sun is at the origin. A material's knobs are its air's colour and thickness.

use cerium::prelude::*;

/// How far the glow of air reaches above the ground, in radii.
pub const AIR_HEIGHT: f32 = 0.07;
/// What starlight leaves of the night side.
const NIGHT: Vec3 = vec3(0.1, 0.11, 0.16);
const SUNSET: Vec3 = vec3(1.0, 0.72, 0.5);

#[inline(always)]
pub fn to_sun<S: Simd>(pixel: &Pixel<S>) -> Float3<S> {
    -pixel.position.normalize()
}

/// Lights a globe, of whose sunlight `unshaded` gets through, and thickens its `air` towards its edge.
#[inline(always)]
pub fn light_globe<S: Simd>(pixel: &mut Pixel<S>, to_sun: Float3<S>, unshaded: Float<S>, air: Vec4) {
    let (sun_height, facing) = (pixel.normal.dot(to_sun), pixel.normal.dot(pixel.to_eye).max(0.0));
    let day = (sun_height * 0.85 + 0.19).max(0.0).sqrt() * sun_height.smoothstep(-0.24, 0.2) * unshaded;
    let sunlight = to_sun.like(1.0).mix(SUNSET, sun_height.smoothstep(0.25, -0.2) * air.w);
    // A far planet would be lost in the dark, if seen from behind.
    let night =
        to_sun.like(NIGHT) * (pixel.distance.smoothstep(0.0, 50.0) * 1.6 + 1.0) * (facing * 0.7 + 0.5);
    let ground = pixel.colour * night.mix(sunlight * 1.1, day);
    // At the very edge it meets the colour of what is outside, which hides the steps of its outline.
    let haze = ((1.0 - facing).powi(3) * air.w).max(facing.smoothstep(0.14, 0.0));
    pixel.colour = ground.mix(glow_of_air(sun_height, to_sun, pixel.to_eye, air), haze);
}

/// Air shines a little way into the night, and the more with the Sun behind it.
#[inline(always)]
fn glow_of_air<S: Simd>(sun_height: Float<S>, to_sun: Float3<S>, to_eye: Float3<S>, air: Vec4) -> Float3<S> {
    let backlight = (-to_sun.dot(to_eye)).max(0.0).powi(4);
    to_sun.like(air.truncate() * air.w) * ((sun_height + backlight * 0.35).smoothstep(-0.4, 0.5) + 0.06)
}

pub struct Planet;

impl PixelShader for Planet {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        light_globe(pixel, to_sun(pixel), pixel.u.like(1.0), pixel.knobs);
    }
}

/// A planet whose blue parts are water, and mirror the Sun.
pub struct Earth;

impl PixelShader for Earth {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let (to_sun, sea) = (to_sun(pixel), (pixel.colour.z - pixel.colour.x).smoothstep(0.12, 0.32));
        let glint = pixel.normal.dot((to_sun + pixel.to_eye).normalize()).max(0.0).powi(64);
        pixel.colour += to_sun.like(vec3(0.75, 0.62, 0.36)) * (glint * sea);
        light_globe(pixel, to_sun, pixel.u.like(1.0), pixel.knobs);
    }
}

/// Turns the lights on at dusk.
pub struct Towns;

impl VertexShader for Towns {
    const REACH: f32 = 0.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let sun_height = (vertex.in_world - vertex.origin).normalize().dot(-vertex.origin.normalize());
        vertex.alpha = sun_height.smoothstep(0.1, -0.12);
    }
}

/// For the far inside of a shell around a globe, which hides all of it but a rim.
pub struct Air;

impl PixelShader for Air {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        // From the globe's centre to where the line of sight passes closest, in radii.
        let closest = (pixel.to_eye * pixel.normal.dot(pixel.to_eye) - pixel.normal) * (1.0 + AIR_HEIGHT);
        let (distance, to_sun) = (closest.length(), to_sun(pixel));
        pixel.colour = glow_of_air(closest.dot(to_sun) / distance, to_sun, pixel.to_eye, pixel.knobs);
        pixel.alpha = (1.0 - (distance - 1.0) * (1.0 / AIR_HEIGHT)).clamp(0.0, 1.0).powi(4);
    }
}

/// White in the middle, orange further out, and bright again where it meets the corona.
pub struct Sun;

impl PixelShader for Sun {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let facing = pixel.normal.dot(pixel.to_eye);
        // From afar it is only a glare.
        let glare = pixel.distance.smoothstep(30.0, 75.0) * 0.85;
        let fire = pixel.colour * pixel.colour.like(vec3(1.0, 0.72, 0.4)).mix(1.08, facing);
        pixel.colour =
            fire.mix(vec3(1.0, 1.0, 0.93), glare).mix(vec3(1.0, 1.0, 0.74), facing.smoothstep(0.4, 0.0));
    }
}
