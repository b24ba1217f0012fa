//! Lab 10: behaviours and collision, ending in a small game.

mod world;

use cerium::prelude::*;

pub use self::world::*;
use crate::exam::stage::{near, photograph};
use crate::exam::{Exam, Outcome, at_most, equal};

const DT: f32 = 1.0 / 60.0;

type Define = fn(&mut Scene, Looks) -> Result<()>;
type KeepScore = fn(&mut Scene, &mut Score);

/// Judges the kinds that `define` makes, and `keep_score`. Under `cerium lab run`, it calls `play` instead.
pub fn check(
    exam: &mut Exam,
    define: Define,
    keep_score: KeepScore,
    play: fn(&mut Game) -> Result<()>,
) -> Outcome {
    if exam.is_run {
        return Ok(play(&mut Game::new("Meteors")?)?);
    }
    for trial in [steering, shooting, cracking, diving] {
        let scene = &mut exam.scene()?;
        let looks = Looks::new(scene)?;
        define(scene, looks)?;
        scene.set_fact(Controls::default())?;
        scene.set_fact(Target(Vec3::ZERO))?;
        trial(exam, scene)?;
    }
    whole_game(exam, define, keep_score)
}

fn steps(scene: &mut Scene, count: usize) -> Result<()> {
    Ok((0..count).try_for_each(|_| scene.step(DT))?)
}

fn position(scene: &mut Scene, node: NodeId) -> Result<Vec3> {
    Ok(scene.transform(node)?.position)
}

fn steering(exam: &mut Exam, scene: &mut Scene) -> Outcome {
    let (start, stick) = (vec3(exam.between(-3.0, 3.0), FLOOR, 0.0), exam.between(0.3, 1.0));
    let ship = scene.spawn_actor(Ship, start, Vec3::ZERO)?;
    scene.set_fact(Controls { stick, fire: false })?;
    steps(scene, 30)?;
    let what = format_args!("gap 1, the ship after half a second with the stick at {stick}, from {start:.2}");
    near(what, start + Vec3::X * stick * SHIP_SPEED / 2.0, position(scene, ship)?)?;
    for side in [1.0, -1.0] {
        scene.set_fact(Controls { stick: side, fire: false })?;
        steps(scene, 180)?;
        near(
            "gap 1, the ship after three seconds at full stick",
            vec3(side * EDGE, FLOOR, 0.0),
            position(scene, ship)?,
        )?;
    }

    // Work that is passed to the PPE leaves the store as a command, and so shows in the bytes.
    let mut bytes_out = |scene: &mut Scene| -> Result<u64> {
        scene.set_fact(Controls { stick: exam.between(0.3, 1.0), fire: false })?;
        scene.tasks().wait()?;
        scene.tasks().reset_stats();
        steps(scene, 1)?;
        scene.tasks().wait()?;
        Ok(scene.tasks().stats().put_bytes)
    };
    let steered = bytes_out(scene)?;
    scene.set_move::<Ship>(ship, |me| me.position.x += me.dt)?;
    at_most("gap 1, bytes out of the stores in a step", bytes_out(scene)?, steered).map_err(|failure| {
        failure.advising("Steer on the SPE, by changing `me`, and leave nothing for `later`.")
    })?;
    exam.passed("gap 1: the ship steers, and stops at the edges");
    Ok(())
}

fn shooting(exam: &mut Exam, scene: &mut Scene) -> Outcome {
    let start = vec3(exam.between(-5.0, 5.0), FLOOR, 0.0);
    scene.spawn_actor(Ship, start, Vec3::ZERO)?;
    for fire in [false, true, false] {
        scene.set_fact(Controls { stick: 0.0, fire })?;
        steps(scene, 1)?;
    }
    let shots = Vec::from_iter(scene.actors::<Shot>());
    equal("gap 2, shots after one press of fire", 1, shots.len())?;
    near(
        "gap 2, the shot after its first step",
        start + Vec3::Y * SHOT_SPEED * DT,
        position(scene, shots[0])?,
    )?;
    steps(scene, ((CEILING - FLOOR) / SHOT_SPEED / DT) as usize - 3)?;
    equal("gap 2, shots just under the ceiling", 1, scene.count::<Shot>())?;
    steps(scene, 6)?;
    equal("gap 2, shots above the ceiling", 0, scene.count::<Shot>())?;
    exam.passed("gap 2: shots fly, and go when they are out of sight");
    Ok(())
}

fn cracking(exam: &mut Exam, scene: &mut Scene) -> Outcome {
    let at = vec3(exam.between(-5.0, 5.0), exam.between(0.0, 3.0), 0.0);
    for _ in 0..3 {
        scene.spawn_with(rock(true, at, Vec3::ZERO))?;
        scene.spawn_actor(Shot, at - 5.0 * Vec3::Y, Vec3::ZERO)?;
    }
    steps(scene, 1)?;
    equal("gap 3, contacts among rocks that overlap, and among shots", 0, scene.contacts().len())?;

    for (what, is_big, speed) in [
        ("a big rock", true, SHOT_SPEED),
        ("a small rock", false, SHOT_SPEED),
        ("a small rock, at 6 units a step", false, 360.0),
    ] {
        scene.remove_all()?;
        let target = scene.spawn_with(rock(is_big, at, Vec3::ZERO))?;
        scene.spawn_actor(Shot, at - 9.0 * Vec3::Y, speed * Vec3::Y)?;
        let mut scored = Vec::new();
        for _ in 0..60 {
            if scene.contains(target) {
                steps(scene, 1)?;
                scored.extend(std::iter::from_fn(|| scene.receive()).map(|Scored(points)| points));
            }
        }
        let what = |thing: &str| format!("gap 3, after a shot at {what}: {thing}");
        equal(what("whether the rock is still there"), false, scene.contains(target))?;
        equal(what("shots"), 0, scene.count::<Shot>())?;
        equal(what("the points that were told"), vec![if is_big { 10 } else { 25 }], scored)?;
        let pieces = Vec::from_iter(scene.actors::<Rock>());
        equal(what("pieces"), if is_big { 2 } else { 0 }, pieces.len())?;
        let mut sides = Vec::new();
        for piece in pieces {
            equal(what("whether a piece is big"), false, scene.data::<Rock>(piece)?.is_big)?;
            sides.push(scene.velocity(piece)?.x);
        }
        equal(
            what("whether one piece flies left and one right"),
            true,
            !is_big || sides[0] * sides[1] < 0.0,
        )?;
    }
    exam.passed("gap 3: shots crack rocks, however fast, and like things never meet");
    Ok(())
}

fn diving(exam: &mut Exam, scene: &mut Scene) -> Outcome {
    let [start, aim] = [5.0, FLOOR].map(|y| vec3(exam.between(-8.0, 8.0), y, 0.0));
    let saucer = scene.spawn_actor(Saucer, start, Vec3::ZERO)?;
    let hover = (HOVER_SECONDS / DT) as usize;
    steps(scene, hover - 5)?;
    near("gap 4, the saucer while it hovers", start, position(scene, saucer)?)?;
    scene.set_fact(Target(aim))?;
    steps(scene, 10)?;
    // It has chosen by now, and must not follow.
    scene.set_fact(Target(-aim))?;
    steps(scene, 5)?;
    let before = position(scene, saucer)?;
    steps(scene, 6)?;
    let flown = position(scene, saucer)? - before;
    near(
        "gap 4, the way that it dives in a tenth of a second",
        (aim - start).normalize() * DIVE_SPEED / 10.0,
        flown,
    )?;
    steps(scene, 240)?;
    equal("gap 4, saucers long after the dive", 0, scene.count::<Saucer>())?;
    exam.passed("gap 4: the saucer hovers, dives and is gone");
    Ok(())
}

/// Ten seconds of play, with a ship that sways and fires, and a rock that is dropped on it now and then.
fn whole_game(exam: &mut Exam, define: Define, keep_score: KeepScore) -> Outcome {
    let (mut expected, mut came, seed) = (Score::default(), Score::default(), exam.random.u64(..));
    for is_students in [false, true] {
        let (scene, random) = (&mut exam.scene()?, &mut Random::new(seed));
        scene.set_seed(seed);
        let looks = Looks::new(scene)?;
        define(scene, looks)?;
        let ship = begin(scene)?;
        for step in 0..600 {
            let stick = if (step + 45) / 90 % 2 == 0 { 0.8 } else { -0.8 };
            let at = position(scene, ship)?;
            scene.set_fact(Controls { stick, fire: step % 8 == 0 })?;
            scene.set_fact(Target(at))?;
            if step % 200 == 3 {
                scene.spawn_with(rock(false, at - 0.4 * Vec3::Y, Vec3::ZERO))?;
            }
            rain(scene, random, 4.0)?;
            steps(scene, 1)?;
            if is_students {
                keep_score(scene, &mut came);
            } else {
                expected.points +=
                    std::iter::from_fn(|| scene.receive()).map(|Scored(points)| points).sum::<u32>();
                expected.crashes += std::iter::from_fn(|| scene.receive::<Crashed>()).count() as u32;
            }
        }
        if is_students {
            exam.show(&photograph(scene, view(), SPACE, [640, 360])?)?;
        }
    }
    equal("whether the ship crashed into the rocks that were dropped on it", true, expected.crashes >= 3)?;
    equal("gap 5, the score after ten seconds of play", expected, came)?;
    exam.passed(format_args!(
        "gap 5: ten seconds of play made {} points. Now play it: cerium lab run 10",
        came.points
    ));
    Ok(())
}
