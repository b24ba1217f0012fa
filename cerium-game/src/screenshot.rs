//! Pixels to PNG.

use std::io;

/// Encodes rows of `0x00RRGGBB`.
pub fn png(pixels: &[u32], [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    let rgb = |pixel: &u32| {
        let [_, red, green, blue] = pixel.to_be_bytes();
        [red, green, blue]
    };
    let texels: Vec<[u8; 3]> = pixels.iter().map(rgb).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // The usual level would take many times as long as loading and drawing the scene.
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(texels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
