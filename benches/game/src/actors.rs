//! The cases with behaviours.

use cerium::prelude::*;

use crate::rules;

#[derive(Clone, Copy)]
struct Mover;

#[derive(Clone, Copy)]
pub struct Mortal {
    number: u32,
    steps_left: u32,
}

fn fly<T>(me: &mut Actor<T>) {
    rules::fly(&mut me.position, &mut me.rotation, &mut me.velocity);
}

fn cube(scene: &mut Scene) -> Result<Shape> {
    Ok(scene.add_shape(&Mesh::cube(1.0), Material::default())?)
}

fn born<T: Data>(data: T, number: u32) -> Spawn<T> {
    let (position, velocity) = rules::start(number);
    Spawn::new(data).at(position).moving(velocity)
}

/// Every node is an actor.
pub fn movers(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    let cube = cube(scene)?;
    scene.define(Kind::<Mover>::new().showing(cube).on_move(fly))?;
    (0..nodes as u32).map(|number| Ok(scene.spawn_with(born(Mover, number))?)).collect()
}

/// Each actor carries nine nodes.
pub fn families(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    let (cube, mut all) = (cube(scene)?, Vec::new());
    scene.define(Kind::<Mover>::new().showing(cube).on_move(fly))?;
    for number in 0..nodes / rules::FAMILY {
        let parent = scene.spawn_with(born(Mover, number as u32))?;
        all.push(parent);
        for child in 1..rules::FAMILY {
            all.push(scene.spawn(Node::showing(cube).under(parent).at(rules::seat(child)))?);
        }
    }
    Ok(all)
}

/// In each step, one actor in a hundred removes itself and spawns another.
pub fn churn(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fn live(me: &mut Actor<Mortal>) {
        fly(me);
        me.data.steps_left -= 1;
        if me.data.steps_left == 0 {
            me.remove();
            me.spawn_with(born(Mortal { steps_left: rules::LIFE, ..me.data }, me.data.number));
        }
    }
    let cube = cube(scene)?;
    scene.define(Kind::new().showing(cube).on_move(live))?;
    for number in 0..nodes as u32 {
        scene.spawn_with(born(Mortal { number, steps_left: 1 + number % rules::LIFE }, number))?;
    }
    Ok(Vec::new())
}

/// Each actor takes on a little of the velocity of its neighbours, of which it has about 15.
pub fn school(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fn follow(me: &mut Actor<Mover>) {
        me.velocity +=
            me.neighbours::<Mover>().map(|other| other.velocity - me.velocity).sum::<Vec3>() * 0.001;
        fly(me);
    }
    let actors = movers(scene, nodes / 10)?;
    let sight = (15.0 * 1e6 / 4.189 / actors.len() as f32).cbrt();
    scene.define(Kind::<Mover>::new().seen_within(sight))?;
    actors.iter().try_for_each(|&actor| scene.set_move(actor, follow))?;
    Ok(actors)
}
