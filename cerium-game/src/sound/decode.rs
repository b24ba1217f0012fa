//! WAV and Ogg Vorbis files become samples.

use std::fs::File;
use std::io::{Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use super::{Sound, check, quantise};

const OTHER_CODEC: &str = "its sound is neither plain samples (PCM) nor Vorbis";

/// Room for the most samples, at four bytes each.
const MOST_BYTES: u64 = 5 * Sound::MAX_SAMPLES as u64;

pub fn read(file: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|file| {
        let len = file.metadata()?.len();
        if len > MOST_BYTES {
            Err(ErrorKind::FileTooLarge.into())
        } else {
            file.take(MOST_BYTES).read_to_end(&mut bytes)
        }
    });
    read.map(|_| bytes).map_err(|cause| format!("cannot read the file: {cause}"))
}

pub fn decode(mut file: Vec<u8>) -> Result<Sound, String> {
    // A WAV that was written to a pipe does not give its length, and the library would lose its end.
    let unknown = file.windows(8).take(4096).position(|header| header == b"data\xff\xff\xff\xff");
    if let Some(at) = unknown.filter(|_| file.starts_with(b"RIFF")) {
        let len = (file.len() - at - 8) as u32;
        file[at + 4..at + 8].copy_from_slice(&len.to_le_bytes());
    }
    // In a build that checks for overflow, a broken header can make the library panic.
    std::panic::catch_unwind(|| samples(file)).unwrap_or_else(|_| Err("the file is broken".to_owned()))
}

fn samples(file: Vec<u8>) -> Result<Sound, String> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let mut reader = get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(explain)?;
    let track = reader.default_track(TrackType::Audio).ok_or(OTHER_CODEC)?;
    let (id, format) =
        (track.id, track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(OTHER_CODEC)?);
    let (rate, channels) =
        (format.sample_rate.unwrap_or(0), format.channels.as_ref().map_or(0, |all| all.count()));
    check(rate, channels, 0)?;
    let mut decoder =
        get_codecs().make_audio_decoder(format, &Default::default()).map_err(|error| match error {
            Error::Unsupported(_) => OTHER_CODEC.to_owned(),
            error => explain(error),
        })?;

    let (mut samples, mut block) = (Vec::new(), Vec::<f32>::new());
    while let Some(packet) = reader.next_packet().map_err(explain)? {
        if packet.track_id == id {
            decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut block);
            check(rate, channels, samples.len() + block.len())?;
            samples.extend(block.iter().copied().map(quantise));
        }
    }
    samples.shrink_to_fit();
    Ok(Sound { samples: Arc::new(samples), channels, rate })
}

fn explain(error: Error) -> String {
    match error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            "the file is cut short".to_owned()
        }
        Error::Unsupported(what) => format!("it is not a WAV or Ogg Vorbis file that can be read ({what})"),
        Error::ResetRequired => "it is several Ogg streams in a row, and a sound is one".to_owned(),
        error => format!("the file is broken: {error}"),
    }
}
