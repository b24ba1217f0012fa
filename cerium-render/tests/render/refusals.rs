//! Bad input gets an error that names the cause.

use crate::stage::{Object, Rig, Stage, grid, plain};
use cerium_core::TaskManager;
use cerium_render::glam::{Affine3A, Vec3};
use cerium_render::{Draw, Lens, Material, Mesh, Meshlets, Picture, Renderer, Result, Tapestry};

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn meshes_whose_lists_disagree() {
    assert_refused(
        Meshlets::new(&Mesh { normals: vec![Vec3::Z], ..grid(1, 1) }),
        "4 positions but 1 normals",
    );
    let triangles = vec![[0, 1, 2], [1, 2, 4]];
    assert_refused(Meshlets::new(&Mesh { triangles, ..grid(1, 1) }), "triangle 1 uses vertex 4");
}

#[test]
fn sizes_past_the_limits() {
    assert_refused(Tapestry::new(0, 4, &[]), "0x4 is outside the limits");
    assert_refused(Tapestry::new(16385, 1, &[]), "1 to 16384");
    assert_refused(Tapestry::new(2, 2, &[0; 12]), "has 12 bytes");
    assert_refused(Picture::new(&mut TaskManager::default(), 8193, 1), "1 to 8192");
    assert_refused(Picture::new(&mut TaskManager::default(), 5, 0), "5x0");
}

#[test]
fn cameras_that_cannot_see() {
    let mut stage = Stage::new(8, 8);
    let mut rig = Rig::new(&stage);
    for (fov_y, near, far) in [
        (0.0, 1.0, 2.0),
        (4.0, 1.0, 2.0),
        (-5.0, 1.0, 2.0),
        (1.0, 0.0, 2.0),
        (1.0, 2.0, 1.0),
        (1.0, 1.0, f32::NAN),
    ] {
        stage.camera.lens = Lens::Perspective { fov_y, near, far };
        assert_refused(rig.frame(&stage), "cannot see through");
    }
    stage.camera.lens = Lens::Orthographic { half_height: 1.0, near: 0.0, far: 1.0 };
    stage.camera.place = Affine3A::from_scale(Vec3::X);
    assert_refused(rig.frame(&stage), "the camera's place");
}

#[test]
fn what_another_renderer_holds() {
    let mut stage = Stage::new(8, 8);
    stage.objects.push(Object {
        mesh: grid(1, 1),
        world: stage.filling(),
        material: plain(0xff),
        image: None,
    });
    let mut rig = Rig::new(&stage);
    let tapestry = rig.renderer.add_tapestry(&mut rig.tasks, &Tapestry::new(1, 1, &[0; 4]).unwrap()).ok();
    rig.renderer = Renderer::new(&mut rig.tasks);
    assert_refused(
        rig.renderer.add_material(&mut rig.tasks, &Material { tapestry, ..plain(0) }),
        "not added",
    );
    assert_refused(rig.frame(&stage), "sight");

    rig.tasks.write(rig.draws).unwrap().fill(Draw::HIDDEN);
    assert_eq!(rig.draw(&stage), [0; 64], "and it draws again afterwards");
}
