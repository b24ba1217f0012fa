//! Lab 9: a model from Blender in a scene graph. README.md, beside this file, is the handout.

use cerium::prelude::*;
use cerium_labs::scene_graph::SEAT;

/// Adds a copy of the ride at `place`, and returns its root.
pub fn build(scene: &mut Scene, model: ModelId, place: Transform) -> Result<NodeId> {
    let root = scene.add_copy(model)?;
    // GAP 1
    Ok(root)
}

/// Sets one ride's wheel to `angle` radians about its Z axis. The cabins go on hanging straight down.
pub fn turn(scene: &mut Scene, root: NodeId, angle: f32) -> Result<()> {
    // GAP 2
    Ok(())
}

/// Puts a rider on a cabin's `SEAT`, to go wherever the cabin goes.
pub fn board(scene: &mut Scene, rider: NodeId, cabin: NodeId) -> Result<()> {
    // GAP 3
    Ok(())
}

/// Takes a rider out of the cabin, and leaves it in the air just as it was.
pub fn let_go(scene: &mut Scene, rider: NodeId) -> Result<()> {
    // GAP 4
    Ok(())
}
