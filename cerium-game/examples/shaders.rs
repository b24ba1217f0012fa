//! A flag: a vertex shader waves it, and a pixel shader paints it.

use cerium::prelude::*;

struct Flag;

impl VertexShader for Flag {
    const REACH: f32 = 0.3;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let phase = vertex.u * 9.0 + vertex.v * 2.0 - vertex.time * 4.0;
        let height = vertex.u * Self::REACH;
        vertex.position.z += phase.sin() * height;
        vertex.normal.x -= phase.cos() * height * 3.0;
    }
}

impl PixelShader for Flag {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let from_middle = Float3::new((pixel.u - 0.5) * 1.5, pixel.v - 0.5, 0.0).length();
        let stripe = ((pixel.u + pixel.v) * 20.0).sin().smoothstep(-0.2, 0.2);
        let cloth = pixel.colour.like(BLUE).mix(CYAN, stripe).mix(YELLOW, from_middle.smoothstep(0.3, 0.29));
        pixel.colour *= cloth;
    }
}

fn main() -> Result<()> {
    let mut game = Game::new("Shaders")?;
    let cloth = Mesh::sheet([48, 32], |uv| vec3(3.0 * uv.x - 1.5, 1.0 - 2.0 * uv.y, 0.0));
    let material = Material::default().two_sided().with_vertex_shader::<Flag>().with_pixel_shader::<Flag>();
    game.scene.spawn_mesh(&cloth, material)?;
    game.run(|game| game.orbit())
}
