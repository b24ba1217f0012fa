//! An MTL file's materials, as far as Cerium's shading can use them.

use glam::{Vec2, Vec3};

use super::statement::{Words, line_of, plain, shown, statements};
use crate::error::{Fault, refuse};

/// What follows one `newmtl`.
#[derive(Default)]
pub struct Entry {
    pub name: Vec<u8>,
    /// `Kd`
    pub colour: Option<Vec3>,
    /// `d`, else what `Tr` leaves.
    pub alpha: Option<f32>,
    /// `map_Kd`
    pub image: Option<Map>,
    /// `map_d`
    pub mask: Option<Map>,
}

/// An image, and how it lies on the surface.
pub struct Map {
    pub file: Vec<u8>,
    pub scale: Vec2,
    pub offset: Vec2,
    pub clamped: bool,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>, Fault> {
    let text = plain(bytes)?;
    let mut entries: Vec<Entry> = Vec::new();
    for (keyword, words) in statements(&text) {
        if keyword.eq_ignore_ascii_case(b"newmtl") {
            entries.push(Entry { name: words.name().to_owned(), ..Entry::default() });
        } else if let Some(entry) = entries.last_mut() {
            entry.read(keyword, words).map_err(|fault| {
                let fault = fault.at(format_args!("{} on {}", shown(keyword), line_of(&text, keyword)));
                fault.at(format_args!("material {:?}", shown(&entry.name)))
            })?;
        }
    }
    Ok(entries)
}

impl Entry {
    fn read(&mut self, keyword: &[u8], words: Words) -> Result<(), Fault> {
        let mut after_first = words;
        let first = after_first.next().unwrap_or_default();
        let mut numbers = [0.0; 3];
        match &keyword.to_ascii_lowercase()[..] {
            // Colours of these forms are very rare, and stay white.
            b"kd" if first == b"spectral" || first == b"xyz" => {}
            b"kd" => {
                let colour = match words.numbers(1, &mut numbers)? {
                    1 => Vec3::splat(numbers[0]),
                    2 => refuse!("it needs 3 numbers, or 1 for a grey, and has 2"),
                    _ => numbers.into(),
                };
                self.colour = Some(colour.clamp(Vec3::ZERO, Vec3::ONE));
            }
            b"d" => {
                if first == b"-halo" { after_first } else { words }.numbers(1, &mut numbers)?;
                self.alpha = Some(numbers[0].clamp(0.0, 1.0));
            }
            b"tr" => {
                words.numbers(1, &mut numbers)?;
                // Some exporters write `d` under this name, and nobody means a material to be invisible.
                self.alpha = self.alpha.or(Some(1.0 - numbers[0].max(0.0)).filter(|&alpha| alpha > 0.0));
            }
            b"map_kd" => self.image = Map::read(words)?,
            b"map_d" => self.mask = Map::read(words)?,
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// Reads options for as long as there are any. The rest is the file's name, if there is one.
    fn read(mut words: Words) -> Result<Option<Self>, Fault> {
        let mut map = Self { file: Vec::new(), scale: Vec2::ONE, offset: Vec2::ZERO, clamped: false };
        loop {
            let mut after = words;
            let option = after.next().unwrap_or_default();
            match option {
                b"-s" => map.scale = vector(option, &mut after, Vec2::ONE)?,
                b"-o" => map.offset = vector(option, &mut after, Vec2::ZERO)?,
                b"-t" | b"-mm" => _ = vector(option, &mut after, Vec2::ZERO)?,
                b"-clamp" => map.clamped = after.next().is_some_and(|word| word.eq_ignore_ascii_case(b"on")),
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan"
                | b"-texres" | b"-type" => _ = after.next(),
                _ => break,
            }
            words = after;
        }
        map.file = words.name().to_owned();
        // Old versions of Blender write a dot for no file.
        Ok(Some(map).filter(|map| !matches!(map.file[..], [] | [b'.'])))
    }
}

/// Takes one to three numbers, of which a flat image needs two.
fn vector(option: &[u8], words: &mut Words, usual: Vec2) -> Result<Vec2, Fault> {
    let Some(u) = words.number() else {
        refuse!("{} needs numbers, with a point for decimals, and has {}", shown(option), words.quote())
    };
    // Looking for a number that is not there would skip a backslash at the start of the name.
    let mut number = || {
        let mut after = *words;
        after.number().inspect(|_| *words = after)
    };
    let [v, _] = [number(), number()];
    Ok(Vec2::new(u, v.unwrap_or(usual.y)))
}
