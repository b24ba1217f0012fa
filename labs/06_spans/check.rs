//! Lab 6: a triangle from spans.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Result, TaskManager};
use fastrand::Rng;

use crate::exam::photo::{mix, photo};
use crate::exam::plan::Plan;
use crate::exam::timeline::{BLUE, GREEN, ORANGE};
use crate::exam::{Exam, Image, Outcome, Pixel, equal};

/// The pixels in a row of the picture.
pub const WIDTH: usize = 160;
/// The rows of the picture.
pub const HEIGHT: usize = 96;

/// A column and a row, at a pixel's top left corner. It may lie outside the picture.
pub type Point = [i32; 2];

/// A triangle of one colour.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// In any order.
    pub corners: [Point; 3],
    /// What it is filled with.
    pub colour: Pixel,
}

/// The buffers to work on.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// Later ones cover earlier ones.
    pub triangles: Buffer<Triangle>,
    /// Row by row from the top. It is black where there is no triangle.
    pub picture: Buffer<Pixel>,
}

/// Judges `crossing`, `span` and `submit`.
pub fn check(
    exam: &mut Exam,
    crossing: fn(Point, Point, i32) -> i32,
    span: fn([Point; 3], i32) -> Range<i32>,
    submit: fn(&mut TaskManager, Job) -> Result,
) -> Outcome {
    // Small numbers first, to work out on paper. They also put many centres exactly on an edge.
    for reach in (0..600).map(|round| 4 + round / 20) {
        let [top, bottom] =
            [-reach..0, 1..reach].map(|rows| [exam.random.i32(-reach..reach), exam.random.i32(rows)]);
        let y = exam.random.i32(top[1]..bottom[1]);
        let first = (-reach..=reach).find(|&x| is_past([top, bottom], x, y)).unwrap_or(reach);
        equal(format_args!("gap 1, crossing({top:?}, {bottom:?}, {y})"), first, crossing(top, bottom, y))?;
    }
    exam.passed("gap 1: edges cross rows where they should");
    for reach in (0..600).map(|round| 4 + round / 40) {
        let corners = [(); 3].map(|()| [(); 2].map(|()| exam.random.i32(-reach..reach)));
        let y = exam.random.i32(-reach..reach);
        let inside = Vec::from_iter((-reach..reach).filter(|&x| covers(corners, x, y)));
        let expected = inside.first().map(|&first| first..first + inside.len() as i32);
        let came = Some(span(corners, y)).filter(|span| !span.is_empty());
        let tell = |span: Option<Range<i32>>| span.map_or("empty".to_owned(), |span| format!("{span:?}"));
        equal(format_args!("gap 2, span({corners:?}, {y})"), tell(expected), tell(came))?;
    }
    exam.passed("gap 2: spans hold the right pixels");

    let mut pictures = Vec::new();
    let scenes = [
        ("three triangles", three(&mut exam.random)),
        ("a mesh that hangs over every side", mesh(&mut exam.random)),
    ];
    for (what, triangles) in scenes {
        let manager = &mut exam.manager()?;
        let job = Job { triangles: manager.buffer(triangles.len()), picture: manager.buffer(WIDTH * HEIGHT) };
        let plan = Plan::record(manager, submit, job)?;
        manager.write(job.triangles)?.copy_from_slice(&triangles);
        let facts = plan.run(manager)?;
        let picture = Image::new(WIDTH, manager.read(job.picture)?);
        pictures.push(picture.zoomed(3));
        exam.show(&Image::row(&pictures))?;
        exam.same_picture(&format!("gap 3, {what}"), &by_pixels(&triangles), &picture)?;
        equal(
            "bytes copied out: each pixel once",
            size_of_val(picture.pixels.as_slice()) as u64,
            facts.stats.put_bytes,
        )?;
        exam.passed(format_args!("gap 3: {what}"));
    }
    Ok(())
}

/// Whether a pixel's centre is on the line through an edge that runs downwards, or to the right of it.
fn is_past([top, bottom]: [Point; 2], x: i32, y: i32) -> bool {
    (2 * (x - top[0]) + 1) * (bottom[1] - top[1]) >= (2 * (y - top[1]) + 1) * (bottom[0] - top[0])
}

/// A point is inside if an odd number of edges lie between it and the far left.
fn covers([a, b, c]: [Point; 3], x: i32, y: i32) -> bool {
    let downwards = [[a, b], [b, a], [b, c], [c, b], [c, a], [a, c]].into_iter();
    downwards.filter(|&[top, bottom]| top[1] <= y && y < bottom[1] && is_past([top, bottom], x, y)).count()
        == 1
}

/// The slow way, which asks about every pixel of each triangle's box.
fn by_pixels(triangles: &[Triangle]) -> Image {
    let mut picture = Image::from_fn(WIDTH, HEIGHT, |_, _| [0; 4]);
    for &Triangle { corners, colour } in triangles {
        let [columns, rows] = [(0, WIDTH), (1, HEIGHT)].map(|(axis, side)| {
            let [a, b, c] = corners.map(|corner| corner[axis].clamp(0, side as i32));
            a.min(b).min(c)..a.max(b).max(c)
        });
        for y in rows {
            for x in columns.clone().filter(|&x| covers(corners, x, y)) {
                picture.pixels[y as usize * WIDTH + x as usize] = colour;
            }
        }
    }
    picture
}

fn three(random: &mut Rng) -> Vec<Triangle> {
    let shapes = [
        ([[10, 70], [55, 8], [100, 84]], BLUE),
        ([[60, 30], [150, 10], [120, 88]], ORANGE),
        ([[30, 88], [140, 50], [20, 40]], GREEN),
    ];
    let mut nudge = |corner: Point| corner.map(|place| place + random.i32(-6..=6));
    shapes.map(|(corners, colour)| Triangle { corners: corners.map(&mut nudge), colour }).to_vec()
}

/// A photo as triangles that share their edges, shuffled so that a pixel which two of them take shows.
fn mesh(random: &mut Rng) -> Vec<Triangle> {
    const CELL: i32 = 10;
    let photo = photo(random, WIDTH, HEIGHT);
    let mut knot = |column: i32, row: i32| [column, row].map(|place| place * CELL + random.i32(-3..=3));
    let knots =
        Vec::from_iter((-1..=11).map(|row| Vec::from_iter((-1..=17).map(|column| knot(column, row)))));
    let mut triangles = Vec::new();
    for rows in knots.windows(2) {
        for (upper, lower) in rows[0].windows(2).zip(rows[1].windows(2)) {
            for corners in [[upper[0], upper[1], lower[0]], [upper[1], lower[0], lower[1]]] {
                let middle = |axis: usize, side: usize| {
                    (corners.iter().map(|corner| corner[axis]).sum::<i32>() / 3).clamp(0, side as i32 - 1)
                        as usize
                };
                let colour = mix(photo.at(middle(0, WIDTH), middle(1, HEIGHT)), [255; 4], random.f32() * 0.1);
                triangles.push(Triangle { corners, colour });
            }
        }
    }
    random.shuffle(&mut triangles);
    triangles
}
