//! A character that walks, climbs, falls and jumps.

use glam::{Affine3A, Vec3};

use super::walk::{Footing, Obstacle, Walk};
use super::{Collider, Probe, Solid};
use crate::{Error, NodeId, Result, Scene};

/// The most strides that one call is cut into. They are then longer, but still pass through nothing.
const MOST_STRIDES: f32 = 32.0;

/// Moves a node as an upright capsule with its feet at the node's origin. It slides along walls, climbs slopes and
/// steps, rides what it stands on, and falls. It runs on the PPE.
///
/// ```
/// # use cerium_render::{Mesh, colour::*};
/// # use cerium_scene::{*, glam::*};
/// # let mut scene = Scene::new(cerium_core::TaskManager::default());
/// let land = Mesh::terrain(vec2(20.0, 20.0), [8, 8], |at| at.x / 2.0);
/// let ground = scene.spawn_mesh(&land, GREEN)?;
/// scene.set_mesh_collider(ground, &MeshCollider::new(&land)?)?;
///
/// let node = scene.spawn(Node::default().at(Vec3::Y))?;
/// let mut hero = Character::new(node, 0.3, 1.8);
/// for _ in 0..120 {
///     hero.walk(&mut scene, Vec3::X * 2.0, 1.0 / 60.0)?;
/// }
/// assert!(hero.is_on_ground() && scene.transform(node)?.position.abs_diff_eq(vec3(4.0, 2.0, 0.0), 0.1));
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    /// The node that it moves. Colliders on it, or under it, do not stop it.
    pub node: NodeId,
    /// The capsule's radius, in the world's units.
    pub radius: f32,
    /// The capsule's height.
    pub height: f32,
    /// The highest step that it walks up or down. At first a fifth of its height.
    pub step: f32,
    /// The steepest slope that it stands on, in radians. At first 50 degrees.
    pub slope: f32,
    /// How much faster it falls each second. At first 20, since true gravity feels floaty.
    pub gravity: f32,
    /// The layers that stop it. At first [`Collider::SOLID`].
    pub blocked_by: u32,
    /// Its speed upwards, which is zero on the ground.
    pub rise: f32,
    /// What it stands on, and where that was, as seen from the character's parent.
    ground: Option<(Footing, Affine3A)>,
    nearby: Vec<Obstacle>,
}

impl Character {
    /// A character of this size. It finds the ground when it first walks.
    pub fn new(node: NodeId, radius: f32, height: f32) -> Self {
        Self {
            node,
            radius,
            height,
            step: height / 5.0,
            slope: 50_f32.to_radians(),
            gravity: 20.0,
            blocked_by: Collider::SOLID,
            rise: 0.0,
            ground: None,
            nearby: Vec::new(),
        }
    }

    /// Whether it stood on something after its last walk.
    pub fn is_on_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// The node that it stands on.
    pub fn ground(&self) -> Option<NodeId> {
        self.ground.map(|(footing, _)| footing.node)
    }

    /// Sets off upwards, fast enough to rise by `height`. It works in the air too, so ask
    /// [`is_on_ground`](Self::is_on_ground) first.
    pub fn jump(&mut self, height: f32) {
        self.rise = (2.0 * self.gravity * height).max(0.0).sqrt();
    }

    /// Moves it for `dt` seconds, with the X and Z of `velocity`. Call it every step, with zero to stand or fall.
    pub fn walk(&mut self, scene: &mut Scene, velocity: Vec3, dt: f32) -> Result<()> {
        let parent = scene.parent(self.node)?.map_or(Ok(Affine3A::IDENTITY), |parent| scene.world(parent))?;
        let (own, to_own) = (scene.transform(self.node)?.position, parent.inverse());
        let ride = match self.ground.filter(|(footing, _)| scene.contains(footing.node)) {
            Some((footing, then)) => match to_own * scene.world(footing.node)? {
                now if now == then => Vec3::ZERO,
                now => parent.transform_vector3((now * then.inverse()).transform_point3(own) - own),
            },
            None => Vec3::ZERO,
        };
        let (feet, way) = (parent.transform_point3(own) + ride * Vec3::Y, (velocity * dt + ride).with_y(0.0));
        let fall = (self.rise - self.gravity * dt / 2.0) * dt;
        self.check(feet + way + fall, dt)?;

        let mut walk = Walk::new(self, feet);
        let strides = (2.0 * way.length() / self.radius).ceil().clamp(1.0, MOST_STRIDES);
        let climb = way.length() / libm::cosf(self.slope.min(1.5)) + strides * self.step;
        let reach = Vec3::splat(way.length()).with_y(climb) + self.radius / 2.0;
        self.gather(scene, &walk.body, reach, fall)?;
        let footing = self.ground.filter(|_| self.rise <= 0.0).map(|(footing, _)| footing);
        walk.footing = footing.map(|footing| Footing { height: footing.height + ride.y, ..footing });
        walk.get_out(&self.nearby);
        for _ in 0..strides as usize {
            walk.stride(&self.nearby, way / strides);
        }
        let stopped = walk.footing.is_some() || walk.fly(&self.nearby, fall);
        self.rise = if stopped { 0.0 } else { self.rise - self.gravity * dt };

        let place = walk.footing.map(|footing| scene.world(footing.node)).transpose()?;
        self.ground = walk.footing.zip(place.map(|place| to_own * place));
        scene.transform_mut(self.node)?.position = to_own.transform_point3(walk.feet());
        Ok(())
    }

    fn check(&self, end: Vec3, dt: f32) -> Result<()> {
        let sizes = [self.radius, self.height, self.step, self.slope, dt];
        if end.is_finite()
            && self.radius > 0.0
            && sizes.iter().all(|size| (0.0..f32::INFINITY).contains(size))
        {
            return Ok(());
        }
        let needs = "a finite place and speed, a radius above zero, and no size, slope or time below zero";
        Err(Error::Invalid(format!("a character needs {needs}")))
    }

    /// Lists all that it could touch on its way, in an order that does not depend on the trees.
    fn gather(&mut self, scene: &mut Scene, body: &Solid, reach: Vec3, fall: f32) -> Result<()> {
        self.nearby.clear();
        let probe = Probe::new(body.centre, body.reach() + reach, Vec3::Y * fall, 1.0, self.blocked_by);
        scene.search(probe, &mut |node, index, piece, _| {
            self.nearby.push(Obstacle::new(node, index, *piece))
        })?;
        self.nearby.sort_unstable_by_key(|obstacle| (obstacle.node, obstacle.index));

        let mut last = None;
        self.nearby.retain(|obstacle| {
            let known = last.filter(|&(node, _)| node == obstacle.node).map(|(_, is_own)| is_own);
            let mut line =
                std::iter::successors(Some(obstacle.node), |&node| scene.parent(node).ok().flatten());
            let is_own = known.unwrap_or_else(|| line.any(|node| node == self.node));
            last = Some((obstacle.node, is_own));
            !is_own
        });
        Ok(())
    }
}
