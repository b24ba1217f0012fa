//! A frame: a big-endian length that includes the header, a type byte, and a protobuf body.

use prost::Message;

const HEADER: usize = 5;

/// One whole frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame<'a> {
    /// One of [`kind`](super::messages::kind).
    pub kind: u8,
    /// The encoded message.
    pub body: &'a [u8],
}

/// A header with an impossible length. Nothing after it can be read.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("a frame has {HEADER} to {most} bytes, not {length}")]
pub struct BadLength {
    length: usize,
    most: usize,
}

/// Finds the frames in a stream, however it is split or joined.
#[derive(Debug)]
pub struct FrameReader {
    bytes: Vec<u8>,
    taken: usize,
    most: usize,
}

impl FrameReader {
    /// A reader of frames of at most `most` bytes.
    pub fn new(most: usize) -> Self {
        Self { bytes: Vec::new(), taken: 0, most }
    }

    /// Adds bytes as they arrive. A header alone reserves no memory.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.taken));
        self.bytes.extend_from_slice(bytes);
    }

    /// The next frame, if all of it has arrived.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>, BadLength> {
        let rest = &self.bytes[self.taken..];
        let Some(&length) = rest.first_chunk() else { return Ok(None) };
        let length = u32::from_be_bytes(length) as usize;
        if !(HEADER..=self.most).contains(&length) {
            return Err(BadLength { length, most: self.most });
        }
        let Some(frame) = rest.get(..length) else { return Ok(None) };
        self.taken += length;
        Ok(Some(Frame { kind: frame[HEADER - 1], body: &frame[HEADER..] }))
    }
}

/// Appends a frame to `out`.
pub fn write_frame(out: &mut Vec<u8>, kind: u8, message: &impl Message) {
    out.extend_from_slice(&((HEADER + message.encoded_len()) as u32).to_be_bytes());
    out.push(kind);
    message.encode(out).expect("a Vec grows as needed");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::messages::{LocationUpdate, kind};

    #[test]
    fn an_empty_update_is_five_bytes() {
        let mut out = Vec::new();
        write_frame(&mut out, kind::LOCATION, &LocationUpdate::default());
        assert_eq!(out, [0, 0, 0, 5, 3]);
    }

    #[test]
    fn frames_come_out_the_same_however_they_are_cut() {
        let frames: Vec<(u8, Vec<u8>)> = (0..20).map(|i| (i, vec![i; i as usize * 7 % 23])).collect();
        let mut stream = Vec::new();
        for (kind, body) in &frames {
            stream.extend((body.len() as u32 + 5).to_be_bytes().iter().chain([kind]).chain(body));
        }
        for step in 1..=stream.len() {
            let (mut reader, mut found) = (FrameReader::new(27), Vec::new());
            for piece in stream.chunks(step) {
                reader.push(piece);
                while let Some(frame) = reader.next_frame().unwrap() {
                    found.push((frame.kind, frame.body.to_vec()));
                }
            }
            assert_eq!(found, frames);
        }
    }

    #[test]
    fn a_bad_length_is_refused_from_the_header_alone() {
        for length in [0, 4, 101, u32::MAX] {
            let mut reader = FrameReader::new(100);
            reader.push(&length.to_be_bytes());
            assert_eq!(reader.next_frame(), Err(BadLength { length: length as usize, most: 100 }));
        }
    }
}
