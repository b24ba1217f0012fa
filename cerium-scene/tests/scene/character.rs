//! A character among meshes and colliders.

use cerium_scene::glam::{Vec2, Vec3Swizzles, vec2};

use super::*;

const DT: f32 = 1.0 / 60.0;

struct Level {
    scene: Scene,
    hero: Character,
}

impl Level {
    /// A floor of many triangles and these meshes, with a character at the origin whose step is 0.36.
    fn new(meshes: impl IntoIterator<Item = Mesh>) -> Self {
        let mut scene = scene();
        let all = Mesh::terrain(Vec2::splat(40.0), [20, 20], |_| 0.0).joined(Mesh::join(meshes));
        let [land, node] = [(); 2].map(|()| scene.spawn(Node::default()).unwrap());
        scene.set_mesh_collider(land, &MeshCollider::new(&all).unwrap()).unwrap();
        scene.spawn(Node::default().under(node).colliding(Collider::sphere(1.0))).unwrap();
        let mut level = Self { scene, hero: Character::new(node, 0.3, 1.8) };
        level.walk(Vec3::ZERO, 1);
        level
    }

    fn feet(&mut self) -> Vec3 {
        self.scene.transform(self.hero.node).unwrap().position
    }

    /// Returns how many of the steps ended in the air.
    fn walk(&mut self, velocity: Vec3, steps: usize) -> usize {
        let mut step = || self.hero.walk(&mut self.scene, velocity, DT).map(|()| !self.hero.is_on_ground());
        (0..steps).filter(|_| step().unwrap()).count()
    }

    #[track_caller]
    fn is_at(&mut self, expected: Vec3, within: f32) {
        assert!(self.feet().abs_diff_eq(expected, within), "it is at {}, not {expected}", self.feet());
    }
}

/// A block on the floor, from `x` on.
fn block(x: f32, height: f32) -> Mesh {
    Mesh::cuboid(vec3(20.0, height, 20.0)).moved(vec3(x + 10.0, height / 2.0, 0.0))
}

/// Rises from X = 1.
fn slope(degrees: f32) -> Mesh {
    Mesh::terrain(vec2(10.0, 20.0), [10, 10], |at| (at.x + 5.0) * degrees.to_radians().tan())
        .moved(Vec3::X * 6.0)
}

#[test]
fn it_crosses_a_floor_of_triangles_at_full_speed() {
    let mut level = Level::new([]);
    assert_eq!(level.walk(vec3(5.0, 9.0, -3.0), 120), 0);
    level.is_at(vec3(10.0, 0.0, -6.0), 1e-3);
}

#[test]
fn it_slides_along_a_wall_and_rests_in_a_corner() {
    let wedge = block(0.0, 3.0).rotated(Quat::from_rotation_y(-2.6)).moved(vec3(2.0, 0.0, 8.0));
    let mut level = Level::new([block(2.0, 3.0), wedge]);
    assert_eq!(level.walk(vec3(4.0, 0.0, 2.0), 60), 0);
    level.is_at(vec3(1.7, 0.0, 2.0), 0.01);
    level.walk(vec3(1.0, 0.0, 4.0), 120);
    let corner = level.feet();
    assert_eq!(level.walk(vec3(1.0, 0.0, 4.0), 20), 0);
    level.is_at(corner, 1e-4);
    assert!(corner.z > 6.0 && corner.z < 8.0);
}

#[test]
fn it_walks_up_and_down_a_gentle_slope_and_stands_on_it() {
    let mut level = Level::new([slope(45.0)]);
    assert_eq!(level.walk(Vec3::X * 6.0, 60), 0);
    level.is_at(vec3(6.0, 5.12, 0.0), 0.02);
    let standing = level.feet();
    level.walk(Vec3::ZERO, 60);
    level.is_at(standing, 1e-4);
    assert_eq!(level.walk(Vec3::X * -12.0, 30), 0);
    level.is_at(Vec3::ZERO, 0.02);
}

#[test]
fn a_steep_slope_is_a_wall_below_and_a_slide_above() {
    let mut level = Level::new([slope(60.0)]);
    assert_eq!(level.walk(vec3(4.0, 0.0, 1.0), 60), 0);
    level.is_at(vec3(0.83, 0.0, 1.0), 0.02);
    level.scene.teleport(level.hero.node, vec3(4.0, 6.0, 0.0)).unwrap();
    assert!((30..80).contains(&level.walk(Vec3::ZERO, 90)));
    level.is_at(vec3(0.8, 0.0, 0.0), 0.1);
}

#[test]
fn it_climbs_stairs_at_any_speed_but_not_a_high_step() {
    for speed in [0.5, 3.0, 20.0] {
        let stairs = (1..=4).map(|stair| block(0.4 * stair as f32, 0.33 * stair as f32));
        let mut level = Level::new(stairs.chain([block(3.0, 4.0 * 0.33 + 0.4)]));
        assert_eq!(level.walk(Vec3::X * speed, (210.0 / speed) as usize), 0, "{speed}");
        level.is_at(vec3(2.7, 1.32, 0.0), 0.01);
        assert_eq!(level.walk(Vec3::X * -speed, (180.0 / speed) as usize), 0, "{speed}");
        level.is_at(vec3(-0.3, 0.0, 0.0), 0.15);
    }
}

#[test]
fn it_jumps_as_high_as_asked_unless_there_is_a_ceiling() {
    for (ceiling, expected) in [(9.0, 1.5), (2.3, 0.5)] {
        let mut level = Level::new([Mesh::plane(Vec2::splat(4.0)).moved(Vec3::Y * ceiling)]);
        level.hero.jump(1.5);
        let heights = (0..60).map(|_| (level.walk(Vec3::ZERO, 1), level.feet().y).1);
        assert!((heights.fold(0.0, f32::max) - expected).abs() < 0.01);
        assert!(level.hero.is_on_ground() && level.hero.rise == 0.0);
    }
}

#[test]
fn it_passes_through_nothing_at_any_speed() {
    let mut level = Level::new([Mesh::quad(Vec2::splat(40.0)).moved(Vec3::Z * 5.0)]);
    level.scene.teleport(level.hero.node, Vec3::Y * 10.0).unwrap();
    level.hero.rise = -1e4;
    level.walk(Vec3::Z * 1e4, 2);
    level.is_at(Vec3::Z * 4.7, 0.01);
}

#[test]
fn it_rides_a_platform_and_falls_when_that_goes() {
    let mut level = Level::new([]);
    let platform = level
        .scene
        .spawn(Node::default().at(Vec3::Y).colliding(Collider::cuboid(vec3(4.0, 0.2, 4.0))))
        .unwrap();
    level.scene.teleport(level.hero.node, vec3(1.0, 1.1, 0.0)).unwrap();
    level.walk(Vec3::ZERO, 2);
    for step in 1..=30 {
        let share = step as f32 / 30.0;
        let place = Transform::at(vec3(3.0 * share, 1.0 + 2.0 * share, 0.0));
        *level.scene.transform_mut(platform).unwrap() =
            place.rotated(Quat::from_rotation_y(FRAC_PI_2 * share));
        assert_eq!((level.walk(Vec3::ZERO, 1), level.hero.ground()), (0, Some(platform)));
    }
    level.is_at(vec3(3.0, 3.1, -1.0), 0.01);
    level.scene.remove(platform).unwrap();
    level.walk(Vec3::ZERO, 60);
    level.is_at(vec3(3.0, 0.0, -1.0), 0.01);
}

#[test]
fn it_climbs_out_of_the_floor_and_can_jump_out_of_a_cleft() {
    let mut level =
        Level::new([Mesh::terrain(vec2(2.0, 4.0), [2, 1], |at| 3.0 * at.x.abs()).moved(vec3(9.0, 2.0, 0.0))]);
    level.scene.teleport(level.hero.node, Vec3::Y * -0.6).unwrap();
    level.walk(Vec3::ZERO, 3);
    level.is_at(Vec3::ZERO, 0.01);
    level.scene.teleport(level.hero.node, vec3(9.3, 5.0, 0.0)).unwrap();
    level.walk(Vec3::ZERO, 60);
    assert!(level.hero.is_on_ground() && level.feet().y > 2.0);
}

#[test]
fn a_random_walk_over_rough_land_never_ends_inside_anything() {
    let height = |at: Vec2| 3.0 + 3.0 * Noise(1).fractal(at.extend(0.3) / 3.0, 2, 0.6);
    let mut random = fastrand::Rng::with_seed(6);
    let mut level = Level::new([
        Mesh::terrain(Vec2::splat(12.0), [24, 24], height),
        Mesh::cuboid(vec3(11.0, 60.0, 11.0)),
    ]);
    for collider in [Collider::cube(1.5), Collider::capsule(0.3, 3.0), Collider::sphere(0.8)].repeat(4) {
        let [x, z, lean] = [(); 3].map(|()| random.f32() * 10.0 - 5.0);
        let transform = Transform::at(vec3(x, 3.0, z)).rotated(Quat::from_scaled_axis(vec3(lean, x, z)));
        level.scene.spawn(Node { transform, ..Node::default() }.colliding(collider)).unwrap();
    }
    let ball = level.scene.children(level.hero.node).unwrap()[0];
    level.scene.remove(ball).unwrap();
    level.scene.teleport(level.hero.node, Vec3::Y * 7.0).unwrap();
    let mut travelled = 0.0;
    for _ in 0..60 {
        let (velocity, start) = (vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 16.0, level.feet());
        if level.hero.is_on_ground() && random.bool() {
            level.hero.jump(1.0);
        }
        for _ in 0..15 {
            level.walk(velocity, 1);
            let (feet, inside) = (level.feet(), Collider::capsule(0.29, 1.78).at(Vec3::Y * 0.9));
            assert_eq!(level.scene.overlapping(inside, Transform::at(feet)).unwrap(), [], "at {feet}");
            assert!(feet.y > height(feet.xz()) - 0.4 && feet.xz().abs().max_element() < 5.5, "at {feet}");
        }
        travelled += level.feet().distance(start);
    }
    assert!(travelled > 50.0, "{travelled}");
}

#[test]
fn nonsense_is_refused_and_leaves_it_where_it_was() {
    let mut level = Level::new([]);
    assert!(level.hero.walk(&mut level.scene, Vec3::NAN, DT).is_err());
    level.hero.radius = 0.0;
    assert!(level.hero.walk(&mut level.scene, Vec3::X, DT).is_err());
    level.is_at(Vec3::ZERO, 1e-4);
}
