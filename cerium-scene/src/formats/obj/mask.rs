//! MTL keeps alpha in an image of its own, and a Cerium texture keeps it with the colour.

use std::io::Cursor;

use cerium_render::Alpha;
use image::imageops::{FilterType, resize};
use image::{GrayImage, ImageFormat, Luma, Rgba, RgbaImage};

use crate::error::{At, Fault};
use crate::formats::image_file::{ImageFile, pixels};

/// One file with the colours of `image`, else white, and the alpha that `mask` gives. Also says how to draw it.
pub fn apply<'a>(image: Option<ImageFile<'a>>, mask: ImageFile) -> Result<(ImageFile<'a>, Alpha), Fault> {
    let open = |file: &ImageFile| pixels(&file.name, &file.bytes).at(|| &file.name);
    let texels = open(&mask)?.into_rgba8();
    let is_the_image = image.as_ref().is_some_and(|image| image.bytes == mask.bytes);
    // A mask is an alpha channel, or else a grey picture.
    let channel = if is_the_image || texels.pixels().any(|texel| texel[3] < u8::MAX) { 3 } else { 1 };
    let alphas = GrayImage::from_fn(texels.width(), texels.height(), |x, y| Luma([texels[(x, y)][channel]]));
    let alpha = treatment(&alphas);

    let (name, mut colours) = match image {
        Some(image) if is_the_image => return Ok((image, alpha)),
        Some(image) => (format!("{}+{}", image.name, mask.name), open(&image)?.into_rgba8()),
        None => (mask.name, RgbaImage::from_pixel(alphas.width(), alphas.height(), Rgba([u8::MAX; 4]))),
    };
    let alphas = resize(&alphas, colours.width(), colours.height(), FilterType::Triangle);
    colours.pixels_mut().zip(alphas.iter()).for_each(|(texel, &alpha)| texel[3] = alpha);
    let mut file = Cursor::new(Vec::new());
    colours.write_to(&mut file, ImageFormat::Png).map_err(Fault::new)?;
    Ok((ImageFile { name, bytes: file.into_inner().into() }, alpha))
}

/// Leaves and fences are cut out, which needs no sorting. Glass and smoke, which are mostly see-through, blend.
fn treatment(alphas: &[u8]) -> Alpha {
    let count =
        |range: std::ops::RangeInclusive<u8>| alphas.iter().filter(|alpha| range.contains(alpha)).count();
    match count(240..=255) {
        solid if solid == alphas.len() => Alpha::Opaque,
        solid if solid >= count(16..=239) => Alpha::CutOut(0.5),
        _ => Alpha::Blend,
    }
}
