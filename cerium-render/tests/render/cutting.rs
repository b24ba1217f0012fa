//! Large meshes and textures are cut in parts, on many threads. No seam may show.

use crate::stage::{Image, Object, Rig, Stage, grid, plain};
use cerium_render::glam::{Vec3, Vec4};
use cerium_render::{Alpha, Draw, Filter, Material, Mesh, Meshlets};
use image::Rgba;

/// Draws `meshlets` over the whole of a small picture.
fn draw(meshlets: &Meshlets, material: Material) -> Vec<u32> {
    let stage = Stage::new(256, 256);
    let mut rig = Rig::new(&stage);
    let mesh = rig.renderer.add_mesh(&mut rig.tasks, meshlets).unwrap();
    let material = rig.renderer.add_material(&mut rig.tasks, &material).unwrap();
    rig.draws = rig.tasks.buffer_from(&[Draw::new(stage.filling(), mesh, material)]);
    rig.draw(&stage)
}

#[test]
fn each_finite_triangle_of_a_large_shuffled_mesh_is_drawn_once() {
    let mut mesh = grid(200, 200);
    let lost = mesh.positions.len() as u32;
    mesh.positions.push(Vec3::NAN);
    mesh.uvs.clear();
    mesh.triangles.extend([[lost, 0, 1], [0, 1, lost]]);
    fastrand::Rng::with_seed(1).shuffle(&mut mesh.triangles);
    let faint = Material { colour: Vec4::new(1.0, 1.0, 1.0, 0.25), alpha: Alpha::Blend, ..plain(0) };
    let once = draw(&Meshlets::new(&grid(1, 1)).unwrap(), faint);
    assert_ne!(once[0], 0);
    for normals in [vec![], vec![Vec3::Z; mesh.positions.len()]] {
        mesh.normals = normals;
        for alpha in [Alpha::Opaque, Alpha::Blend] {
            let meshlets = Meshlets::for_alpha(&mesh, alpha).unwrap();
            assert_eq!(meshlets.triangles(), 80_000);
            assert!(draw(&meshlets, faint) == once, "cut for {alpha:?}");
        }
    }
}

#[test]
fn blended_triangles_keep_their_order_across_parts() {
    // Three sheets, each of which covers the one before. The last lies furthest away.
    let mut mesh = Mesh::default();
    for (layer, colour) in Vec3::AXES.into_iter().enumerate() {
        let (sheet, first) = (grid(120, 120), mesh.positions.len() as u32);
        mesh.positions.extend(sheet.positions.iter().map(|position| position.with_z(-(layer as f32))));
        mesh.colours.resize(mesh.positions.len(), colour.extend(1.0));
        mesh.triangles.extend(sheet.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    let all = |meshlets: &Meshlets, alpha, colour| {
        draw(meshlets, Material { alpha, ..plain(0xff_ffff) }).iter().all(|&pixel| pixel == colour)
    };
    let for_any = Meshlets::new(&mesh).unwrap();
    assert!(all(&for_any, Alpha::Blend, 0x00_00ff) && all(&for_any, Alpha::Opaque, 0xff_0000));
    assert!(all(&Meshlets::for_alpha(&mesh, Alpha::Blend).unwrap(), Alpha::Blend, 0x00_00ff));
}

#[test]
fn a_large_texture_keeps_every_texel_when_the_library_grows() {
    let noise = |side: u32| {
        let mut rng = fastrand::Rng::with_seed(side.into());
        Image::from_fn(side, side, |_, _| Rgba([rng.u8(..), rng.u8(..), rng.u8(..), 255]))
    };
    let images = vec![noise(16), noise(750), noise(3)];
    for (index, image) in images.iter().enumerate() {
        let mut stage = Stage { images: images.clone(), ..Stage::new(image.width(), image.height()) };
        let material = Material { filter: Filter::Nearest, ..plain(0xff_ffff) };
        stage.objects.push(Object { mesh: grid(1, 1), world: stage.filling(), material, image: Some(index) });
        let texels =
            image.pixels().map(|&Rgba([red, green, blue, _])| u32::from_be_bytes([0, red, green, blue]));
        assert!(texels.eq(stage.pixels()), "image {index}");
    }
}
