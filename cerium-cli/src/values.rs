//! Reads the values of the command's flags.

use std::path::{Path, PathBuf};

use cerium::glam::Vec3;
use cerium::render::Picture;
use cerium::tasks::Trace;
use cerium_demos::{DEMOS, Demo};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// A flag whose words stand for values of a type that clap does not know.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(move |word| {
        choices
            .iter()
            .find(|choice| choice.0.eq_ignore_ascii_case(&word))
            .map(|choice| choice.1)
            .ok_or("unknown")
    })
}

pub fn demo() -> impl TypedValueParser<Value = Demo> {
    PossibleValuesParser::new(DEMOS.iter().map(|demo| PossibleValue::new(demo.name).help(demo.about)))
        .try_map(|word| {
            DEMOS.iter().copied().find(|demo| demo.name.eq_ignore_ascii_case(&word)).ok_or("unknown")
        })
}

/// Exactly `N` values between separators.
fn several<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let values: Option<Vec<T>> = text.split(separators).map(|word| word.trim().parse().ok()).collect();
    values?.try_into().ok()
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    several(text, &['x', 'X'])
        .filter(|size| size.iter().all(|side| (1..=Picture::MAX_SIDE).contains(side)))
        .ok_or(format!("expected a width and a height from 1 to {}, such as 1280x720", Picture::MAX_SIDE))
}

pub fn point(text: &str) -> Result<Vec3, &'static str> {
    several(text, &[','])
        .map(Vec3::from)
        .filter(|point| point.is_finite())
        .ok_or("expected three numbers, such as 0,1.5,-4")
}

pub fn colour(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok([red, green, blue]),
        _ => Err("expected six hexadecimal digits, such as 203040"),
    }
}

/// Degrees in, radians out.
pub fn angle(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse::<f64>().ok().filter(|degrees| (0.001..=179.0).contains(degrees));
    degrees.map(|degrees| degrees.to_radians() as f32).ok_or("expected degrees from 0.001 to 179")
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or("expected seconds, such as 1.5")
}

pub fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.02..=200.0).contains(seconds))
        .ok_or("expected seconds from 0.02 to 200")
}

pub fn trace_path(text: &str) -> std::io::Result<PathBuf> {
    Trace::check_path(text).map(|()| text.into())
}

/// Refusing other extensions keeps a slip of the hand from replacing a model with a picture.
pub fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") => {
            Err("the picture is a PNG, so name it *.png")
        }
        _ => Ok(path),
    }
}

pub fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    if is_gif(text.as_ref()) {
        return Ok(text.into());
    }
    png_path(text).or(Err("the picture is a PNG or a GIF, so name it *.png or *.gif"))
}

pub fn is_gif(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
}
