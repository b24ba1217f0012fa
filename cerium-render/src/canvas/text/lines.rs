//! Characters become glyphs, each with its place on a line.

use super::{TextStyle, strokes};
use glam::{Vec2, vec2};
use std::fmt::{Display, Write};

/// What bold adds to a glyph's width, in sizes.
pub const BOLDER: f32 = 0.045;
/// From one tab stop to the next, in sizes.
const TAB: f32 = 2.0;
/// Japanese has no spaces, and may break anywhere but before the first of these and after the second.
const NEVER_FIRST: &str = "、。，．・：；？！）」』】ー々っゃゅょぁぃぅぇぉッャュョァィゥェォ";
const NEVER_LAST: &str = "（「『【";

#[derive(Clone, Copy)]
pub struct Letter {
    pub glyph: u32,
    /// From the start of its line.
    pub x: f32,
}

#[derive(Default)]
pub struct Lines {
    text: String,
    letters: Vec<Letter>,
    /// For each line, where its letters end, and its width.
    ends: Vec<(usize, f32)>,
}

/// A place where a line may be broken.
#[derive(Clone, Copy)]
struct Gap {
    /// The letter that would start the next line.
    letter: usize,
    /// The width of what comes before, without spaces at its end.
    width: f32,
}

impl Lines {
    /// Sets a text, and returns its width and height.
    pub fn set(&mut self, text: &dyn Display, style: &TextStyle) -> Vec2 {
        let mut written = std::mem::take(&mut self.text);
        written.clear();
        self.letters.clear();
        self.ends.clear();
        // If it fails to print, what it has printed is still worth showing.
        let _ = write!(written, "{text}");
        written.split('\n').for_each(|paragraph| self.set_paragraph(paragraph, style));
        self.text = written;
        let width = self.ends.iter().fold(0.0, |widest, &(_, width)| width.max(widest));
        vec2(width, self.ends.len() as f32 * style.line_height * style.size)
    }

    fn set_paragraph(&mut self, paragraph: &str, style: &TextStyle) {
        let (size, limit) = (style.size, style.wrap.unwrap_or(f32::INFINITY));
        // `end` is where the last character ends, and `inked` where the last one that shows does.
        let (mut end, mut inked, mut gap, mut previous) = (0.0, 0.0, None, None);
        for character in paragraph.chars().filter(|&character| !is_ignored(character)) {
            let (glyph, advance, kerning) = metrics(style, previous.map(|(_, glyph)| glyph), character);
            let mut x = end + previous.map_or(0.0, |_| (kerning + style.spacing) * size);
            let before = previous.replace((character, glyph)).map(|(before, _)| before);
            if character.is_whitespace() {
                let next_stop = || ((x / (TAB * size)).floor() + 1.0) * TAB * size;
                end = if character == '\t' { next_stop() } else { x + advance * size };
                continue;
            }
            let here = Gap { letter: self.letters.len(), width: inked };
            if inked > 0.0 && before.is_some_and(|before| may_break(before, character)) {
                gap = Some(here);
            }
            if inked > 0.0 && x + advance * size > limit {
                // A word that is longer than a line breaks where it must.
                let Gap { letter, width } = gap.take().unwrap_or(here);
                let indent = self.letters.get(letter).map_or(x, |first| first.x);
                self.letters[letter..].iter_mut().for_each(|letter| letter.x -= indent);
                self.ends.push((letter, width));
                x -= indent;
            }
            self.letters.push(Letter { glyph, x });
            end = x + advance * size;
            inked = end;
        }
        self.ends.push((self.letters.len(), end.min(limit).max(inked)));
    }

    /// Each line's letters and width.
    pub fn iter(&self) -> impl Iterator<Item = (&[Letter], f32)> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&(end, width)| (&self.letters[std::mem::replace(&mut start, end)..end], width))
    }
}

/// A character's glyph, its advance, and its kerning after the `previous` glyph, in sizes.
fn metrics(style: &TextStyle, previous: Option<u32>, character: char) -> (u32, f32, f32) {
    let glyph = style.font.map_or_else(|| strokes::glyph(character), |font| font.glyph(character));
    let advance = style.font.map_or_else(|| strokes::advance(glyph), |font| font.advance(glyph));
    let kerning = previous.map_or(0.0, |left| {
        style.font.map_or_else(|| strokes::kerning(left, glyph), |font| font.kerning(left, glyph))
    });
    (glyph, advance + if style.bold { BOLDER } else { 0.0 }, kerning)
}

/// Control characters, such as the `\r` of a line's end, and the marks that have no width.
fn is_ignored(character: char) -> bool {
    character != '\t' && character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

fn may_break(before: char, after: char) -> bool {
    let is_japanese = |character| matches!(character, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    before.is_whitespace() && before != '\u{a0}'
        || (is_japanese(before) || is_japanese(after))
            && !NEVER_FIRST.contains(after)
            && !NEVER_LAST.contains(before)
}
