//! Writes XML text: indented elements, escaped attributes, and numbers that read back exactly.

use rayon::prelude::*;

/// Rows of a list that are worth a turn on another core.
const ROWS: usize = 1 << 13;

pub struct Pen {
    pub text: String,
    /// The elements that have not ended.
    open: Vec<&'static str>,
    /// Whether the last start tag can still take attributes.
    in_tag: bool,
}

pub trait Spell: Copy + Sync {
    fn spell(self, text: &mut String);
}

impl Spell for f32 {
    /// The fewest digits that give the same bits.
    fn spell(self, text: &mut String) {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format(self);
        text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
    }
}

impl Spell for u32 {
    fn spell(self, text: &mut String) {
        text.push_str(itoa::Buffer::new().format(self));
    }
}

impl Pen {
    pub fn new() -> Self {
        Self { text: r#"<?xml version="1.0" encoding="UTF-8"?>"#.into(), open: Vec::new(), in_tag: false }
    }

    pub fn start(&mut self, name: &'static str) -> &mut Self {
        self.finish_tag();
        new_line(&mut self.text, self.open.len());
        self.text.extend(["<", name]);
        self.open.push(name);
        self.in_tag = true;
        self
    }

    pub fn end(&mut self) {
        let name = self.open.pop().unwrap_or_default();
        if std::mem::take(&mut self.in_tag) {
            self.text.push_str("/>");
        } else {
            new_line(&mut self.text, self.open.len());
            self.text.extend(["</", name, ">"]);
        }
    }

    fn finish_tag(&mut self) {
        if std::mem::take(&mut self.in_tag) {
            self.text.push('>');
        }
    }

    /// Adds an attribute, if it has a value. That must be [`legal`].
    pub fn attribute<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        let Some(value) = value.into() else { return self };
        self.text.extend([" ", name, "=\""]);
        for letter in value.chars() {
            match letter {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                // Written bare, these would be read as spaces.
                '\t' | '\n' | '\r' => self.text.push_str(&format!("&#{};", letter as u8)),
                _ => self.text.push(letter),
            }
        }
        self.text.push('"');
        self
    }

    /// Adds an attribute that holds numbers.
    pub fn numbers<N: Spell>(&mut self, name: &str, numbers: &[N]) -> &mut Self {
        self.text.extend([" ", name, "=\""]);
        spell_row(&mut self.text, numbers);
        self.text.push('"');
        self
    }

    /// Writes an element of numbers, `width` to a line, unless there are none.
    pub fn list<N: Spell>(&mut self, name: &'static str, numbers: &[N], width: usize) {
        if !numbers.is_empty() {
            self.start(name).end_with(numbers, width);
        }
    }

    /// Fills the open element with numbers, and ends it.
    pub fn end_with<N: Spell>(&mut self, numbers: &[N], width: usize) {
        self.finish_tag();
        if numbers.len() <= width {
            spell_row(&mut self.text, numbers);
            return self.text.extend(["</", self.open.pop().unwrap_or_default(), ">"]);
        }
        // Rows are not indented, which would add a third to the file.
        let spell_rows = |numbers: &[N]| {
            let mut text = String::with_capacity(numbers.len() * 8);
            for row in numbers.chunks(width) {
                text.push('\n');
                spell_row(&mut text, row);
            }
            text
        };
        self.text.extend(numbers.par_chunks(ROWS * width).map(spell_rows).collect::<Vec<_>>());
        self.end();
    }

    /// Fills the open element with base64, and ends it.
    pub fn end_with_bytes(&mut self, bytes: &[u8]) {
        use base64::Engine;
        self.finish_tag();
        for line in bytes.chunks(90) {
            self.text.push('\n');
            base64::prelude::BASE64_STANDARD.encode_string(line, &mut self.text);
        }
        self.end();
    }
}

fn new_line(text: &mut String, depth: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n("  ", depth));
}

fn spell_row<N: Spell>(text: &mut String, row: &[N]) {
    for (index, number) in row.iter().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        number.spell(text);
    }
}

/// A name with U+FFFD for each character that XML forbids.
pub fn legal(name: &str) -> String {
    let forbidden =
        |letter| matches!(letter, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(letter);
    name.replace(forbidden, "\u{fffd}")
}
