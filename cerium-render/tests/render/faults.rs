//! Faults that users of other rasterizers have met.

use crate::oracle;
use crate::stage::{Image, Object, Stage, grid, plain};
use cerium_render::glam::{Affine3A, Vec2, Vec3, Vec4};
use cerium_render::{Alpha, Camera, Filter, Lens, Material, Mesh, Wrap};
use image::Rgba;

const RED: u32 = 0xff_0000;
const GREEN: u32 = 0x00_ff00;
const BLUE: u32 = 0x00_00ff;

/// A stage that one square fills.
fn filled(side: u32, cuts: u32, colour: u32) -> Stage {
    let mut stage = Stage::new(side, side);
    stage.objects.push(Object {
        mesh: grid(cuts, cuts),
        world: stage.filling(),
        material: plain(colour),
        image: None,
    });
    stage
}

fn textured(side: u32, cuts: u32, image: Image, wrap: Wrap, uv: impl Fn(Vec2) -> Vec2) -> Stage {
    let mut stage = filled(side, cuts, 0xff_ffff);
    let object = &mut stage.objects[0];
    object.mesh.uvs.iter_mut().for_each(|at| *at = uv(*at));
    (object.material.wrap, object.image, stage.images) = ([wrap; 2], Some(0), vec![image]);
    stage
}

fn is_all(stage: &Stage, colour: u32) -> bool {
    stage.pixels().iter().all(|&pixel| pixel == colour)
}

#[test]
fn an_empty_list_gives_the_background() {
    let mut stage = Stage::new(65, 1);
    stage.settings.background = [1, 2, 3];
    assert!(is_all(&stage, 0x01_0203));
}

#[test]
fn triangles_across_the_near_plane_are_cut_there_and_those_behind_are_gone() {
    let mut stage = textured(
        96,
        1,
        Image::from_fn(16, 16, |x, y| Rgba([16 * x as u8, 16 * y as u8, 0, 255])),
        Wrap::Repeat,
        |uv| uv,
    );
    stage.objects[0].world = Affine3A::from_scale(Vec3::splat(5.0));
    stage.objects[0].material.two_sided = true;
    let lens = Lens::Perspective { fov_y: 1.5, near: 0.7, far: 6.0 };
    stage.camera = Camera::looking(Vec3::new(0.0, 0.0, 0.5), Vec3::new(1.0, 3.0, 0.0), lens);
    oracle::check(&stage, &stage.pixels(), "across");
    assert!(!is_all(&stage, 0));
    stage.camera = Camera::looking(Vec3::Z, Vec3::Z * 2.0, lens);
    assert!(is_all(&stage, 0));
}

#[test]
fn numbers_that_are_not_finite_spoil_only_their_own_triangles() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut stage =
            textured(40, 2, Image::from_pixel(4, 4, Rgba([0, 255, 0, 255])), Wrap::Repeat, |uv| uv);
        let mesh = &mut stage.objects[0].mesh;
        mesh.positions.push(Vec3::new(0.0, bad, 0.0));
        mesh.uvs.push(Vec2::ZERO);
        mesh.uvs[4].x = bad;
        mesh.triangles.insert(1, [0, 9, 2]);
        let world = stage.filling() * Affine3A::from_translation(Vec3::new(bad, 0.0, 1.0));
        stage.objects.push(Object { mesh: grid(1, 1), world, material: plain(RED), image: None });
        assert!(is_all(&stage, GREEN), "{bad}");
    }
}

#[test]
fn textures_of_any_size_wrap_at_negative_coordinates() {
    for (width, height) in [(1, 1), (3, 5), (1, 9), (7, 2), (8, 8), (9, 17), (24, 4), (100, 37)] {
        let image = Image::from_fn(width, height, |x, y| {
            Rgba([(x * 200 / width) as u8, (y * 200 / height) as u8, (x % 2 * 30) as u8, 255])
        });
        for wrap in [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror] {
            for (cuts, filter) in
                [(1, Filter::Nearest), (1, Filter::Bilinear), (9, Filter::Nearest), (9, Filter::Bilinear)]
            {
                let mut stage = textured(90, cuts, image.clone(), wrap, |uv| uv * 3.4 - 2.17);
                stage.settings.filter = Some(filter);
                oracle::check(
                    &stage,
                    &stage.pixels(),
                    &format!("{width}x{height}, {wrap:?}, {filter:?}, {cuts} cuts"),
                );
            }
        }
    }
}

#[test]
fn there_is_no_seam_of_another_scale_where_coordinates_wrap() {
    // At one texel a pixel, any reduced copy of a chessboard would show as grey.
    let board = Image::from_fn(20, 20, |x, y| Rgba([((x + y) % 2 * 255) as u8, 0, 0, 255]));
    for cuts in [1, 10] {
        let pixels = textured(100, cuts, board.clone(), Wrap::Repeat, |uv| uv * 5.0 - 2.0).pixels();
        assert!((0..).zip(pixels).all(|(i, pixel)| pixel == (i % 100 + i / 100) % 2 * RED), "{cuts} cuts");
    }
}

#[test]
fn a_clamped_edge_takes_no_colour_from_the_other_side() {
    for (width, cuts) in [(2, 1), (6, 1), (8, 1), (16, 1), (512, 1), (6, 8), (8, 8), (512, 8)] {
        let halves = Image::from_fn(width, 4, |x, _| {
            Rgba(if x < width / 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })
        });
        let pixels = textured(64, cuts, halves, Wrap::Clamp, |uv| uv).pixels();
        assert!(pixels.chunks(64).all(|row| row[0] == RED && row[63] == BLUE), "width {width}, {cuts} cuts");
    }
}

#[test]
fn a_mesh_may_have_more_than_65536_vertices() {
    let mut stage = filled(200, 300, GREEN);
    let mesh = &mut stage.objects[0].mesh;
    mesh.normals = vec![Vec3::Z; mesh.positions.len()];
    assert!(mesh.positions.len() > 65536 && is_all(&stage, GREEN));
}

#[test]
fn a_mirrored_draw_keeps_its_front_and_its_light() {
    let mut stage = filled(20, 1, RED);
    stage.objects[0].material.unlit = false;
    let (upright, expected) = (stage.filling(), stage.pixels());
    assert_eq!(expected[0] >> 16, 157, "0.35 + 0.65 / sqrt(6) of 255");
    stage.objects[0].world = upright * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    assert_eq!(stage.pixels(), expected);
    stage.objects[0].world = upright * Affine3A::from_scale(Vec3::new(1.0, 1.0, -1.0));
    assert!(is_all(&stage, 0), "it faces away");
}

#[test]
fn at_equal_depth_the_earlier_entry_wins_whichever_is_drawn_first() {
    for (cuts, alpha, lean) in [1, 8].into_iter().flat_map(|cuts| {
        [Alpha::Opaque, Alpha::CutOut(0.5)]
            .into_iter()
            .flat_map(move |alpha| [-9.0, 9.0].map(|lean| (cuts, alpha, lean)))
    }) {
        let mut stage = filled(70, cuts, GREEN);
        stage.objects[0].material.alpha = alpha;
        // A far corner that shows nothing moves the second mesh's centre, and so its turn.
        let mut mesh = grid(9 - cuts, 9 - cuts);
        let far_corner = mesh.positions.len() as u32;
        mesh.positions.push(Vec3::Z * lean);
        mesh.triangles.push([far_corner; 3]);
        stage.objects.push(Object {
            mesh: Mesh { uvs: vec![], ..mesh },
            world: stage.filling(),
            material: plain(RED),
            image: None,
        });
        assert!(is_all(&stage, GREEN), "{cuts} cuts, {alpha:?}, {lean}");
    }
}

#[test]
fn blended_triangles_keep_their_order_across_meshlets_and_sizes() {
    let mut stage = filled(64, 1, 0xff_ffff);
    let mut layers = Mesh::default();
    for layer in 0..41 {
        let (sheet, first) = (grid(1 + layer % 3 * 4, 1 + layer % 3 * 4), layers.positions.len() as u32);
        let colour = Vec4::new((layer % 2) as f32, (layer % 5) as f32 / 4.0, 0.0, 0.6);
        layers.colours.extend(sheet.positions.iter().map(|_| colour));
        layers.positions.extend(sheet.positions.iter().map(|position| position.with_z((layer % 7) as f32)));
        layers.triangles.extend(sheet.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
    }
    stage.objects[0].mesh = layers;
    stage.objects[0].material = Material { alpha: Alpha::Blend, ..plain(0xff_ffff) };
    oracle::check(&stage, &stage.pixels(), "layers");
}

#[test]
fn a_region_takes_any_load() {
    let mut stage = filled(64, 1, RED);
    let layer = |i: u32| Object {
        world: Affine3A::from_translation(Vec3::Z * (i as f32 * 0.01)) * stage.filling(),
        mesh: grid(1 + i % 4, 1 + i % 4),
        material: plain(if i == 2999 { GREEN } else { BLUE }),
        image: None,
    };
    stage.objects = (0..3000).map(layer).collect();
    assert!(is_all(&stage, GREEN));
    // The same in one mesh, far to near, where no sorting can help.
    let mut pile = Mesh::default();
    for object in &stage.objects {
        let first = pile.positions.len() as u32;
        pile.positions
            .extend(object.mesh.positions.iter().map(|&position| object.world.transform_point3(position)));
        pile.colours.resize(pile.positions.len(), object.material.colour);
        pile.triangles
            .extend(object.mesh.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
    }
    stage.objects =
        vec![Object { mesh: pile, world: Affine3A::IDENTITY, material: plain(0xff_ffff), image: None }];
    assert!(is_all(&stage, GREEN));
}

#[test]
fn the_largest_pictures_are_filled_to_their_corners() {
    for (width, height) in [(8192, 70), (70, 8192)] {
        let mut stage = Stage::new(width, height);
        stage.objects.push(Object {
            mesh: grid(1, 1),
            world: stage.filling(),
            material: plain(GREEN),
            image: None,
        });
        assert!(is_all(&stage, GREEN), "{width}x{height}");
    }
}
