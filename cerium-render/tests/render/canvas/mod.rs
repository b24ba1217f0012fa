//! The canvas: what holds for all marks.

mod fonts;
mod shapes;
mod sprites;
mod text;

use cerium_core::{Config, Scheduler, TaskManager};
use cerium_render::colour::*;
use cerium_render::glam::{Vec2, vec2, vec4};
use cerium_render::*;

/// Not a whole number of regions, strips or tiles.
const SIZE: [u32; 2] = [203, 141];

/// A canvas whose unit is a pixel.
fn blank() -> Canvas {
    let mut canvas = Canvas::new(SIZE);
    canvas.set_frame(None);
    canvas
}

/// The pixels that some marks leave on black.
fn painted(mark: impl FnOnce(&mut Canvas)) -> Painted {
    painted_on(Config { workers: 1, ..Config::default() }, InstructionSet::Auto, mark)
}

fn painted_on(config: Config, simd: InstructionSet, mark: impl FnOnce(&mut Canvas)) -> Painted {
    let (tasks, mut canvas) = (&mut TaskManager::new(config).unwrap(), blank());
    let picture = Picture::new(tasks, SIZE[0], SIZE[1]).unwrap();
    mark(&mut canvas);
    canvas.draw(tasks, &Settings { simd, ..Settings::default() }, &picture).unwrap();
    Painted(picture.pixels(tasks).unwrap().to_vec())
}

#[derive(PartialEq)]
struct Painted(Vec<u32>);

impl Painted {
    fn at(&self, x: u32, y: u32) -> u32 {
        self.0[(y * SIZE[0] + x) as usize]
    }

    /// Each pixel's centre, and its blue from zero to one.
    fn blues(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let centre = |index: u32| vec2((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5;
        (0..).zip(&self.0).map(move |(index, pixel)| (centre(index), f32::from(*pixel as u8) / 255.0))
    }

    /// How many pixels' worth of white there is.
    fn area(&self) -> f32 {
        self.blues().map(|(_, blue)| blue).sum()
    }

    /// The corners of the box around the white.
    fn bounds(&self) -> [Vec2; 2] {
        let inked = self.blues().filter(|&(_, blue)| blue > 0.3);
        inked.fold([Vec2::MAX, Vec2::MIN], |[from, to], (at, _)| [from.min(at - 0.5), to.max(at + 0.5)])
    }
}

fn noise(random: &mut fastrand::Rng, width: u32, height: u32) -> Tapestry {
    Tapestry::new(width, height, &Vec::from_iter((0..4 * width * height).map(|_| random.u8(..)))).unwrap()
}

/// Marks of every kind, with each number that `number` gives between zero and one as the usual case.
fn jumble(canvas: &mut Canvas, seed: u64, number: fn(&mut fastrand::Rng) -> f32) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let sprites =
        [(1, 1), (9, 33), (300, 170)].map(|(width, height)| Sprite::new(&noise(random, width, height)));
    for _ in 0..300 {
        let [a, b, c, step] = [(); 4].map(|()| vec2(number(random), number(random)) * 280.0 - 40.0);
        let [size, turn, band, blur] =
            [60.0, 7.0, 6.0, 9.0].map(|most| number(random) * most * f32::from(u8::from(random.u8(..3) > 0)));
        let (colour, glow) =
            (vec4(number(random), random.f32(), random.f32(), number(random)), random.u8(..9) == 0);
        let pen = Pen {
            colour,
            fade_to: random.bool().then_some(RED),
            outline: band,
            round: size,
            blur,
            turn,
            glow,
        };
        match random.u8(..8) {
            0 => canvas.rect(a, b / 2.0, pen),
            1 => canvas.circle(a, size, pen),
            2 => canvas.line(a, b, band, pen),
            3 => canvas.triangle([a, b, c], pen),
            4 => {
                let style =
                    TextStyle { size, colour, wrap: Some(b.x), spacing: band / 9.0, ..TextStyle::default() };
                canvas.text_with("Wg\t→ 1", a, &style);
            }
            _ => {
                let sprite = sprites[random.usize(..3)]
                    .part([(); 2].map(|()| random.u32(..3).pow(2)), [random.u32(..400); 2]);
                let filter = if random.bool() { Filter::Nearest } else { Filter::Bilinear };
                let scale = [Vec2::ONE, Vec2::splat(0.5), Vec2::splat(0.71), step / 100.0][random.usize(..4)];
                let style = SpriteStyle { scale, turn, tint: colour, filter, glow, ..SpriteStyle::default() };
                canvas.sprite_with(&sprite, if random.bool() { a.round() } else { a }, &style);
            }
        }
    }
}

fn assert_same_everywhere(seed: u64, number: fn(&mut fastrand::Rng) -> f32) {
    let first = painted(|canvas| jumble(canvas, seed, number));
    assert!(first.area() > 1000.0 && first.0.iter().all(|pixel| pixel >> 24 == 0));
    let machines = [
        (6, Scheduler::Parallel, InstructionSet::Avx2),
        (3, Scheduler::Random(seed), InstructionSet::Baseline),
    ];
    for (workers, scheduler, simd) in machines {
        let config = Config { workers, scheduler, ..Config::default() };
        assert!(
            first == painted_on(config, simd, |canvas| jumble(canvas, seed, number)),
            "seed {seed}, {simd:?}"
        );
    }
}

#[test]
fn the_bytes_are_the_same_on_any_workers_and_instructions() {
    (0..4).for_each(|seed| assert_same_everywhere(seed, fastrand::Rng::f32));
}

#[test]
fn wild_numbers_break_nothing() {
    const WILD: [f32; 9] = [f32::NAN, f32::INFINITY, f32::MIN, 1e30, 1e6, -3e3, 1e-30, 0.0, -1.0];
    for seed in 0..6 {
        assert_same_everywhere(seed, |random| WILD.get(random.usize(..70)).copied().unwrap_or(random.f32()));
    }
}

#[test]
fn only_regions_that_marks_touch_are_copied_and_no_marks_cost_nothing() {
    let (tasks, mut canvas) = (&mut TaskManager::default(), Canvas::new([1280, 720]));
    let picture = Picture::new(tasks, 1280, 720).unwrap();
    let mut regions_put = |canvas: &mut Canvas| {
        tasks.reset_stats();
        canvas.draw(tasks, &Settings::default(), &picture).unwrap();
        canvas.clear();
        (tasks.stats().tasks > 0).then(|| tasks.stats().put_bytes / (64 * 64 * 4))
    };
    canvas.circle(vec2(-100.0, 50.0), 20.0, RED);
    assert_eq!(regions_put(&mut canvas), None);
    canvas.circle(vec2(128.0, 100.0), 20.0, RED);
    assert_eq!(regions_put(&mut canvas), Some(2));
    canvas.line(Vec2::ZERO, vec2(630.0, 630.0), 2.0, RED);
    assert_eq!(regions_put(&mut canvas), Some(10 + 2 * 9));
}

#[test]
fn the_frame_fits_any_picture_and_keeps_its_proportions() {
    let mut canvas = Canvas::new([1920, 1080]);
    assert_eq!((canvas.size(), canvas.locate(vec2(300.0, 150.0))), (vec2(1280.0, 720.0), vec2(200.0, 100.0)));
    canvas.resize([640, 640]);
    assert_eq!(canvas.size(), vec2(1280.0, 1280.0));
    canvas.resize([2560, 720]);
    assert_eq!(canvas.size(), vec2(2560.0, 720.0));

    let doubled = painted(|canvas| {
        canvas.set_frame(Some(vec2(10.0, 70.5)));
        canvas.rect(vec2(5.0, 10.0), vec2(20.0, 20.0), WHITE);
    });
    assert_eq!(doubled.bounds(), [vec2(10.0, 20.0), vec2(50.0, 60.0)]);
}

#[test]
fn marks_for_a_larger_picture_are_cut_off() {
    let pixels = painted(|canvas| {
        canvas.resize([1000, 1000]);
        canvas.rect(vec2(200.0, 140.0), vec2(500.0, 500.0), WHITE);
        canvas.text("Far", vec2(210.0, 100.0), 20.0, WHITE);
    });
    assert_eq!(pixels.area(), 3.0);
}

#[test]
fn pictures_stay_right_while_the_shelf_fills_and_empties() {
    let (tasks, mut canvas) = (&mut TaskManager::default(), blank());
    let picture = Picture::new(tasks, SIZE[0], SIZE[1]).unwrap();
    for shade in 1..20 {
        let sprite = Sprite::new(&Tapestry::from_rows(512, 512, |_| [[0, 0, shade, 255]; 512]).unwrap());
        let mark = |canvas: &mut Canvas| {
            canvas.sprite(&sprite, Vec2::ZERO);
            canvas.text("Kept", Vec2::ZERO, 30.0, WHITE);
        };
        canvas.clear();
        mark(&mut canvas);
        canvas.draw(tasks, &Settings::default(), &picture).unwrap();
        assert!(picture.pixels(tasks).unwrap() == painted(mark).0);
    }
    canvas.free(tasks).unwrap();
}
