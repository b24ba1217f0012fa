//! Picks one event out of a WebSocket's bytes before the library sees them, which saves two parses and four look-ups.
//!
//! It takes only a read that is one whole frame. All else goes on to the library, which handles the same event.

use std::io::Cursor;

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

/// Gets a text message, and says whether it has dealt with it.
pub type Taker = Box<dyn Fn(&[u8]) -> bool + Send>;

#[derive(Default)]
pub struct Sieve {
    pub taker: Option<Taker>,
    /// Bytes of a frame that are still to come.
    owed: u64,
}

impl Sieve {
    /// Must see every read since the upgrade, to know where frames start.
    pub fn takes(&mut self, read: &[u8]) -> bool {
        let (mut cursor, end) = (Cursor::new(read), read.len() as u64);
        while self.owed < end {
            let is_first = self.owed == 0;
            cursor.set_position(self.owed);
            let Ok(Some((header, length))) = FrameHeader::parse(&mut cursor) else {
                // A header that is cut in two is rare, so leave all the rest to the library.
                self.owed = u64::MAX;
                break;
            };
            self.owed = cursor.position().saturating_add(length);
            if is_first && self.owed == end {
                self.owed = 0;
                return self.offer(&header, &read[cursor.position() as usize..]);
            }
        }
        self.owed -= end;
        false
    }

    fn offer(&self, header: &FrameHeader, masked: &[u8]) -> bool {
        let (Some(taker), Some(mask)) = (&self.taker, header.mask) else { return false };
        let unmasked = || Vec::from_iter(masked.iter().enumerate().map(|(at, byte)| byte ^ mask[at % 4]));
        header.is_final && header.opcode == OpCode::Data(Data::Text) && taker(&unmasked())
    }
}

#[cfg(test)]
mod tests {
    use tungstenite::protocol::frame::Frame;

    use super::*;

    fn frame(text: impl Into<bytes::Bytes>, mask: [u8; 4]) -> Vec<u8> {
        let (mut frame, mut bytes) = (Frame::message(text, OpCode::Data(Data::Text), true), Vec::new());
        frame.header_mut().mask = Some(mask);
        frame.format(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn only_a_read_that_is_one_frame_is_taken() {
        let sieve = || Sieve { taker: Some(Box::new(|text| text == b"move")), owed: 0 };
        let (wanted, other) = (frame("move", [1, 2, 3, 4]), frame(vec![b'x'; 300], [9; 4]));
        // Its text looks like a frame.
        let decoy = frame(wanted.clone(), [0; 4]);
        let stream = [&wanted[..], &other, &wanted, &decoy].concat();
        for cut in 1..stream.len() {
            let mut sieve = sieve();
            let (first, second) = stream.split_at(cut);
            assert_eq!((sieve.takes(first), sieve.takes(second)), (first == wanted, false), "{cut}");
            let starts = [0, wanted.len(), wanted.len() + other.len(), stream.len() - decoy.len()];
            let is_near_a_header = starts.iter().any(|start| (start + 1..start + 8).contains(&cut));
            assert!(sieve.takes(&wanted) || is_near_a_header, "{cut}");
        }
    }
}
