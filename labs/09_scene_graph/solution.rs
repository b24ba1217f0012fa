use cerium::prelude::*;
use cerium_labs::scene_graph::SEAT;

pub fn build(scene: &mut Scene, model: ModelId, place: Transform) -> Result<NodeId> {
    let root = scene.add_copy(model)?;
    *scene.transform_mut(root)? = place;
    Ok(root)
}

pub fn turn(scene: &mut Scene, root: NodeId, angle: f32) -> Result<()> {
    let wheel = scene.find_in(root, "Wheel")?;
    scene.transform_mut(wheel)?.rotation = Quat::from_rotation_z(angle);
    for cabin in scene.children(wheel)? {
        scene.transform_mut(cabin)?.rotation = Quat::from_rotation_z(-angle);
    }
    Ok(())
}

pub fn board(scene: &mut Scene, rider: NodeId, cabin: NodeId) -> Result<()> {
    scene.set_parent(rider, Some(cabin))?;
    scene.transform_mut(rider)?.position = SEAT;
    Ok(())
}

pub fn let_go(scene: &mut Scene, rider: NodeId) -> Result<()> {
    let world = scene.world(rider)?;
    scene.set_parent(rider, None)?;
    *scene.transform_mut(rider)? = Transform::from_matrix(world);
    Ok(())
}
