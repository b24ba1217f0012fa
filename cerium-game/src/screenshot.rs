//! Pixels to PNG.

use std::io;

/// Encodes rows of `0x00RRGGBB`.
pub fn png(pixels: &[u32], [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    // One store of four bytes a pixel; the next pixel overwrites the spare byte.
    let mut rgb = vec![0; 3 * pixels.len() + 1];
    for (index, pixel) in pixels.iter().enumerate() {
        rgb[3 * index..][..4].copy_from_slice(&(pixel << 8).to_be_bytes());
    }
    rgb.pop();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // The usual level would take many times as long as loading and drawing the scene.
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(file)
}
