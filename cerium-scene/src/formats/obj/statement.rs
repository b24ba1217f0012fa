//! The text of OBJ and MTL files: a statement a line, and a keyword first.
//!
//! Neither format names its encoding, and all but the names is ASCII. So they are read as bytes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use memchr::memchr2;

use crate::error::{Fault, refuse};
use crate::formats::text::{line, text};

/// The bytes after any byte-order mark, in an encoding that keeps ASCII as it is.
pub fn plain(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Fault> {
    Ok(match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => text(bytes, encoding)?.into_owned().into_bytes().into(),
        mark => bytes[mark.map_or(0, |(_, length)| length)..].into(),
    })
}

/// A name, for people to read.
pub fn shown(name: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(name)
}

/// Names the line on which `part`, a slice of `text`, starts.
pub fn line_of(text: &[u8], part: &[u8]) -> String {
    let before = shown(&text[..part.as_ptr().addr() - text.as_ptr().addr()]);
    line(&before, before.len())
}

/// Cuts `text` between statements, into pieces of at least `size` bytes but for the last.
pub fn pieces(mut text: &[u8], size: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        // The line in which the count ends may be any part of a statement. The one after it is seen whole.
        let (_, after) = first_line(text.get(size..).unwrap_or_default());
        let (_, after) = joined_lines(after);
        text.split_off(..text.len() - after.len()).filter(|piece| !piece.is_empty())
    })
}

/// Each statement's keyword, and the words after it. Comments and blank lines are passed over.
pub fn statements(mut text: &[u8]) -> impl Iterator<Item = (&[u8], Words<'_>)> {
    std::iter::from_fn(move || {
        loop {
            text = &text[text.iter().position(|&byte| byte > b' ')?..];
            let (statement, after) = if text[0] == b'#' { first_line(text) } else { joined_lines(text) };
            text = after;
            let mut words = Words(statement);
            if let Some(keyword) = words.next() {
                return Some((keyword, words));
            }
        }
    })
}

/// The first line, and what follows its end.
#[inline]
fn first_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest))
}

/// The same, where a line that ends in a backslash goes on in the next.
#[inline]
fn joined_lines(text: &[u8]) -> (&[u8], &[u8]) {
    let mut rest = text;
    loop {
        let (line, after) = first_line(rest);
        if !line.trim_ascii_end().ends_with(b"\\") {
            return (&text[..text.len() - rest.len() + line.len()], after);
        }
        rest = after;
    }
}

/// What is left of a statement.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [u8]);

/// A `#` does not: Windows prints NaN as `1.#QNAN`, which must not pass for 1 and a comment.
#[inline]
fn ends_a_word(byte: &u8) -> bool {
    *byte <= b' ' || *byte == b'\\'
}

impl<'a> Words<'a> {
    /// Moves to the next word, if there is one before any comment.
    #[inline]
    pub fn any_left(&mut self) -> bool {
        while let [..=b' ' | b'\\', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.first().is_some_and(|&byte| byte != b'#')
    }

    /// Takes the next word, if it is the first `length` bytes.
    #[inline]
    pub fn take_exactly(&mut self, length: usize) -> bool {
        self.0.get(length).is_none_or(ends_a_word) && self.0.split_off(..length).is_some()
    }

    /// Takes the next word, if it is a finite number.
    #[inline]
    pub fn number(&mut self) -> Option<f32> {
        self.any_left();
        let (number, length) = fast_float2::parse_partial::<f32, _>(self.0).ok()?;
        (number.is_finite() && self.take_exactly(length)).then_some(number)
    }

    /// All that is left must be numbers, at least `least`. Returns how many of them fit into `numbers`.
    #[inline]
    pub fn numbers(mut self, least: usize, numbers: &mut [f32]) -> Result<usize, Fault> {
        let mut count = 0;
        while self.any_left() {
            let Some(number) = self.number() else { return Err(self.no_number()) };
            if let Some(place) = numbers.get_mut(count) {
                *place = number;
                count += 1;
            }
        }
        if count < least {
            refuse!("it needs {least} numbers, and has {count}");
        }
        Ok(count)
    }

    #[cold]
    fn no_number(mut self) -> Fault {
        let word = self.quote();
        Fault::new(match word.contains(',') {
            true => {
                format!("{word} has a comma; write decimals with a point, and white space between numbers")
            }
            false => format!("{word} is not a finite number"),
        })
    }

    /// The next word, for a message.
    pub fn quote(&mut self) -> String {
        let word = self.next().unwrap_or_default();
        format!("{:?}", shown(&word[..word.len().min(40)]))
    }

    /// All that is left, as one name. It may hold spaces, and `#` as in 3ds Max's `Material #25`.
    pub fn name(self) -> &'a [u8] {
        let mut name = self.0.trim_ascii();
        while let [b'\\', rest @ ..] = name
            && rest.first().is_some_and(u8::is_ascii_whitespace)
        {
            name = rest.trim_ascii();
        }
        let comment = name.windows(3).position(|bytes| matches!(bytes, [..=b' ', b'#', ..=b' ']));
        let name = name[..comment.unwrap_or(name.len())].trim_ascii();
        name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.any_left().then_some(())?;
        self.0.split_off(..self.0.iter().position(ends_a_word).unwrap_or(self.0.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
        statements(text).map(|(keyword, words)| [keyword].into_iter().chain(words).collect())
    }

    #[test]
    fn cutting_a_text_into_pieces_changes_no_statement() {
        let mut random = fastrand::Rng::with_seed(5);
        let bits = ["v", "12", " ", "\n", "\r\n", "\r", "\\", "\\\n", "\\\r\n", "#"];
        for _ in 0..5000 {
            let text: String = (0..40).map(|_| bits[random.usize(..bits.len())]).collect();
            let in_pieces = pieces(text.as_bytes(), random.usize(1..20)).flat_map(words);
            assert!(in_pieces.eq(words(text.as_bytes())), "{text:?}");
        }
    }
}
