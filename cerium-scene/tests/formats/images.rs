//! Every kind of image file gives the texels that it holds, and a broken one is refused.

use std::io::Cursor;
use std::sync::Mutex;

use cerium_scene::{Model, Progress, Texture};
use image::{DynamicImage, ImageFormat, RgbImage};

pub fn encoded(image: impl Into<DynamicImage>, extension: &str) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, ImageFormat::from_extension(extension).unwrap()).unwrap();
    file.into_inner()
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
