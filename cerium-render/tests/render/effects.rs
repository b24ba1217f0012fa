//! Fog, skies, shadows, glows, billboards, shaders and particles, against values worked out by hand.

use crate::random::{self, Slide};
use crate::stage::{Object, Rig, Stage, grid, plain};
use cerium_core::Scheduler;
use cerium_render::colour::{WHITE, from_bytes, hex};
use cerium_render::glam::{Affine3A, Mat3, Vec2, Vec3, Vec4, vec2, vec3};
use cerium_render::shader::*;
use cerium_render::*;

const LENS: Lens = Lens::Perspective { fov_y: 1.0, near: 0.1, far: f32::INFINITY };

fn object(mesh: Mesh, material: Material) -> Object {
    Object { mesh, world: Affine3A::IDENTITY, material, image: None }
}

/// A stage that one quad fills.
fn wall(material: Material) -> Stage {
    let mut stage = Stage::new(80, 70);
    stage.objects.push(Object { world: stage.filling(), ..object(grid(1, 1), material) });
    stage
}

/// The pixel at which a point of the world shows.
fn seen_at(stage: &Stage, pixels: &[u32], point: Vec3) -> u32 {
    let (own, size) =
        (stage.camera.place.inverse().transform_point3(point), Vec2::from(stage.size.map(|n| n as f32)));
    let at = size / 2.0 + vec2(own.x, -own.y) / -own.z / 0.5_f32.tan() * size.y / 2.0;
    pixels[at.y as usize * stage.size[0] as usize + at.x as usize]
}

#[track_caller]
fn assert_near(found: u32, wanted: u32, steps: u8) {
    let apart = found.to_be_bytes().into_iter().zip(wanted.to_be_bytes()).map(|(a, b)| a.abs_diff(b));
    assert!(apart.max() <= Some(steps), "{found:06x} is not {wanted:06x}");
}

#[test]
fn fog_thickens_with_distance_and_is_the_background() {
    let mut stage = wall(plain(0xff0000));
    stage.objects[0].world *= Affine3A::from_scale(Vec3::splat(0.5));
    // The wall is 64 from the camera.
    stage.surroundings.fog = Some(Fog { colour: hex(0x0000ff), start: 54.0, end: 94.0 });
    let pixels = stage.pixels();
    assert_near(pixels[35 * 80 + 40], 0xbf0040, 1);
    assert_eq!(pixels[0], 0x0000ff);

    stage.objects[0].material.alpha = Alpha::Blend;
    assert_near(stage.pixels()[35 * 80 + 40], 0xbf0040, 1);
}

#[test]
fn a_glow_adds_and_saturates() {
    let mut stage = wall(Material::coloured(from_bytes([200, 100, 0, 128])).glowing());
    stage.settings.background = [200, 20, 30];
    assert!(stage.pixels().iter().all(|&pixel| pixel == 0xff461e));
}

#[test]
fn the_sky_shows_each_direction_where_it_lies_and_a_mirror_shows_it_too() {
    let byte = |way: Vec3| (way * 127.0 + 128.0).to_array().map(|number| number as u8);
    let word = |way: Vec3| byte(way).into_iter().fold(0, |word, byte| word << 8 | u32::from(byte));
    let sky = Sky::from_fn(256, |way| from_bytes([byte(way)[0], byte(way)[1], byte(way)[2], 255])).unwrap();
    let ways = [Vec3::X, Vec3::Y, Vec3::NEG_Z, vec3(-0.6, -0.48, 0.64)];
    for (way, side) in ways.into_iter().flat_map(|way| [(way, 71), (way, 601)]) {
        // A large picture has its sky painted by pieces, and a small one pixel by pixel.
        let mut stage =
            Stage { camera: Camera::looking(Vec3::ZERO, way, LENS), ..Stage::new(side + 10, side) };
        stage.sky = Some(sky.clone());
        let aside = (way + 0.3 * way.any_orthonormal_vector()).normalize();
        assert_near(seen_at(&stage, &stage.pixels(), aside), word(aside), 3);

        let facing = stage.camera.place * Affine3A::from_translation(-3.0 * Vec3::Z);
        stage
            .objects
            .push(Object { world: facing, ..object(grid(1, 1), Material { reflect: 1.0, ..plain(0) }) });
        assert_near(seen_at(&stage, &stage.pixels(), way), word(-way), 3);
    }
}

#[test]
fn a_panorama_has_its_middle_ahead_and_its_top_overhead() {
    let rows = |y: usize| (0..64).map(move |x| [4 * x, 8 * y as u8, 0, 255]);
    let sky = Sky::from_panorama(&Tapestry::from_rows(64, 32, rows).unwrap()).ok();
    for (way, wanted) in [(Vec3::NEG_Z, 0x7e7c00), (vec3(1.0, 1.0, 0.0), 0xbe3c00)] {
        let stage =
            Stage { camera: Camera::looking(Vec3::ZERO, way, LENS), sky: sky.clone(), ..Stage::new(81, 71) };
        assert_near(seen_at(&stage, &stage.pixels(), way), wanted, 3);
    }
    let error = Sky::from_panorama(&Tapestry::from_rows(32, 32, rows).unwrap()).unwrap_err();
    assert!(error.to_string().contains("twice as wide"));
}

/// A slab that hangs two above a floor.
fn shelter(slab: Material) -> Stage {
    let mut stage =
        Stage { camera: Camera::looking(vec3(0.0, 5.0, 8.0), Vec3::ZERO, LENS), ..Stage::new(200, 150) };
    stage.objects.push(object(Mesh::terrain(Vec2::splat(40.0), [80, 80], |_| 0.0), Material::default()));
    stage.objects.push(object(Mesh::cuboid(vec3(2.0, 0.1, 2.0)).moved(2.0 * Vec3::Y), slab));
    stage
}

#[test]
fn a_shadow_takes_away_its_own_light_and_nothing_else() {
    let from = vec3(1.0, 2.0, 1.0);
    let lamp =
        |light: Light| Lamp::new(&light.coloured(hex(0xffe0b0)), Camera::upright(4.0 * from, Vec3::ZERO));
    for lamps in [vec![], vec![lamp(Light::sun(0.8))], vec![lamp(Light::spot(70.0, 0.9))]] {
        let mut stage = Stage { lamps, ..shelter(Material::default()) };
        let lit = stage.pixels();
        stage.surroundings.shadows = Some(Shadows { within: 20.0, size: 512 });
        let (shadowed, under) = (stage.pixels(), vec3(-1.1, 0.0, -0.6));
        // The default light leaves 0.35, and a lamp the encoding of 0.05. One share serves all three channels,
        // and is measured in the light's strongest.
        let (found, wanted) = (seen_at(&stage, &shadowed, under), [0x595959, 0x3f3f3f][stage.lamps.len()]);
        assert_near(found >> 16, wanted >> 16, 1);
        assert_near(found, wanted, 6);
        let changed =
            lit.iter().zip(&shadowed).filter(|(lit, shadowed)| (**lit >> 16).abs_diff(**shadowed >> 16) > 1);
        assert!((200..900).contains(&changed.count()), "nothing shadows itself");
    }
}

#[test]
fn what_is_unlit_blended_or_cut_away_casts_no_shadow() {
    let clear = Material { colour: WHITE.with_w(0.1), ..Material::default() };
    for slab in [plain(0xff0000), clear.blended(), clear.cut_out()] {
        let mut stage = shelter(slab);
        let lit = stage.pixels();
        stage.surroundings.shadows = Some(Shadows::default());
        lit.iter().zip(stage.pixels()).for_each(|(&lit, shadowed)| assert_near(shadowed, lit, 1));
    }
}

#[test]
fn a_billboard_faces_the_camera_from_anywhere() {
    let mut stage = Stage::new(80, 70);
    stage.objects.push(object(Mesh::quad(vec2(2.0, 1.0)), Material { billboard: true, ..plain(0xffffff) }));
    let covered = [Vec3::Z, Vec3::X, vec3(0.0, -0.6, -0.8)].map(|way| {
        stage.objects[0].world = Affine3A::from_mat3(Mat3::from_rotation_y(way.x) * 2.0);
        stage.camera = Camera::looking(6.0 * way, Vec3::ZERO, LENS);
        stage.pixels()
    });
    assert!(covered.iter().all(|pixels| *pixels == covered[0]));
    assert_eq!(covered[0].iter().filter(|&&pixel| pixel != 0).count(), 42 * 22);
}

#[test]
fn a_billboard_blends_in_the_turn_of_where_it_shows() {
    let mut stage = wall(plain(0x0000ff).blended());
    let ahead = Mesh::quad(Vec2::splat(10.0)).moved(5.0 * Vec3::Z);
    stage.objects.push(object(ahead, Material { billboard: true, ..plain(0xff0000).blended() }));
    for turn in [0.0, 3.0] {
        stage.objects[1].world = Affine3A::from_rotation_y(turn);
        assert_eq!(stage.pixels()[0], 0xff0000, "turned by {turn}");
    }
}

#[test]
fn a_skinned_billboard_shows_where_its_joints_put_it() {
    let mesh = Mesh { influences: vec![Influence { joint: 0, weight: 1.0 }; 4], ..grid(1, 1) };
    let mut stage = Stage::new(80, 70);
    let (world, material) = (Affine3A::from_rotation_z(3.0), Material { billboard: true, ..plain(0xffffff) });
    stage.objects.push(Object { world, ..object(mesh, material) });
    let mut rig = Rig::new(&stage);
    let joint = Affine3A::from_translation(vec3(40.0, -35.0, 0.0));
    rig.tasks.extend(rig.renderer.joints(), &[joint.into()]).unwrap();
    let draw = &mut rig.tasks.write(rig.draws).unwrap()[0];
    *draw = draw.skinned(0);
    assert_eq!(rig.draw(&stage)[35 * 80 + 40], 0xffffff);
}

#[test]
fn a_vertex_shader_brings_a_mesh_into_sight_and_colours_it() {
    let mut stage = wall(Material { knobs: Vec4::X, ..plain(0xffffff) }.with_vertex_shader::<Slide>());
    stage.objects[0].world *= Affine3A::from_translation(-9.0 * Vec3::X);
    assert!(stage.pixels().iter().all(|&pixel| pixel == 0));
    stage.surroundings.time = 9.0;
    stage.pixels().into_iter().for_each(|pixel| assert_near(pixel, 0x80ffff, 1));
}

/// Shows one of the things that a shader is told, by its first knob.
struct Show;

impl PixelShader for Show {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        pixel.colour = match pixel.knobs.x as u8 {
            0 => pixel.colour,
            1 => pixel.texture(pixel.u, pixel.v).0 * pixel.light,
            2 => pixel.position * 0.1 + 0.5,
            3 => pixel.normal * 0.5 + 0.5,
            4 => pixel.to_eye * 0.5 + 0.5,
            _ => Float3::new(pixel.u, pixel.v, pixel.distance * 0.1),
        };
    }
}

#[test]
fn a_pixel_shader_is_told_where_it_is() {
    let (eye, point) = (vec3(0.0, 0.0, -4.0), vec3(0.5, -0.5, 0.0));
    let told = [
        point * 0.1 + 0.5,
        vec3(0.5, 0.5, 0.0),
        (eye - point).normalize() * 0.5 + 0.5,
        vec3(0.75, 0.75, 0.4),
    ];
    for (squares, (knob, wanted)) in
        [1, 40].into_iter().flat_map(|n| (2..).zip(told).map(move |case| (n, case)))
    {
        let material = Material { knobs: Vec4::splat(knob as f32), two_sided: true, ..Material::default() };
        let mut stage = Stage { camera: Camera::looking(eye, Vec3::ZERO, LENS), ..Stage::new(400, 400) };
        stage.objects.push(object(grid(squares, squares), material.with_pixel_shader::<Show>()));
        let wanted =
            wanted.to_array().into_iter().fold(0, |word, part| word << 8 | (part * 255.0 + 0.5) as u32);
        assert_near(seen_at(&stage, &stage.pixels(), point), wanted, 2);
    }
}

#[test]
fn a_pixel_shader_that_changes_nothing_draws_the_usual_picture() {
    for (seed, knob) in (0..12).zip([0.0, 1.0].into_iter().cycle()) {
        // Short and long spans may pick their scales differently.
        let mut stage = random::stage(seed);
        (stage.settings.scale, stage.settings.filter) = (false, Some(Filter::Bilinear));
        let usual = stage.pixels();
        for Object { material, .. } in &mut stage.objects {
            *material = Material { knobs: Vec4::splat(knob), ..*material }.with_pixel_shader::<Show>();
        }
        let is_off =
            |(a, b): &(u32, u32)| a.to_le_bytes().iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 4);
        let off = stage.pixels().into_iter().zip(usual.iter().copied()).filter(is_off).count();
        assert!(off * 200 < usual.len(), "seed {seed}: {off} pixels differ");
    }
}

struct Columns<const WIDTH: u32>;

impl<const WIDTH: u32> PixelShader for Columns<WIDTH> {
    const WIDTH: u32 = WIDTH;

    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        pixel.colour = Float3::new(pixel.x / 255.0, pixel.y / 255.0, 1.0);
    }
}

#[test]
fn a_wide_shader_colours_runs_of_pixels_and_keeps_the_outlines() {
    for seed in 0..6 {
        let mut stage = Stage { size: [200, 150], settings: Settings::default(), ..random::stage(seed) };
        let mut draw = |shader: PixelProgram| {
            for (index, Object { material, image, .. }) in stage.objects.iter_mut().enumerate() {
                let alpha = [Alpha::Opaque, Alpha::CutOut(0.0)][index % 2];
                (*material, *image) =
                    (Material { pixel_shader: Some(shader), alpha, ..Material::default() }, None);
            }
            stage.pixels()
        };
        let single = draw(PixelProgram::of::<Columns<1>>());
        for (shader, mask) in
            [(PixelProgram::of::<Columns<2>>(), 0xfe_ffff), (PixelProgram::of::<Columns<4>>(), 0xfc_ffff)]
        {
            assert!(draw(shader).into_iter().eq(single.iter().map(|pixel| pixel & mask)), "seed {seed}");
        }
    }
}

#[test]
fn a_particle_flies_falls_and_ends_and_the_oldest_makes_room() {
    let stage = Stage::new(80, 70);
    let mut rig = Rig::new(&stage);
    let kind = Particles {
        size: [2.0; 2],
        colour: [WHITE; 2],
        gravity: -10.0 * Vec3::Y,
        most: 16,
        ..Particles::default()
    };
    let Rig { tasks, renderer, draws, .. } = &mut rig;
    let ring = renderer.add_mesh(tasks, &kind.meshlets().unwrap()).unwrap();
    let material = renderer.add_material(tasks, &plain(0xffffff).two_sided()).unwrap();
    tasks.extend(*draws, &[Draw::new(Affine3A::IDENTITY, ring, material)]).unwrap();
    let (position, velocity) = (vec3(10.0, -10.0, 0.0), 20.0 * Vec3::X);
    let spark = Particle { position, velocity, birth: 1.0, life: 3.0, size: 1.0, colour: Vec3::ONE };
    renderer.emit(tasks, ring, [spark]).unwrap();

    let lit = |rig: &mut Rig, time: f32| {
        rig.renderer.surroundings.time = time;
        Vec::from_iter(
            (0..).zip(rig.draw(&stage)).filter(|&(_, pixel)| pixel != 0).map(|(at, _)| [at % 80, at / 80]),
        )
    };
    assert_eq!(lit(&mut rig, 3.0), [[49, 29], [50, 29], [49, 30], [50, 30]]);
    assert!(lit(&mut rig, 0.9).is_empty() && lit(&mut rig, 4.0).is_empty());
    rig.renderer.emit(&mut rig.tasks, ring, [Particle { life: 0.5, ..spark }; 16]).unwrap();
    assert!(lit(&mut rig, 3.0).is_empty());
}

#[test]
fn scattered_particles_are_each_drawn_once() {
    let (stage, mut random) = (Stage::new(700, 400), fastrand::Rng::with_seed(2));
    let mut rig = Rig::new(&stage);
    let Rig { tasks, renderer, draws, .. } = &mut rig;
    let kind = Particles { size: [1.0; 2], colour: [hex(0x000001); 2], most: 160, ..Particles::default() };
    let ring = renderer.add_mesh(tasks, &kind.meshlets().unwrap()).unwrap();
    let material = renderer.add_material(tasks, &Material::default().glowing().two_sided()).unwrap();
    tasks.extend(*draws, &[Draw::new(Affine3A::IDENTITY, ring, material)]).unwrap();
    let mut counts = vec![0; 700 * 400];
    for _ in 0..150 {
        let (x, y, half) = (random.i32(-50..750), random.i32(-50..450), random.i32(1..40));
        for row in (y - half).max(0)..(y + half).min(400) {
            ((x - half).max(0)..(x + half).min(700))
                .for_each(|column| counts[(row * 700 + column) as usize] += 1);
        }
        let (position, size) = (vec3(x as f32, -y as f32, 0.0), 2.0 * half as f32);
        renderer
            .emit(
                tasks,
                ring,
                [Particle { position, size, life: 1.0, colour: Vec3::ONE, ..Particle::default() }],
            )
            .unwrap();
    }
    assert!(rig.draw(&stage) == counts);
}

#[test]
fn a_changed_mesh_or_texture_draws_as_a_new_one_would() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut stage =
        Stage { camera: Camera::looking(vec3(0.0, 3.0, 3.0), Vec3::ZERO, LENS), ..Stage::new(90, 60) };
    let (mut rig, mut changing) = (Rig::new(&stage), ChangingMesh::default());
    let Rig { tasks, renderer, draws, .. } = &mut rig;
    let mesh = renderer.add_mesh(tasks, &Meshlets::new(&Mesh::default()).unwrap()).unwrap();
    let tapestry = renderer.add_tapestry(tasks, &Tapestry::new(1, 1, &[0; 4]).unwrap()).unwrap();
    let material = renderer.add_material(tasks, &Material::textured(tapestry)).unwrap();
    tasks.extend(*draws, &[Draw::new(Affine3A::IDENTITY, mesh, material)]).unwrap();
    for round in 0..36 {
        let (squares, lift) = ([3, 20, 9][round / 12], vec3(random.f32(), 0.0, random.f32()) * 3.0);
        let mut hills =
            Mesh::terrain(Vec2::splat(3.0), [squares; 2], |_| 0.2 * random.f32()).moved(lift - 1.5);
        match round / 3 % 4 {
            0 => hills.normals.clear(),
            1 => hills = hills.coloured(hex(random.u32(..0xff_ffff))),
            2 if round % 3 == 1 => hills.positions[5] = Vec3::NAN,
            _ => {}
        }
        let side = random.u32(1..70);
        let image = image::RgbaImage::from_fn(side, 9, |_, _| image::Rgba(random.u32(..).to_le_bytes()));
        rig.renderer.set_mesh(&mut rig.tasks, mesh, changing.cut(&hills, Alpha::Opaque).unwrap()).unwrap();
        rig.renderer
            .set_tapestry(&mut rig.tasks, tapestry, &Tapestry::new(side, 9, &image).unwrap())
            .unwrap();
        (stage.objects, stage.images) =
            (vec![Object { image: Some(0), ..object(hills, Material::default()) }], vec![image]);
        let off =
            rig.draw(&stage).into_iter().zip(stage.pixels()).filter(|(changed, new)| changed != new).count();
        assert!(off <= 2, "round {round}: {off} pixels differ");
    }
}

#[test]
fn effects_give_the_same_bytes_on_any_workers_and_instruction_set() {
    for seed in 0..8 {
        let mut stage = random::dressed(seed);
        let first = Rig::with_workers(&stage, 1, Scheduler::Fifo).draw(&stage);
        assert!(first.iter().all(|pixel| pixel >> 24 == 0), "no share is left in the picture");
        for simd in [InstructionSet::Auto, InstructionSet::Avx2, InstructionSet::Baseline] {
            stage.settings.simd = simd;
            assert!(
                Rig::with_workers(&stage, 6, Scheduler::Random(seed)).draw(&stage) == first,
                "seed {seed}, {simd:?}"
            );
        }
    }
}

#[test]
fn unusable_shadows_and_particles_are_refused() {
    let mut stage = Stage::new(8, 8);
    for (within, size) in [(f32::NAN, 512), (0.0, 512), (9.0, 1), (9.0, 5000)] {
        stage.surroundings.shadows = Some(Shadows { within, size });
        assert!(matches!(Rig::new(&stage).frame(&stage), Err(Error::Shadows(_))));
    }
    assert!(Particles { most: 0, ..Particles::default() }.meshlets().is_err());
}
