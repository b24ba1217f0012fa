//! How a character's capsule moves among obstacles.
//!
//! It always moves by sweeping, and stops a hair short of what it meets. Level and upright moves are made apart:
//! so a steep slope is a wall to walk against, but a slide to fall down, and standing still never slips.

use cerium_render::Bounds;
use glam::{Vec3, vec3};

use super::gap::{Gap, facing, gap};
use super::solid::unit;
use super::{Character, Piece, Probe, Ray, Solid, sweep};
use crate::NodeId;

/// How often one move may be turned aside.
const MOST_TURNS: usize = 5;

/// A triangle or a solid near the character.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub node: NodeId,
    pub index: usize,
    piece: Piece,
    bounds: Bounds,
}

impl Obstacle {
    pub fn new(node: NodeId, index: usize, piece: Piece) -> Self {
        let bounds = match piece {
            Piece::Solid(solid) => solid.bounds_since(Vec3::ZERO),
            Piece::Triangle(corners) => Bounds::around(corners),
        };
        Self { node, index, piece, bounds }
    }
}

/// What it stands on, and how high the point is that bears it.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub node: NodeId,
    pub height: f32,
}

/// Something in the way, at this share of a move.
#[derive(Clone, Copy)]
struct Bump {
    node: NodeId,
    time: f32,
    gap: Gap,
}

/// A capsule on its way. A copy tries another way out.
#[derive(Clone, Copy)]
pub struct Walk {
    pub body: Solid,
    pub footing: Option<Footing>,
    /// The room that it leaves around itself.
    hair: f32,
    step: f32,
    /// The least Y of a normal that it can stand on.
    level_enough: f32,
}

impl Walk {
    pub fn new(&Character { radius, height, step, slope, .. }: &Character, feet: Vec3) -> Self {
        let (hair, half) = (radius / 100.0, Vec3::Y * (height / 2.0 - radius).max(0.0));
        let body = Solid { half, radius, ..Solid::point(feet + Vec3::Y * (half.y + radius + hair)) };
        Self { body, footing: None, hair, step, level_enough: (libm::cosf(slope) - 1e-4).max(0.05) }
    }

    pub fn feet(&self) -> Vec3 {
        self.body.centre - Vec3::Y * (self.body.half.y + self.body.radius + self.hair)
    }

    /// Leaves whatever has moved into it, or that it was put in.
    pub fn get_out(&mut self, obstacles: &[Obstacle]) {
        for _ in 0..2 * MOST_TURNS {
            let gaps = self.near(obstacles, Vec3::ZERO).map(|it| (gap(&self.body, &it.piece, 0.0), it.piece));
            let deepest = gaps.min_by(|one, other| one.0.distance.total_cmp(&other.0.distance));
            let Some((gap, piece)) = deepest.filter(|(gap, _)| gap.distance < -self.hair / 2.0) else {
                return;
            };
            self.body.centre += match piece {
                // Knee-deep in a floor, the shortest way out of one small triangle is into the next.
                Piece::Triangle(corners)
                    if gap.distance <= -self.body.radius
                        && gap.point.y < self.body.centre.y
                        && facing(&corners).y.abs() >= self.level_enough =>
                {
                    Vec3::Y * self.body.radius
                }
                _ if gap.normal.y >= self.level_enough => Vec3::Y * (self.hair - gap.distance / gap.normal.y),
                _ => gap.normal * (self.hair - gap.distance),
            };
        }
    }

    /// Makes a short level move. If it is on the ground it keeps to it, up and down slopes and steps.
    pub fn stride(&mut self, obstacles: &[Obstacle], way: Vec3) {
        let mut over = *self;
        let was_blocked = self.slide(obstacles, way);
        let Some(before) = self.footing else { return };
        self.land(obstacles, self.step.max(way.length() / self.level_enough) + 2.0 * self.hair);
        if was_blocked {
            let start = over.body.centre;
            over.advance(obstacles, Vec3::Y * self.step);
            over.slide(obstacles, way);
            over.land(obstacles, over.body.centre.y - start.y + self.step);
            let is_low =
                over.footing.is_some_and(|after| after.height - before.height <= self.step + self.hair);
            if is_low && (over.body.centre - self.body.centre).dot(way) > way.length_squared() / 100.0 {
                *self = over;
            }
        }
    }

    /// Moves up or down, and slides off what it cannot stand on. Returns whether a floor or a ceiling stopped it.
    pub fn fly(&mut self, obstacles: &[Obstacle], rise: f32) -> bool {
        let (mut motion, mut last) = (Vec3::Y * rise, None::<Vec3>);
        for _ in 0..MOST_TURNS {
            let Some((bump, left)) = self.advance(obstacles, motion) else { return false };
            let normal = bump.gap.normal;
            if rise < 0.0 {
                self.footing = self.find_footing(obstacles, &bump);
            }
            if self.footing.is_some() || (rise > 0.0 && -normal.y >= self.level_enough) {
                return true;
            }
            motion = left - normal * left.dot(normal);
            if let Some(crease) =
                last.filter(|last| motion.dot(*last) < 0.0).and_then(|it| unit(it.cross(normal)))
            {
                motion = crease * left.dot(crease);
                // Wedged between two steep sides, it must be able to jump out.
                if crease.y * crease.y < 1.0 - self.level_enough * self.level_enough {
                    self.footing = (rise < 0.0).then_some(Footing { node: bump.node, height: self.feet().y });
                    return true;
                }
            }
            last = Some(normal);
        }
        false
    }

    /// Goes down to the ground if that is within `depth`. Otherwise it stays, without a footing.
    fn land(&mut self, obstacles: &[Obstacle], depth: f32) {
        self.footing = None;
        let mut down = *self;
        if down.fly(obstacles, -depth) {
            *self = down;
        }
    }

    /// Moves level, up gentle slopes and along walls. Returns whether it met a wall.
    fn slide(&mut self, obstacles: &[Obstacle], way: Vec3) -> bool {
        let (mut motion, mut wall) = (way, None::<Vec3>);
        for _ in 0..MOST_TURNS {
            let Some((Bump { gap: Gap { normal, .. }, .. }, left)) = self.advance(obstacles, motion) else {
                break;
            };
            motion = left.with_y(0.0);
            if normal.y >= self.level_enough {
                motion.y = -motion.dot(normal) / normal.y;
                continue;
            }
            let Some(out) = unit(normal.with_y(0.0)) else { return true };
            motion -= out * motion.dot(out).min(0.0);
            let is_cornered =
                wall.replace(out).is_some_and(|last| motion.dot(last) < -1e-3 * motion.length());
            if is_cornered || motion.dot(way) <= 1e-6 * way.length_squared() {
                break;
            }
        }
        wall.is_some()
    }

    /// Moves in a straight line as far as it can. Returns what stopped it, and what is left of the motion.
    fn advance(&mut self, obstacles: &[Obstacle], motion: Vec3) -> Option<(Bump, Vec3)> {
        let (direction, length) = (unit(motion)?, motion.length());
        let bumps = self.bumps(obstacles, direction * (length + self.hair));
        let first = bumps.min_by(|one, other| one.time.total_cmp(&other.time));
        let share =
            first.map_or(1.0, |bump| ((bump.time * (length + self.hair) - self.hair) / length).max(0.0));
        self.body.centre += motion * share;
        first.map(|bump| (bump, motion * (1.0 - share)))
    }

    fn near<'a>(
        &self,
        obstacles: &'a [Obstacle],
        motion: Vec3,
    ) -> impl Iterator<Item = &'a Obstacle> + use<'a> {
        let probe = Probe::new(self.body.centre, self.body.reach(), motion, 1.0, 0);
        obstacles.iter().filter(move |obstacle| probe.enters(obstacle.bounds))
    }

    fn bumps(&self, obstacles: &[Obstacle], motion: Vec3) -> impl Iterator<Item = Bump> {
        let least_closing = 1e-3 * motion.length();
        self.near(obstacles, motion).filter_map(move |&Obstacle { node, ref piece, .. }| {
            let (time, gap) = sweep(&self.body, motion, 1.0, piece)?;
            // What it only brushes past does not stop it.
            (-motion.dot(gap.normal) > least_closing).then_some(Bump { node, time, gap })
        })
    }

    /// What bears it, now that it has come down on `first`. At the foot of a cliff that may be something else.
    fn find_footing(&self, obstacles: &[Obstacle], first: &Bump) -> Option<Footing> {
        let others = self.bumps(obstacles, Vec3::NEG_Y * 3.0 * self.hair);
        let bears =
            |bump: &Bump| bump.gap.normal.y >= self.level_enough || self.is_ledge(obstacles, &bump.gap);
        let bump = std::iter::once(*first).chain(others).find(bears)?;
        Some(Footing { node: bump.node, height: bump.gap.point.y })
    }

    /// A round foot on the edge of a step feels a steep slope. What counts is the ground just behind the edge.
    fn is_ledge(&self, obstacles: &[Obstacle], gap: &Gap) -> bool {
        let inwards = -unit(gap.normal.with_y(0.0)).unwrap_or_default() * 5.0 * self.hair;
        let up = vec3(0.0, 15.0 * self.hair, 0.0);
        let ray = Ray::between(gap.point + inwards + up, gap.point + inwards - up);
        let hits = obstacles.iter().filter_map(|it| ray.strike(it.node, &it.piece, ray.length));
        let top = || hits.min_by(|one, other| one.distance.total_cmp(&other.distance));
        gap.point.y - self.feet().y <= self.step + self.hair
            && top().is_some_and(|it| it.normal.y >= self.level_enough)
    }
}
