//! PNG, JPEG, BMP and TGA files in, tapestries out. Every loader's images come this way.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use cerium_render::Tapestry;
use foldhash::HashMap;
use image::{DynamicImage, ImageFormat, ImageReader};

use super::{Progress, Source, in_parallel};
use crate::error::{At, Fault, refuse};
use crate::{Result, Texture, limits};

pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Tapestry, Fault> {
    let image = pixels(name, bytes)?;
    let (width, height) = (image.width(), image.height());
    let tapestry = match image {
        // The commonest kind is spared a converted copy.
        DynamicImage::ImageRgb8(image) => Tapestry::from_rows(width, height, |y| {
            let row = &image.as_chunks().0[y * width as usize..][..width as usize];
            row.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX])
        }),
        image => Tapestry::new(width, height, &image.into_rgba8()),
    };
    tapestry.map_err(Fault::new)
}

/// Decodes an image file that is whole, and within the limits.
pub(crate) fn pixels(name: &str, bytes: &[u8]) -> Result<DynamicImage, Fault> {
    let [width, height] = measure(name, bytes)?;
    let mut reader = reader(name, bytes)?;
    // The JPEG decoder would paint whatever is missing grey, and say nothing.
    if reader.format() == Some(ImageFormat::Jpeg) {
        if !jpeg_has_an_end(bytes) {
            refuse!("the JPEG is cut short");
        }
        // Each block of 8x8 texels takes at least a bit.
        if (width / 8 * (height / 8) / 8) as usize > bytes.len() {
            refuse!("the JPEG says that it is {width}x{height}, but has only {} bytes", bytes.len());
        }
    }
    // The library's own limit is below ours, which `measure` has applied.
    reader.no_limits();
    reader.decode().map_err(broken)
}

/// `None` for a format that Cerium does not read.
pub(crate) fn format(name: &str, bytes: &[u8]) -> Option<ImageFormat> {
    // TGA has no signature, so only its name can tell. Its header can even pass for an icon's.
    match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Bmp)) => Some(format),
        _ => ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga),
    }
}

fn reader<'a>(name: &str, bytes: &'a [u8]) -> Result<ImageReader<Cursor<&'a [u8]>>, Fault> {
    let Some(format) = format(name, bytes) else {
        refuse!("the image is not PNG, JPEG or BMP, nor is it named *.tga")
    };
    Ok(ImageReader::with_format(Cursor::new(bytes), format))
}

/// The width and height, from the header alone.
fn measure(name: &str, bytes: &[u8]) -> Result<[u32; 2], Fault> {
    let (width, height) = reader(name, bytes)?.into_dimensions().map_err(broken)?;
    limits::check(width.max(height).into(), limits::TEXTURE_SIDE.into(), "texels a side")?;
    Ok([width, height])
}

fn jpeg_has_an_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // A thumbnail among the headers has an end of its own, so step over them.
    let mut rest = &bytes[2..];
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn broken(error: image::ImageError) -> Fault {
    Fault::new(format_args!("the image is broken: {error}"))
}

/// An image file as a loader found it.
#[derive(Default)]
pub(crate) struct ImageFile<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// Decodes each distinct file once, in parallel. Also returns which texture each file became.
pub(crate) fn decode_distinct(
    files: Vec<ImageFile>,
    source: &Source,
    place: impl Fn(usize) -> String + Sync,
) -> Result<(Vec<Texture>, Vec<usize>), Fault> {
    let mut by_content = HashMap::default();
    let mut distinct = Vec::new();
    let mut texture_of = Vec::new();
    for (index, file) in files.iter().enumerate() {
        texture_of.push(*by_content.entry(&file.bytes).or_insert_with(|| {
            distinct.push((index, file));
            distinct.len() - 1
        }));
    }

    let sizes =
        in_parallel(&distinct, |&(index, file)| measure(&file.name, &file.bytes).at(|| place(index)))?;
    let texels = sizes.iter().map(|&[width, height]| u64::from(width) * u64::from(height)).sum();
    limits::check(texels, source.texels, "texels")?;

    let done = Mutex::new(0..);
    // Under the lock, so that the counts are heard in order.
    let report = || {
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        source.report(Progress::Decoded { done: done.next().unwrap_or_default(), of: distinct.len() });
    };
    report();
    let tapestries = in_parallel(&distinct, |&(index, file)| {
        let tapestry = decode(&file.name, &file.bytes).at(|| place(index))?;
        report();
        Ok((index, tapestry))
    })?;

    drop(by_content);
    let mut files = files;
    let texture = |(index, tapestry): (usize, Tapestry)| {
        let ImageFile { name, bytes } = std::mem::take(&mut files[index]);
        Texture { name, file: bytes.into_owned(), tapestry }
    };
    Ok((tapestries.into_iter().map(texture).collect(), texture_of))
}
