//! Makes the files that `cerium-assets` embeds: all of them, or those whose names are its arguments.

mod earth;
mod giants;
mod mars;
mod moon;
mod noise;
mod stars;

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::fmt::Write;
use std::path::Path;

use base64::prelude::*;
use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageResult};
use rayon::prelude::*;

/// A name, a width and a height, a JPEG quality, and the colour at each texture coordinate.
type Painting<'a> = (&'a str, [u32; 2], u8, &'a (dyn Fn(Vec2) -> Vec3 + Sync));

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, craters) = (Path::new(env!("CARGO_MANIFEST_DIR")), moon::craters());
    let is_wanted = |name| std::env::args().len() == 1 || std::env::args().any(|word| word == name);
    let paintings: [Painting; _] = [
        ("corona", [1024, 1024], 95, &stars::corona),
        ("galaxy", [4096, 1024], 90, &stars::galaxy),
        ("jupiter", [2048, 1024], 82, &|uv| giants::jupiter(on_globe(uv))),
        ("mars", [2048, 1024], 75, &|uv| mars::colour(on_globe(uv), &craters)),
        ("neptune", [1024, 512], 90, &|uv| giants::neptune(on_globe(uv))),
        ("night", [2048, 1024], 75, &|uv| earth::night(on_globe(uv))),
        ("saturn", [1024, 1024], 90, &|uv| giants::saturn(on_globe(uv))),
        ("sun", [2048, 1024], 60, &|uv| stars::sun(on_globe(uv))),
        ("uranus", [256, 512], 95, &|uv| giants::uranus(on_globe(uv))),
        ("venus", [1024, 512], 88, &|uv| giants::venus(on_globe(uv))),
    ];
    for (name, [width, height], quality, colour) in
        paintings.into_iter().filter(|(name, ..)| is_wanted(*name))
    {
        std::fs::write(folder.join(format!("universe/{name}.jpg")), jpeg(width, height, quality, colour)?)?;
    }
    if is_wanted("universe") {
        std::fs::write(folder.join("universe.xml"), earth_and_moon(&craters)?)?;
    }
    Ok(())
}

fn earth_and_moon(craters: &[moon::Crater]) -> Result<String, Box<dyn Error>> {
    let earth = jpeg(2048, 1024, 70, |uv| earth::colour(on_globe(uv)))?;
    let moon = jpeg(1024, 512, 78, |uv| moon::colour(on_globe(uv), craters))?;

    let mut xml = String::from("<?xml version=\"1.0\"?>\n<OBJECT-3D>\n");
    writeln!(xml, r#"  <surface name="System" size="0" prim="Triangle" parent="NULL"/>"#)?;
    writeln!(xml, r#"  <surface name="Orbit" size="0" prim="Triangle" parent="System"/>"#)?;
    Globe { name: "Earth", parent: "System", distance: 0.0, radius: 1.0, rows: 24 }.write(&mut xml)?;
    Globe { name: "Moon", parent: "Orbit", distance: 2.1, radius: 0.27, rows: 14 }.write(&mut xml)?;
    for (name, image) in [("Earth", earth), ("Moon", moon)] {
        writeln!(xml, r#"  <image name="{name}.jpg">"#)?;
        for line in image.chunks(90) {
            writeln!(xml, "{}", BASE64_STANDARD.encode(line))?;
        }
        writeln!(xml, "  </image>")?;
    }
    writeln!(xml, "</OBJECT-3D>")?;
    Ok(xml)
}

/// `0xRRGGBB`, as it is stored.
fn rgb(colour: u32) -> Vec3 {
    let [_, channels @ ..] = colour.to_be_bytes();
    Vec3::from(channels.map(f32::from)) / 255.0
}

/// Goes smoothly from each colour to the next. Each stands at a value, in rising order.
fn gradient(stops: &[(f32, u32)], value: f32) -> Vec3 {
    let next = stops.partition_point(|stop| stop.0 < value).clamp(1, stops.len() - 1);
    let ((from, first), (to, second)) = (stops[next - 1], stops[next]);
    rgb(first).lerp(rgb(second), noise::ramp(from, to, value))
}

/// Paints an image from a colour, in 0 to 1, for each texture coordinate.
fn jpeg(width: u32, height: u32, quality: u8, colour: impl Fn(Vec2) -> Vec3 + Sync) -> ImageResult<Vec<u8>> {
    let size = vec2(width as f32, height as f32);
    let texel = |index: u32| {
        let uv = (vec2((index % width) as f32, (index / width) as f32) + 0.5) / size;
        (colour(uv) * 255.0).round().to_array().map(|channel| channel as u8)
    };
    let texels: Vec<[u8; 3]> = (0..width * height).into_par_iter().map(texel).collect();
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality).encode(
        texels.as_flattened(),
        width,
        height,
        ExtendedColorType::Rgb8,
    )?;
    Ok(file)
}

/// The point of the unit sphere that a map shows at `uv`. North is up.
fn on_globe(uv: Vec2) -> Vec3 {
    let (around, down) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(PI * uv.y));
    vec3(down.y * around.y, down.x, down.y * around.x)
}

struct Globe {
    name: &'static str,
    parent: &'static str,
    distance: f32,
    radius: f32,
    rows: u32,
}

impl Globe {
    fn write(&self, xml: &mut String) -> std::fmt::Result {
        let Self { name, parent, distance, radius, .. } = *self;
        let corners = self.corners();
        writeln!(
            xml,
            r#"  <surface name="{name}" size="{}" prim="Triangle" parent="{parent}">"#,
            corners.len()
        )?;
        write_list(xml, "coordinate", 4, corners.iter().map(|&uv| (on_globe(uv) * radius).to_array()))?;
        write_list(xml, "normal", 2, corners.iter().map(|&uv| on_globe(uv).to_array()))?;
        writeln!(xml, "    <model>{distance} 0 0</model>")?;
        write_list(xml, "texture", 4, corners.iter().map(Vec2::to_array))?;
        writeln!(xml, "    <imageflag name=\"{name}.jpg\"/>\n  </surface>")
    }

    /// The texture coordinates of each triangle's corners. At a pole a square has only one triangle.
    fn corners(&self) -> Vec<Vec2> {
        let mut corners = Vec::new();
        for (row, column) in
            (0..self.rows).flat_map(|row| (0..2 * self.rows).map(move |column| (row, column)))
        {
            let at =
                |(right, down)| vec2((column + right) as f32 / 2.0, (row + down) as f32) / self.rows as f32;
            if row > 0 {
                corners.extend([(0, 0), (0, 1), (1, 0)].map(at));
            }
            if row + 1 < self.rows {
                corners.extend([(1, 0), (0, 1), (1, 1)].map(at));
            }
        }
        corners
    }
}

/// Writes a triangle a line, with no more digits than the picture needs.
fn write_list<const N: usize>(
    xml: &mut String,
    element: &str,
    digits: u32,
    vertices: impl Iterator<Item = [f32; N]>,
) -> std::fmt::Result {
    let unit = 10_u32.pow(digits) as f32;
    // Adding zero turns -0 into 0.
    let numbers: Vec<String> =
        vertices.flatten().map(|n| ((n * unit).round() / unit + 0.0).to_string()).collect();
    writeln!(xml, "    <{element}>")?;
    for triangle in numbers.chunks(3 * N) {
        writeln!(xml, "{}", triangle.join(" "))?;
    }
    writeln!(xml, "    </{element}>")
}
