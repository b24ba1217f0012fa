//! Lines and points.

use super::*;

fn lit_pixels(mesh: Mesh, camera: &Camera) -> Vec<[i32; 2]> {
    let mut scene = scene();
    let shape = scene.add_shape(&mesh, Material::default()).unwrap();
    scene.spawn(Node::showing(shape)).unwrap();
    let pixels = picture_by(&mut scene, camera, Settings::default());
    assert!(pixels.iter().all(|&pixel| [0, 0xffffff].contains(&pixel)), "without normals they are unlit");
    (0..).zip(pixels).filter(|&(_, pixel)| pixel != 0).map(|(at, _)| [at % 96, at / 96]).collect()
}

/// The point that [`front`] shows this many pixels across and down.
fn at(x: f32, y: f32) -> Vec3 {
    vec3(x - 48.0, 48.0 - y, 0.0) / 12.0
}

#[test]
fn each_point_is_the_one_pixel_that_it_lies_in() {
    let mut random = fastrand::Rng::with_seed(1);
    let pixels = Vec::from_iter((0..96 * 96).step_by(7).map(|index| [index % 96, index / 96]));
    let mut within = |pixel: i32| pixel as f32 + 0.01 + 0.98 * random.f32();
    let positions = pixels.iter().map(|&[x, y]| at(within(x), within(y))).collect();
    let mesh = Mesh { positions, points: (0..pixels.len() as u32).collect(), ..Mesh::default() };
    assert_eq!(lit_pixels(mesh, &front()), pixels);
}

#[test]
fn a_line_has_one_pixel_for_each_step_along_it() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let [from, to] = [(); 2].map(|()| [(); 2].map(|()| random.i32(2..94)));
        let positions = [from, to].map(|[x, y]| at(x as f32 + 0.5, y as f32 + 0.5)).into();
        let mut pixels = lit_pixels(Mesh { positions, lines: vec![[0, 1]], ..Mesh::default() }, &front());
        let long = usize::from(from[0].abs_diff(to[0]) < from[1].abs_diff(to[1]));
        pixels.sort_by_key(|pixel| pixel[long]);
        assert!(
            pixels.iter().map(|pixel| pixel[long]).eq(from[long].min(to[long])..=from[long].max(to[long]))
        );
        let off = |[x, y]: [i32; 2]| (x - from[0]) * (to[1] - from[1]) - (y - from[1]) * (to[0] - from[0]);
        assert!(pixels.iter().all(|&pixel| 2 * off(pixel).abs() <= (to[long] - from[long]).abs() + 1));
    }
}

#[test]
fn a_line_that_passes_the_camera_runs_to_the_border() {
    let lens = Lens::Perspective { fov_y: FRAC_PI_2, near: 0.001, far: f32::INFINITY };
    let camera = Camera::looking(Vec3::ZERO, Vec3::NEG_Z, lens);
    // The second line is all behind, and the third is not finite.
    let positions = vec![vec3(1.0, -1.0, -4.0), vec3(1.0, -1.0, 900.0), Vec3::Z, Vec3::NAN];
    let pixels =
        lit_pixels(Mesh { positions, lines: vec![[0, 1], [1, 2], [0, 3]], ..Mesh::default() }, &camera);
    assert!(pixels.iter().all(|[x, y]| x == y) && pixels.ends_with(&[[95, 95]]), "{pixels:?}");
    assert!((36..=37).contains(&pixels.len()));
}
