//! Drive the rover with the arrow keys, and collect the gems.

use cerium::prelude::*;

const GEMS: usize = 8;
/// In units a second.
const SPEED: f32 = 7.0;
/// How far from the middle the rover can go.
const ISLAND: f32 = 9.0;

// Each kind of actor is a type, and may hold data of your own.
#[derive(Clone, Copy)]
struct Rover;
#[derive(Clone, Copy)]
struct Gem;

/// A fact that the game sets, and behaviours read: where the player wants to go.
#[derive(Clone, Copy)]
struct Steering(Vec2);

/// A message from a behaviour to the game.
#[derive(Clone, Copy)]
struct Collected;

fn main() -> Result<()> {
    let mut game = Game::new(env!("CARGO_PKG_NAME"))?;
    let mut round = Round::start(&mut game)?;
    game.run(|game| round.step(game))
}

// Behaviours run on the SPEs, for each actor in each step.

fn drive(me: &mut Actor<Rover>) {
    let Steering(arrows) = me.fact();
    me.velocity = me.velocity.lerp(vec3(arrows.x, 0.0, -arrows.y) * SPEED, 5.0 * me.dt);
    me.face(me.velocity);
    me.coast();
    me.position = me.position.clamp_length_max(ISLAND);
}

fn spin(me: &mut Actor<Gem>) {
    me.rotation = Quat::from_rotation_y(2.0 * me.age);
}

fn collect(me: &mut Actor<Gem>, other: Touch) {
    if other.is::<Rover>() {
        me.tell(Collected);
        me.remove();
    }
}

/// The rules of the whole game, which run on the PPE.
struct Round {
    rover: NodeId,
    gems: usize,
    seconds: f32,
}

impl Round {
    fn start(game: &mut Game) -> Result<Self> {
        game.settings.background = [40, 110, 170];
        let scene = &mut game.scene;
        scene.clear()?;
        scene.set_shadows(Shadows::default());
        scene.spawn_mesh(&Mesh::cylinder(ISLAND + 1.0, 1.0).moved(-0.5 * Vec3::Y), hex(0x6cb552))?;

        let model = scene.hold(&Model::from_bytes("rover.xml", include_bytes!("../assets/rover.xml"))?)?;
        scene.define(Kind::<Rover>::new().copying(model).colliding(Collider::sphere(0.8)).on_move(drive))?;
        let rover = scene.spawn_actor(Rover, Vec3::ZERO, Vec3::ZERO)?;

        let diamond = Spokes(6).lathe(&[vec2(0.0, -0.5), vec2(0.4, 0.15), vec2(0.25, 0.35), vec2(0.0, 0.35)]);
        let shape = scene.add_shape(&diamond.flat(), YELLOW)?;
        scene.define(
            Kind::<Gem>::new()
                .showing(shape)
                .colliding(Collider::sphere(0.5))
                .on_move(spin)
                .on_touch(collect),
        )?;
        for _ in 0..GEMS {
            let place = Quat::from_rotation_y(game.random.range(0.0..std::f32::consts::TAU));
            scene.spawn_actor(Gem, place * vec3(game.random.range(3.0..ISLAND), 0.7, 0.0), Vec3::ZERO)?;
        }
        Ok(Self { rover, gems: 0, seconds: 0.0 })
    }

    fn step(&mut self, game: &mut Game) -> Result<()> {
        while let Some(Collected) = game.scene.receive() {
            self.gems += 1;
        }
        if self.gems < GEMS {
            self.seconds += game.dt;
            game.show_controls(&[("←↑→↓", "drive")]);
        } else if game.input.pressed(Key::Enter) {
            *self = Self::start(game)?;
        } else {
            game.show_controls(&[("Enter", "play again")]);
        }
        game.scene.set_fact(Steering(game.input.arrows()))?;

        let position = game.scene.transform(self.rover)?.position;
        game.follow(position, vec3(0.0, 11.0, 12.0));
        let Self { gems, seconds, .. } = self;
        game.canvas.text(
            format_args!("{gems} of {GEMS} gems   {seconds:.1} s"),
            vec2(24.0, 20.0),
            36.0,
            WHITE,
        );
        Ok(())
    }
}

/// Plays with no window. The pilot presses the keys, and heads for one gem after another.
#[test]
fn all_the_gems_can_be_collected() -> Result<()> {
    let options =
        Options { headless: true, pilot: true, size: [160, 90], frames: Some(3600), ..Options::default() };
    let mut game = Game::with("test", options)?;
    let mut round = Round::start(&mut game)?;
    game.run(|game| {
        round.step(game)?;
        let next = game.scene.actors::<Gem>().next();
        if let Some(gem) = next {
            let way = game.scene.transform(gem)?.position - game.scene.transform(round.rover)?.position;
            for (key, distance) in
                [(Key::Left, -way.x), (Key::Right, way.x), (Key::Up, -way.z), (Key::Down, way.z)]
            {
                game.pilot.hold(key, distance > 0.3);
            }
        } else {
            game.quit();
        }
        Ok(())
    })?;
    assert_eq!(round.gems, GEMS);
    Ok(())
}
