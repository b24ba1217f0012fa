//! The water itself: its colour, its light, and what drifts in it.

use cerium::prelude::*;

/// The colour of water that is too deep to see through.
const DEEP: Vec4 = hex(0x0a5f9a);

/// Towards the sun, as it looks from below the surface.
const SUN: Vec3 = vec3(-0.28, 0.8, -0.53);

/// Cracks in the reef that bubbles rise from.
const VENTS: [Vec3; 3] = [vec3(-5.6, 0.5, 8.0), vec3(7.6, 1.0, 7.0), vec3(-3.5, 0.0, -2.0)];

pub struct Water {
    bubbles: ParticlesId,
    motes: ParticlesId,
}

pub fn fill(scene: &mut Scene) -> Result<Water> {
    scene.set_sky(&Sky::from_fn(512, glow)?)?;
    scene.set_fog(Fog { colour: DEEP, start: 7.0, end: 50.0 });

    let rim = scene.add_texture(&Texture::from_fn(32, 32, |uv| {
        let (out, glint) = (uv.distance(Vec2::splat(0.5)), ramp(0.16, 0.04, uv.distance(vec2(0.36, 0.32))));
        WHITE.with_w((0.12 + ramp(0.25, 0.44, out) * 0.6 + glint).min(1.0) * ramp(0.5, 0.44, out))
    })?)?;
    let bubbles = Particles {
        life: 9.0,
        size: [0.16, 0.4],
        colour: [hexa(0xd8f8ffff), hexa(0xd8f8ff60)],
        gravity: vec3(0.06, 1.7, 0.0),
        drag: 0.9,
        tapestry: Some(rim),
        alpha: Alpha::Blend,
        most: 600,
        ..Particles::default()
    };
    let motes = Particles {
        life: 8.0,
        size: [0.09, 0.06],
        colour: [hexa(0xc0f0ff70), hexa(0xc0f0ff00)],
        most: 500,
        ..Particles::default()
    };
    Ok(Water { bubbles: scene.add_particles(&bubbles)?, motes: scene.add_particles(&motes)? })
}

impl Water {
    /// Lets this step's bubbles and motes go.
    pub fn bubble(&self, game: &mut Game) -> Result<()> {
        for vent in VENTS {
            if game.random.chance(0.3) {
                let size = game.random.range(0.4..1.3);
                game.scene.emit(self.bubbles, Burst { size, radius: 0.12, ..Burst::new(vent, 1, 0.45) })?;
            }
        }
        let drifting = Burst {
            radius: 12.0,
            velocity: vec3(0.15, 0.03, 0.0),
            ..Burst::new(vec3(0.0, 6.0, 7.0), 1, 0.1)
        };
        Ok(game.scene.emit(self.motes, drifting)?)
    }
}

/// The water that is seen in one direction: brighter upwards, with rays that fan out from the sun and a rippled surface.
fn glow(towards: Vec3) -> Vec4 {
    if towards.y <= 0.0 {
        return DEEP;
    }
    let (near_sun, height) = (towards.dot(SUN), ramp(0.0, 0.75, towards.y));
    let spoke = towards.reject_from(SUN).normalize_or_zero();
    let rays = (Noise(1).at(spoke * 7.0) + 0.6 * Noise(2).at(spoke * 19.0) + 0.15).max(0.0);
    let on_surface = vec3(towards.x, 0.0, towards.z) / towards.y.max(0.1);
    let ripples =
        ramp(0.16, 0.0, Noise(3).fractal(on_surface * 4.5, 2, 0.5).abs()) * ramp(0.27, 0.55, towards.y);
    let sunlit = ramp(0.35, 1.05, near_sun);
    let water = DEEP.lerp(hex(0x1fb0d8), height);
    water.lerp(
        hex(0xc8fff6),
        (sunlit * (0.45 * sunlit + 1.0 * rays + 0.5 * ripples) * ramp(0.0, 0.6, towards.y)).min(1.0),
    )
}
