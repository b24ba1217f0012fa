//! Any bytes give the same requests and refusals however they are cut. A request that is written is read back.

#![no_main]

use cerium_net::rooms::{FrameReader, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&step, stream)) = bytes.split_first() {
        assert_eq!(answers(stream, usize::from(step) + 1), answers(stream, usize::MAX));
    }
});

/// Each request and refusal, written out again.
fn answers(stream: &[u8], step: usize) -> Vec<u8> {
    let (mut reader, mut out) = (FrameReader::new(4096), Vec::new());
    for piece in stream.chunks(step) {
        reader.push(piece);
        while let Some(frame) = reader.next_frame().transpose() {
            let Ok(frame) = frame else { return [&out[..], b"closed"].concat() };
            match Request::read(frame) {
                Ok(request) => out.extend(written_and_read_back(&request)),
                Err(refusal) => refusal.write(&mut out, 0),
            }
        }
    }
    out
}

fn written_and_read_back(request: &Request) -> Vec<u8> {
    if let Request::Report(place) = request {
        assert!(place.iter().all(|along| along.is_finite()));
    }
    let (mut reader, mut first, mut second) = (FrameReader::new(8192), Vec::new(), Vec::new());
    request.write(&mut first);
    reader.push(&first);
    Request::read(reader.next_frame().unwrap().unwrap()).unwrap().write(&mut second);
    assert_eq!(first, second);
    first
}
