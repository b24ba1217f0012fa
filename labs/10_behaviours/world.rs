//! The parts of the game that are given: its types, its looks and its weather.

use cerium::prelude::*;

/// How far the ship can go to either side.
pub const EDGE: f32 = 10.0;
/// The ship's height.
pub const FLOOR: f32 = -5.5;
/// Above this, things are out of sight.
pub const CEILING: f32 = 8.0;
/// Below this, too.
pub const ABYSS: f32 = -8.0;
/// In units a second, at full stick.
pub const SHIP_SPEED: f32 = 10.0;
/// In units a second.
pub const SHOT_SPEED: f32 = 18.0;
/// In units a second.
pub const DIVE_SPEED: f32 = 12.0;
/// How long a saucer waits before it dives.
pub const HOVER_SECONDS: f32 = 1.5;
/// The background.
pub const SPACE: [u8; 3] = [10, 12, 32];

/// The player's kind of actor.
#[derive(Clone, Copy, Debug)]
pub struct Ship;

/// What the ship fires.
#[derive(Clone, Copy, Debug)]
pub struct Shot;

/// What falls.
#[derive(Clone, Copy, Debug)]
pub struct Rock {
    /// A big one cracks into two small ones.
    pub is_big: bool,
}

/// What hunts the ship.
#[derive(Clone, Copy, Debug)]
pub struct Saucer;

/// A fact: what the player does in this step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// From -1 for left to 1 for right.
    pub stick: f32,
    /// True for one step at each press.
    pub fire: bool,
}

/// A fact: where the ship is.
#[derive(Clone, Copy, Debug)]
pub struct Target(pub Vec3);

/// A message to the game: so many points were won.
#[derive(Clone, Copy, Debug)]
pub struct Scored(pub u32);

/// A message to the game: something hit the ship.
#[derive(Clone, Copy, Debug)]
pub struct Crashed;

/// How a round stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The sum of all that was [`Scored`].
    pub points: u32,
    /// How often the ship [`Crashed`].
    pub crashes: u32,
}

/// A shape for each kind.
#[derive(Clone, Copy, Debug)]
pub struct Looks {
    /// For a [`Ship`].
    pub ship: Shape,
    /// For a [`Shot`].
    pub shot: Shape,
    /// For a [`Rock`].
    pub rock: Shape,
    /// For a [`Saucer`].
    pub saucer: Shape,
}

impl Looks {
    /// Makes them.
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let wings =
            Spokes(4).cone(0.9, 0.7).stretched(vec3(1.0, 1.0, 0.2)).moved(-0.25 * Vec3::Y).coloured(RED);
        let ship = Spokes(6).cone(0.35, 1.4).joined(wings).flat();
        let rock = Spokes(9).sphere(0.5).bent(|at| at * (1.0 + 0.25 * Noise(3).at(5.0 * at))).flat();
        let hull = Mesh::sphere(0.8).stretched(vec3(1.0, 0.28, 1.0)).coloured(GREEN);
        let saucer = hull.joined(Mesh::sphere(0.35).moved(0.2 * Vec3::Y).coloured(CYAN));
        Ok(Self {
            ship: scene.add_shape(&ship, WHITE)?,
            shot: scene.add_shape(&Mesh::capsule(0.08, 0.5), Material::coloured(YELLOW).unlit())?,
            rock: scene.add_shape(&rock, hex(0xc09878))?,
            saucer: scene.add_shape(&saucer, WHITE)?,
        })
    }
}

/// Sees the whole field.
pub fn view() -> View {
    View::new(vec3(0.0, 0.0, 16.5), Vec3::ZERO)
}

/// A rock to spawn. A big one is twice the size, collider and all.
pub fn rock(is_big: bool, position: Vec3, velocity: Vec3) -> Spawn<Rock> {
    Spawn::new(Rock { is_big }).at(position).moving(velocity).scaled(if is_big { 2.0 } else { 1.0 })
}

/// Clears the field, puts up the stars, and returns a new ship.
pub fn begin(scene: &mut Scene) -> Result<NodeId> {
    scene.remove_all()?;
    let mut random = Random::new(1);
    let stars = (0..200).map(|_| {
        let place = vec3(random.range(-30.0..30.0), random.range(-12.0..12.0), -10.0);
        Mesh::quad(Vec2::splat(random.range(0.03..0.1))).moved(place)
    });
    scene.spawn_mesh(&Mesh::join(stars), Material::coloured(hex(0xb0b8e0)).unlit())?;
    Ok(scene.spawn_actor(Ship, FLOOR * Vec3::Y, Vec3::ZERO)?)
}

/// One step of weather: about `rate` rocks a second, and a saucer for every four.
pub fn rain(scene: &mut Scene, random: &mut Random, rate: f32) -> Result<()> {
    let x = random.range(-EDGE..EDGE);
    if random.chance(rate / 60.0) {
        let velocity = vec3(random.range(-0.7..0.7), random.range(-4.0..-2.0), 0.0);
        scene.spawn_with(rock(true, vec3(x, CEILING, 0.0), velocity))?;
    } else if random.chance(rate / 240.0) {
        scene.spawn_actor(Saucer, vec3(x, random.range(4.0..6.0), 0.0), Vec3::ZERO)?;
    }
    Ok(())
}
