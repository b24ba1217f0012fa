//! An XML file's bytes in, its text out, in the encoding that its mark or its declaration names.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use quick_xml::encoding::detect_encoding;
use quick_xml::events::Event;

use crate::error::Fault;
use crate::formats::text::text;

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let encoding = match quick_xml::Reader::from_reader(bytes).read_event() {
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(|declared| declared.output_encoding()),
        _ => detect_encoding(bytes).map(|detected| detected.encoding()),
    };
    let encoding = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(encoding).unwrap_or(UTF_8);
    if encoding == UTF_8 {
        return text(bytes, encoding);
    }
    // Given the whole file, the decoder would take room for the worst case, which is three times its size.
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let (mut whole, mut piece) = (String::with_capacity(bytes.len()), " ".repeat(1 << 16));
    let mut rest = bytes;
    loop {
        let (state, read, written) = decoder.decode_to_str_without_replacement(rest, &mut piece, true);
        whole.push_str(&piece[..written]);
        match state {
            DecoderResult::OutputFull => rest = &rest[read..],
            DecoderResult::InputEmpty => return Ok(whole.into()),
            DecoderResult::Malformed(..) => return text(bytes, encoding),
        }
    }
}
