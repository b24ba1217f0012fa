//! What the formats that are text have in common: encodings, line numbers and base64.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use encoding_rs::Encoding;

use crate::error::{Fault, refuse};

/// A byte-order mark overrides `encoding`.
pub fn text<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, Fault> {
    let (text, encoding, malformed) = encoding.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let cause = format!("the text is not valid {}; save the file as UTF-8", encoding.name());
        return Err(Fault::new(cause).at(line(&text, offset)));
    }
    Ok(text)
}

/// Names the line that holds a byte. It counts from the top, so it is for messages only.
pub fn line(text: &str, offset: usize) -> String {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let count = |end: u8| memchr::memchr_iter(end, before).count();
    format!("line {}", 1 + count(b'\n').max(count(b'\r')))
}

pub fn base64(text: &str) -> Result<Vec<u8>, Fault> {
    let packed = || text.split_ascii_whitespace().collect::<String>();
    let decoded =
        STANDARD_PAD_INDIFFERENT.decode(text).or_else(|_| STANDARD_PAD_INDIFFERENT.decode(packed()));
    decoded.or_else(|error| refuse!("the data is not base64: {error}"))
}
