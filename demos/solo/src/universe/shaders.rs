//! Sunlight that is as strong at Neptune as at Mercury. The Sun is at the origin.
//!
//! All of it is worked out at vertices: a pixel shader over a whole planet would take most of a frame.

use cerium::prelude::*;

/// What starlight leaves of the night side.
const NIGHT: Vec3 = vec3(0.13, 0.145, 0.21);
const SUNSET: Vec3 = vec3(1.0, 0.78, 0.6);

/// The sine of the Sun's height, for a vertex of something round.
#[inline(always)]
fn sun_height<S: Simd>(vertex: &Vertex<S>) -> Float<S> {
    (vertex.in_world - vertex.origin).normalize().dot(-vertex.origin.normalize())
}

/// Day, dusk and night on a globe.
pub struct Ground;

impl VertexShader for Ground {
    const REACH: f32 = 0.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let height = sun_height(vertex);
        let day = (height * 0.95 + 0.22).clamp(0.0, 1.0).sqrt() * height.smoothstep(-0.26, 0.2);
        let sunlight = vertex.colour.mix(SUNSET, height.smoothstep(0.25, -0.2));
        vertex.colour = sunlight.mix(NIGHT, 1.0 - day);
    }
}

/// Turns the lights on at dusk.
pub struct Towns;

impl VertexShader for Towns {
    const REACH: f32 = 0.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        vertex.alpha = sun_height(vertex).smoothstep(0.1, -0.12);
    }
}

/// Air shines a little way into the night.
pub struct Air;

impl VertexShader for Air {
    const REACH: f32 = 0.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        vertex.alpha = sun_height(vertex).smoothstep(-0.5, 0.4) * 0.92 + 0.08;
    }
}
