//! Lab 9: a model from Blender in a scene graph.

use std::path::Path;

use cerium::prelude::*;

use crate::exam::stage::{near, photograph};
use crate::exam::{Exam, Outcome, equal};

/// Where a rider sits in a cabin.
pub const SEAT: Vec3 = vec3(0.0, -0.68, 0.2);

const SKY: [u8; 3] = [150, 196, 236];

type Build = fn(&mut Scene, ModelId, Transform) -> Result<NodeId>;
type Turn = fn(&mut Scene, NodeId, f32) -> Result<()>;
type Board = fn(&mut Scene, NodeId, NodeId) -> Result<()>;
type LetGo = fn(&mut Scene, NodeId) -> Result<()>;

/// Judges `build`, `turn`, `board` and `let_go`. Under `cerium lab run`, it shows them in a window instead.
pub fn check(exam: &mut Exam, build: Build, turn: Turn, board: Board, let_go: LetGo) -> Outcome {
    let model = Model::from_bytes("wheel.xml", include_bytes!("wheel.xml"))?;
    if exam.is_run {
        return Ok(fair(model, build, turn, board, let_go)?);
    }
    let scene = &mut exam.scene()?;
    let model = scene.hold(&model)?;
    let mut rides = Vec::new();
    for (x, z, size) in [(-8.5, -3.0, 0.75), (0.0, 0.0, 1.0), (7.5, 1.0, 0.6)] {
        let facing = Quat::from_rotation_y(exam.between(0.2, 0.6) * if x > 0.0 { -1.0 } else { 1.0 });
        let place = Transform::at(vec3(x + exam.between(-0.5, 0.5), 0.0, z)).rotated(facing).scaled(size);
        let root = build(scene, model, place)?;
        let wheel = scene.find_in(root, "Wheel")?;
        let top = place.matrix().transform_point3(vec3(3.0, 4.6, 0.0));
        near("gap 1, where a new ride's rim is", top, scene.world(wheel)?.transform_point3(3.0 * Vec3::X))?;
        rides.push((root, wheel, place));
    }
    exam.passed("gap 1: three rides stand in their places");

    for _ in 0..2 {
        let angles = [(); 3].map(|()| exam.between(0.2, 6.0));
        for (&(root, ..), angle) in rides.iter().zip(angles) {
            turn(scene, root, angle)?;
        }
        for (&(_, wheel, place), angle) in rides.iter().zip(angles) {
            let spoke = place.rotation * Quat::from_rotation_z(angle) * Vec3::X * place.scale;
            let what = format_args!("gap 2, where a wheel's X axis points after turn(.., {angle})");
            near(what, spoke, scene.world(wheel)?.transform_vector3(Vec3::X))?;
            let cabins = scene.children(wheel)?;
            equal("gap 2, cabins that the wheel carries", 8, cabins.len())?;
            for cabin in cabins {
                let down = scene.world(cabin)?.transform_vector3(-Vec3::Y).normalize();
                near("gap 2, which way a cabin hangs", -Vec3::Y, down)?;
            }
        }
    }
    exam.passed("gap 2: the wheels turn, and the cabins hang straight");

    let ball = set_up(scene)?;
    for &(root, wheel, _) in &rides {
        let cabins = scene.children(wheel)?;
        for (number, &cabin) in cabins.iter().enumerate().step_by(2) {
            let rider = scene.spawn(Node::showing(ball).at(Vec3::splat(exam.between(1.0, 9.0))))?;
            board(scene, rider, cabin)?;
            turn(scene, root, exam.between(0.0, 6.0))?;
            let seat = scene.world(cabin)?;
            near(
                "gap 3, where a rider is after a turn",
                seat.transform_point3(SEAT),
                scene.world(rider)?.translation.into(),
            )?;
            if number == 0 {
                let_go(scene, rider)?;
                turn(scene, root, exam.between(0.0, 6.0))?;
                let free = scene.world(rider)?;
                near(
                    "gap 4, where a rider is that was let go before a turn",
                    seat.transform_point3(SEAT),
                    free.translation.into(),
                )?;
                near(
                    "gap 4, its X axis, which keeps its length and direction",
                    seat.x_axis.into(),
                    free.x_axis.into(),
                )?;
                scene.remove(rider)?;
            }
        }
    }
    exam.passed("gaps 3 and 4: riders go round with their cabins, and stay where they are let go");
    exam.show(&photograph(scene, view(), SKY, [720, 360])?)
}

fn view() -> View {
    View::new(vec3(0.0, 4.5, 15.5), vec3(-0.5, 3.6, 0.0))
}

/// Lays the lawn, and returns a rider's shape.
fn set_up(scene: &mut Scene) -> Result<Shape> {
    scene.set_shadows(Shadows::default());
    scene.spawn_mesh(&Mesh::disc(16.0), hex(0x5fa84e))?;
    Ok(scene.add_shape(&Mesh::sphere(0.2), CYAN)?)
}

/// One ride in a window. A model of the student's own takes the place of ours.
fn fair(ours: Model, build: Build, turn: Turn, board: Board, let_go: LetGo) -> Result<()> {
    let theirs = ["mine.glb", "mine.xml"].into_iter().find(|file| Path::new(file).exists());
    let model = theirs.map_or(Ok(ours), Model::load)?;
    let mut game = Game::new("Ferris wheel")?;
    (game.view, game.settings.background) = (Some(view()), SKY);
    let (ball, model) = (set_up(&mut game.scene)?, game.scene.hold(&model)?);
    let root = build(&mut game.scene, model, Transform::IDENTITY)?;
    let cabins = game.scene.children(game.scene.find_in(root, "Wheel")?)?;
    let mut riders = Vec::new();
    game.run(|game| {
        turn(&mut game.scene, root, game.time / 2.0)?;
        if let Some(&cabin) = cabins.get(riders.len()).filter(|_| game.input.pressed(Key::Space)) {
            let rider = game.scene.spawn(Node::showing(ball))?;
            board(&mut game.scene, rider, cabin)?;
            riders.push(rider);
        }
        if let Some(rider) = riders.pop_if(|_| game.input.pressed(Key::Enter)) {
            let_go(&mut game.scene, rider)?;
        }
        game.show_controls(&[("Space", "board"), ("Enter", "let go"), ("Drag", "look")]);
        game.orbit()
    })
}
