//! Particles in a scene: their kinds, and the bursts in which they are born.

use cerium_render::colour::WHITE;
use cerium_render::{Bounds, Material, Mesh, Particle, Particles, TapestryId, Wrap};
use glam::{Vec3, Vec4};

use super::Looks;
use crate::{Error, Node, NodeId, Random, Result, Scene, Shape, Texture, ramp};

/// A kind of particles that a [`Scene`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParticlesId {
    index: usize,
    era: u32,
}

/// Some particles that are born together. The default is one, at rest at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    /// Where they start, in the world.
    pub at: Vec3,
    /// How far from there each may start.
    pub radius: f32,
    /// What they all move at.
    pub velocity: Vec3,
    /// The most speed that each adds to that, in any direction.
    pub spread: f32,
    /// How many there are.
    pub count: usize,
    /// Multiplies their kind's red, green and blue.
    pub colour: Vec4,
    /// Multiplies their kind's size.
    pub size: f32,
}

impl Default for Burst {
    fn default() -> Self {
        Self {
            at: Vec3::ZERO,
            radius: 0.0,
            velocity: Vec3::ZERO,
            spread: 0.0,
            count: 1,
            colour: WHITE,
            size: 1.0,
        }
    }
}

impl Burst {
    /// `count` particles that fly every way from one place, at up to `spread` units a second.
    pub fn new(at: Vec3, count: usize, spread: f32) -> Self {
        Self { at, count, spread, ..Self::default() }
    }

    /// Where a particle will be among the others, as one of 512 cells. Cells with near numbers mostly lie near.
    fn cell(&self, particle: &Particle, life: f32) -> u32 {
        let aside = particle.position - self.at + (particle.velocity - self.velocity) * life / 2.0;
        let [x, y, z] =
            (aside / (self.radius + self.spread * life / 2.0) * 4.0 + 4.0).to_array().map(|step| {
                let step = (step as u32).min(7);
                (step & 1) | (step & 2) << 2 | (step & 4) << 4
            });
        x << 2 | y << 1 | z
    }

    fn particle(&self, random: &mut Random, birth: f32, life: f32) -> Particle {
        let mut within = |most: f32| match most {
            0.0 => Vec3::ZERO,
            _ => random.direction() * random.range(0.0..1.0).sqrt() * most,
        };
        let (position, velocity) = (self.at + within(self.radius), self.velocity + within(self.spread));
        // A crowd that is all alike looks false, but a single one is as it was asked for.
        let mut unevenly = |most: f32| if self.count > 1 { most * random.range(0.6..1.0) } else { most };
        Particle {
            position,
            velocity,
            birth,
            life: unevenly(life),
            size: unevenly(self.size),
            colour: self.colour.truncate(),
        }
    }
}

pub(super) struct Kind {
    rules: Particles,
    shape: Shape,
    /// It shows them, from the first burst until the scene's nodes are removed.
    node: NodeId,
}

/// Particles.
impl Scene {
    /// Adds a kind of particles, to [`emit`](Self::emit).
    pub fn add_particles(&mut self, particles: &Particles) -> Result<ParticlesId> {
        let ring = particles.meshlets()?;
        let texture = particles.tapestry.map_or_else(|| self.dot(), Ok)?;
        let material =
            Material { alpha: particles.alpha, wrap: [Wrap::Clamp; 2], ..Material::textured(texture) };
        let material = self.renderer.add_material(&mut self.tasks, &material.unlit().two_sided())?;
        let shape = self.shape(&Mesh::default(), &ring, material)?;
        self.shapes[shape.index].bounds = Bounds::EMPTY;
        self.looks.particles.push(Kind { rules: *particles, shape, node: NodeId::default() });
        Ok(ParticlesId { index: self.looks.particles.len() - 1, era: self.era })
    }

    /// Lets a burst of particles fly. They touch nothing, and end by themselves.
    pub fn emit(&mut self, particles: ParticlesId, burst: Burst) -> Result<()> {
        let kind = self.looks.particles.get(particles.index).filter(|_| particles.era == self.era);
        let &Kind { rules, shape, node } = kind.ok_or_else(|| {
            Error::Invalid("the particles are from another scene, or from before `clear`".into())
        })?;
        if !self.contains(node) {
            if node != NodeId::default() {
                self.renderer.set_mesh(&mut self.tasks, shape.mesh, &rules.meshlets()?)?;
            }
            self.looks.particles[particles.index].node = self.spawn(Node::showing(shape))?;
        }
        let (Looks { random, born, .. }, birth) = (&mut self.looks, self.now as f32);
        born.clear();
        born.extend((0..burst.count.min(rules.most)).map(|index| {
            let particle = burst.particle(random, birth, rules.life);
            (burst.cell(&particle, rules.life) << 22 | index as u32, particle)
        }));
        // Sixteen are drawn at a time, which is far quicker if they fly together.
        born.sort_unstable_by_key(|&(key, _)| key);
        Ok(self.renderer.emit(&mut self.tasks, shape.mesh, born.iter().map(|&(_, particle)| particle))?)
    }

    /// A white dot that fades towards its rim.
    fn dot(&mut self) -> Result<TapestryId> {
        if let Some(dot) = self.looks.dot {
            return Ok(dot);
        }
        let texture = Texture::from_fn(32, 32, |uv| WHITE.with_w(ramp(0.49, 0.05, (uv - 0.5).length())))?;
        let dot = self.add_texture(&texture)?;
        Ok(*self.looks.dot.insert(dot))
    }
}
