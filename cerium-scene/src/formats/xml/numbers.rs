//! Lists of numbers, which are nearly all of a file.
//!
//! A list is counted before it is read. So a size that the data does not have is refused before anything
//! is allocated, and each stretch of a long list can be read straight to its place, on any core.

use bytemuck::Pod;
use rayon::prelude::*;

use super::element::{Element, quoted};
use crate::error::{Fault, refuse};
use crate::limits;

/// Bytes of text that are worth a turn on another core.
const STRETCH: usize = 1 << 17;

pub trait Number: Pod + Send {
    /// Reads the number at the start of `text`, and says how many bytes it took.
    fn take(text: &[u8]) -> Option<(Self, usize)>;

    /// Why this word is no such number.
    fn complaint(word: &str) -> &'static str;
}

impl Number for f32 {
    #[inline]
    fn take(text: &[u8]) -> Option<(Self, usize)> {
        fast_float2::parse_partial(text).ok().filter(|(number, _): &(f32, _)| number.is_finite())
    }

    fn complaint(word: &str) -> &'static str {
        match word.parse::<f32>() {
            Ok(_) => "is not a finite number",
            Err(_) if word.contains(',') => {
                "has a comma; write decimals with a point, and white space between numbers"
            }
            Err(_) => "is not a number",
        }
    }
}

impl Number for u32 {
    #[inline]
    fn take(text: &[u8]) -> Option<(Self, usize)> {
        let (mut number, mut length) = (0_u32, 0);
        while let Some(digit @ b'0'..=b'9') = text.get(length) {
            number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
            length += 1;
        }
        (length > 0).then_some((number, length))
    }

    fn complaint(_: &str) -> &'static str {
        "is not a whole number from 0 to 4294967295"
    }
}

/// Reads `count` vectors of floats. An element that is absent or empty gives none.
pub fn vectors<V: Pod>(list: Option<Element>, count: usize) -> Result<Vec<V>, Fault> {
    let width = size_of::<V>() / size_of::<f32>();
    read::<f32, V>(list, |found| expect(found, count, width))
}

/// Reads one vector of floats, unless the element is absent or empty.
pub fn vector<V: Pod>(list: Option<Element>) -> Result<Option<V>, Fault> {
    Ok(vectors(list, 1)?.pop())
}

/// Refuses a list that is neither empty nor `count` times `width` long.
pub fn expect(found: usize, count: usize, width: usize) -> Result<(), Fault> {
    if found != 0 && found as u64 != count as u64 * width as u64 {
        refuse!("it has {found} numbers, but needs {count} times {width}");
    }
    Ok(())
}

/// Reads any number of groups of `N` vertices, each of which must be below `size`.
pub fn indices<const N: usize>(list: Option<Element>, size: usize) -> Result<Vec<[u32; N]>, Fault> {
    let groups = read::<u32, [u32; N]>(list, |found| {
        if found % N != 0 {
            refuse!("it has {found} numbers, which is no multiple of {N}");
        }
        limits::check((found / N) as u64, limits::TRIANGLES, "triangles, lines or points")
    })?;
    match (list, groups.as_flattened().iter().max()) {
        (Some(list), Some(&index)) if index as usize >= size => {
            Err(list.fault(format_args!("an index is {index}, but there are only {size} vertices")))
        }
        _ => Ok(groups),
    }
}

/// Reads numbers into vectors of them, if `allow` accepts how many numbers there are.
pub fn read<N: Number, V: Pod>(
    list: Option<Element>,
    allow: impl FnOnce(usize) -> Result<(), Fault>,
) -> Result<Vec<V>, Fault> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let text = list.text();
    let misfit = |word: &str| complain::<N>(word).at(list.place_of(word));
    let long: Vec<(&str, usize)> = match text.len() > STRETCH {
        true => stretches(&text).into_par_iter().map(|stretch| (stretch, count_words(stretch))).collect(),
        false => Vec::new(),
    };
    let count = if long.is_empty() { count_words(&text) } else { long.iter().map(|(_, count)| count).sum() };
    if let Err(fault) = allow(count) {
        // Commas between the numbers spoil the count, and are the better thing to tell.
        let first =
            text.split_ascii_whitespace().take(100).find(|word| fill(word, &mut [N::zeroed()]).is_err());
        return Err(first.map_or_else(|| fault.at(list.place()), misfit));
    }

    let mut vectors: Vec<V> = bytemuck::zeroed_vec(count * size_of::<N>() / size_of::<V>());
    let mut places: &mut [N] = bytemuck::cast_slice_mut(&mut vectors);
    let failure = if long.is_empty() {
        fill(&text, places).err()
    } else {
        let jobs: Vec<_> = long.iter().map(|&(text, count)| (text, places.split_off_mut(..count))).collect();
        jobs.into_par_iter().find_map_first(|(text, places)| fill(text, places?).err())
    };
    failure.map_or(Ok(vectors), |word| Err(misfit(word)))
}

/// Reads an attribute that holds one number or vector.
pub fn attribute<N: Number, V: Pod>(element: Element, name: &str) -> Result<Option<V>, Fault> {
    let Some(text) = element.attribute(name) else { return Ok(None) };
    let mut vector = [V::zeroed()];
    let places: &mut [N] = bytemuck::cast_slice_mut(&mut vector);
    let (needed, found) = (places.len(), count_words(&text));
    fill(&text, &mut places[..found.min(needed)]).map_err(|word| complain::<N>(word).at(name))?;
    if found != needed {
        refuse!("{name} has {found} numbers, but needs {needed}");
    }
    Ok(Some(vector[0]))
}

pub fn float(element: Element, name: &str) -> Result<Option<f32>, Fault> {
    attribute::<f32, f32>(element, name)
}

/// Reads a number that the element cannot do without.
pub fn required<N: Number>(element: Element, name: &str) -> Result<N, Fault> {
    attribute::<N, N>(element, name)?.ok_or_else(|| Fault::new(format_args!("it has no {name} attribute")))
}

fn complain<N: Number>(word: &str) -> Fault {
    Fault::new(format_args!("{} {}", quoted(word), N::complaint(word)))
}

/// Cuts text at white space.
fn stretches(mut text: &str) -> Vec<&str> {
    let mut stretches = Vec::new();
    while let Some(extra) = text.bytes().skip(STRETCH).position(|byte| byte.is_ascii_whitespace()) {
        let (stretch, rest) = text.split_at(STRETCH + extra);
        stretches.push(stretch);
        text = rest;
    }
    stretches.push(text);
    stretches
}

/// Counts the places where white space ends, in blocks whose counts fit a byte, so that it vectorises.
fn count_words(text: &str) -> usize {
    let Some((first, rest)) = text.as_bytes().split_first() else { return 0 };
    let blocks = text.as_bytes().chunks(256).zip(rest.chunks(256)).map(|(before, after)| {
        let starts = before.iter().zip(after).map(|(&before, &after)| is_space(before) & !is_space(after));
        usize::from(starts.map(u8::from).fold(0, u8::wrapping_add))
    });
    usize::from(!is_space(*first)) + blocks.sum::<usize>()
}

/// As `is_ascii_whitespace`, without branches.
#[inline]
fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t') | (byte == 0x0c)
}

/// Reads a word of `text` into each place. Fails with the first word that is no number.
fn fill<'a, N: Number>(text: &'a str, places: &mut [N]) -> Result<(), &'a str> {
    let mut rest = text.as_bytes();
    for place in places {
        rest = rest.trim_ascii_start();
        match N::take(rest) {
            Some((number, length)) if rest.get(length).is_none_or(u8::is_ascii_whitespace) => {
                *place = number;
                rest = rest.get(length + 1..).unwrap_or_default();
            }
            _ => return Err(text[text.len() - rest.len()..].split_ascii_whitespace().next().unwrap_or("")),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_counted_and_read_as_the_standard_library_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in (0..600).chain([100_000]) {
            let mut text = String::from(["", " "][length % 2]);
            for _ in 0..length {
                let number = f32::from_bits(random.u32(..0x7f80_0000)) * [1.0, -1.0][random.usize(..2)];
                text +=
                    &[format!("{number:e}"), format!("{:.6}", random.f32()), "7".into()][random.usize(..3)];
                text += [" ", "\r\n", "\t   "][random.usize(..3)];
            }
            let text = if length % 3 == 0 { text.trim_end() } else { &text };
            let mut numbers = Vec::new();
            for stretch in stretches(text) {
                let mut places = vec![0.0_f32; count_words(stretch)];
                fill(stretch, &mut places).unwrap();
                numbers.extend(places);
            }
            assert!(numbers.into_iter().eq(text.split_whitespace().map(|word| word.parse::<f32>().unwrap())));
        }
    }
}
