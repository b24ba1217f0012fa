//! Every kind of image file gives the texels that it holds, and a broken one is refused.

use std::io::Cursor;
use std::sync::Mutex;

use cerium_scene::{Model, Progress, Texture};
use image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};
use png::{BitDepth, ColorType};

pub fn encoded(image: impl Into<DynamicImage>, extension: &str) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, ImageFormat::from_extension(extension).unwrap()).unwrap();
    file.into_inner()
}

fn texels(name: &str, file: &[u8]) -> Vec<[u8; 4]> {
    let texture = Texture::from_bytes(name, file).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(texture.file, file);
    texture.tapestry.to_rgba().as_chunks().0.to_vec()
}

fn refusal(name: &str, file: &[u8]) -> String {
    Texture::from_bytes(name, file).err().unwrap_or_else(|| panic!("{name} loaded")).to_string()
}

fn gradient() -> RgbImage {
    RgbImage::from_fn(37, 21, |x, y| [6 * x as u8, 9 * y as u8, 200].into())
}

fn progressive_jpeg() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 98);
    encoder.set_progressive(true);
    encoder.encode(&gradient(), 37, 21, jpeg_encoder::ColorType::Rgb).unwrap();
    file
}

#[test]
fn png_of_every_depth_and_kind() {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let grey = |grey| [BLACK, [grey, grey, grey, 255]];
    let from_palette = [[1, 2, 3, 40], [5, 6, 7, 255]];
    /// The kind, the depth, the one row, the `tRNS` chunk, and the texels.
    type Case = (ColorType, u8, &'static [u8], &'static [u8], [[u8; 4]; 2]);
    let cases: [Case; _] = [
        (ColorType::Grayscale, 1, &[0b0100_0000], &[], grey(255)),
        (ColorType::Grayscale, 2, &[0b0001_0000], &[], grey(85)),
        (ColorType::Grayscale, 4, &[0x03], &[], grey(51)),
        (ColorType::Grayscale, 8, &[0, 7], &[], grey(7)),
        (ColorType::Grayscale, 8, &[0, 7], &[0, 7], [BLACK, [7, 7, 7, 0]]),
        (ColorType::Grayscale, 16, &[0, 0, 7, 7], &[], grey(7)),
        (ColorType::GrayscaleAlpha, 8, &[0, 255, 7, 9], &[], [BLACK, [7, 7, 7, 9]]),
        (ColorType::GrayscaleAlpha, 16, &[0, 0, 255, 255, 7, 7, 9, 9], &[], [BLACK, [7, 7, 7, 9]]),
        (ColorType::Indexed, 1, &[0b0100_0000], &[40], from_palette),
        (ColorType::Indexed, 2, &[0b0001_0000], &[40], from_palette),
        (ColorType::Indexed, 4, &[0x01], &[40], from_palette),
        (ColorType::Indexed, 8, &[0, 1], &[40], from_palette),
        (ColorType::Rgb, 8, &[0, 0, 0, 5, 6, 7], &[], [BLACK, [5, 6, 7, 255]]),
        (ColorType::Rgb, 8, &[0, 0, 0, 5, 6, 7], &[0, 5, 0, 6, 0, 7], [BLACK, [5, 6, 7, 0]]),
        (ColorType::Rgb, 16, &[0, 0, 0, 0, 0, 0, 5, 5, 6, 6, 7, 7], &[], [BLACK, [5, 6, 7, 255]]),
        (ColorType::Rgba, 8, &[1, 2, 3, 40, 5, 6, 7, 255], &[], from_palette),
        (ColorType::Rgba, 16, &[1, 1, 2, 2, 3, 3, 40, 40, 5, 5, 6, 6, 7, 7, 255, 255], &[], from_palette),
    ];
    for (kind, depth, row, transparency, expected) in cases {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(kind);
        encoder.set_depth(BitDepth::from_u8(depth).unwrap());
        if kind == ColorType::Indexed {
            encoder.set_palette(&[1, 2, 3, 5, 6, 7][..]);
        }
        if !transparency.is_empty() {
            encoder.set_trns(transparency);
        }
        encoder.write_header().unwrap().write_image_data(row).unwrap();
        assert_eq!(texels("named.jpg", &file), expected, "{kind:?} of {depth} bits");
    }
}

#[test]
fn jpeg_plain_and_progressive() {
    for file in [encoded(gradient(), "jpg"), progressive_jpeg()] {
        for (texel, wanted) in texels("", &file).iter().zip(gradient().pixels()) {
            assert!(
                (0..3).all(|channel| texel[channel].abs_diff(wanted[channel]) < 10),
                "{texel:?}, {wanted:?}"
            );
        }
    }
}

#[test]
fn bmp_and_tga_with_alpha_and_from_the_bottom_up() {
    let image = RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 9, 100].into());
    for (name, extension) in [("", "bmp"), ("WOOD.TGA", "tga")] {
        assert_eq!(texels(name, &encoded(image.clone(), extension)).as_flattened(), image.as_raw());
    }
    // One column of two texels, with the bottom one first and each blue first.
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 1, 2, 3, 4, 5, 6];
    assert_eq!(texels("a.tga", &tga), [[6, 5, 4, 255], [3, 2, 1, 255]]);
    assert!(refusal("a.png", &tga).contains("*.tga"));
}

#[test]
fn a_cut_image_is_refused() {
    let files = ["png", "jpg", "bmp", "tga"].map(|extension| encoded(gradient(), extension));
    for file in files.into_iter().chain([progressive_jpeg()]) {
        for length in (0..file.len() - 30).step_by(7) {
            assert!(refusal("cut.tga", &file[..length]).starts_with("cut.tga: "));
        }
    }
}

#[test]
fn a_size_that_the_data_does_not_have_is_refused() {
    let mut bmp = encoded(gradient(), "bmp");
    bmp[18..22].copy_from_slice(&20_000_u32.to_le_bytes());
    assert!(refusal("", &bmp).contains("20000 texels a side are more than the limit of 16384"));

    let mut jpeg = progressive_jpeg();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc2]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
    assert!(refusal("", &jpeg).contains("16000x16000"));
}

#[test]
fn a_load_reports_the_files_that_it_seeks_and_the_images_that_are_done() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("a.obj", b"mtllib a.mtl\nv 0 0 0\nvt 0 0\nusemtl a\nf 1/1 1/1 1/1\nusemtl b\nf 1/1 1/1 1/1\n");
    write("a.mtl", b"newmtl a\nmap_Kd here.png\nnewmtl b\nmap_Kd absent.png");
    write("here.png", &encoded(gradient(), "png"));
    let steps = Mutex::new(Vec::new());
    let note = |progress: Progress| {
        steps.lock().unwrap().push(match progress {
            Progress::Seeks(path) => path.file_name().unwrap_or_default().display().to_string(),
            other => format!("{other:?}"),
        });
    };
    Model::load_reporting(folder.path().join("a.obj"), note).unwrap();
    let steps = steps.into_inner().unwrap();
    assert!(["a.obj", "a.mtl", "here.png", "absent.png"].iter().all(|name| steps.iter().any(|s| s == name)));
    assert_eq!(steps.last().unwrap(), "Decoded { done: 1, of: 1 }");
}
