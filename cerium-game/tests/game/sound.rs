//! Sounds, heard through the mixed samples.

use std::f32::consts::TAU;

use super::*;

/// Half a second at 22,050 frames a second: 440 Hz on the left and 660 Hz on the right, each at half volume.
const OGG: &[u8] = include_bytes!("tones.ogg");

fn heard(speaker: &mut Speaker, rate: u32, frames: usize) -> Vec<[f32; 2]> {
    let mut block = vec![[9.0; 2]; frames];
    speaker.mix(rate, &mut block);
    block
}

fn played(sound: &Sound, playback: Playback, rate: u32, frames: usize) -> Vec<[f32; 2]> {
    let mut speaker = Speaker::offline();
    speaker.play_with(sound, playback);
    heard(&mut speaker, rate, frames)
}

fn level(level: f32) -> Sound {
    Sound::from_fn(1.0, |_| level).unwrap()
}

fn wav(format: u16, channels: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let (frame, len) = (channels * bits / 8, data.len() as u32);
    let words = [16, u32::from(channels) << 16 | u32::from(format), 8000, 8000 * u32::from(frame)];
    let format =
        [words.map(u32::to_le_bytes).concat(), [frame, bits].map(u16::to_le_bytes).concat()].concat();
    [b"RIFF", &(36 + len).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &len.to_le_bytes(), data].concat()
}

#[test]
fn every_usual_kind_of_wav_gives_the_same_samples() {
    let files = [
        wav(1, 1, 8, &[192, 96]),
        wav(1, 1, 16, &[0, 0x40, 0, 0xe0]),
        wav(1, 2, 16, &[0, 0x40, 0, 0x40, 0, 0xe0, 0, 0xe0]),
        wav(1, 1, 24, &[0, 0, 0x40, 0, 0, 0xe0]),
        wav(3, 1, 32, &[0.5, -0.25].map(f32::to_le_bytes).concat()),
    ];
    for file in files {
        let sound = Sound::from_bytes("file", &file).unwrap();
        assert_eq!(played(&sound, Playback::default(), 8000, 3), [[0.5; 2], [-0.25; 2], [0.0; 2]]);
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_has_no_lengths_but_loads() {
    let mut file = wav(1, 1, 16, &[0; 16000]);
    file[4..8].fill(0xff);
    file[40..44].fill(0xff);
    assert_eq!(Sound::from_bytes("piped.wav", &file).unwrap().seconds(), 1.0);
}

#[test]
fn an_ogg_keeps_its_length_and_channels_at_another_rate() {
    let sound = Sound::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game/tones.ogg")).unwrap();
    assert_eq!(sound.seconds(), 0.5);
    for (index, frame) in played(&sound, Playback::default(), 48_000, 23_000).iter().enumerate().skip(1000) {
        let expected = [440.0, 660.0].map(|pitch| 0.5 * (TAU * pitch * index as f32 / 48_000.0).sin());
        assert!(Vec2::from(*frame).abs_diff_eq(expected.into(), 0.05), "frame {index}");
    }
}

#[test]
fn a_bad_sound_is_refused_by_name_and_cause() {
    let cause = |bytes: &[u8]| Sound::from_bytes("hit", bytes).unwrap_err().to_string();
    assert!(cause(b"ID3 and then an MP3").starts_with("hit: it is not a WAV or Ogg Vorbis file"));
    assert_eq!(cause(b""), cause(b"?"));
    assert_eq!(cause(&wav(1, 1, 16, &[0; 9000])[..5000]), "hit: the file is cut short");
    assert_eq!(cause(&OGG[..OGG.len() - 100]), "hit: the file is cut short");
    assert_eq!(cause(&wav(1, 6, 16, &[0; 12])), "hit: it has 6 channels, but a sound is mono or stereo");
    assert!(Sound::load("gone.wav").unwrap_err().to_string().starts_with("gone.wav: cannot read the file"));
    assert!(Sound::from_fn(1e9, |_| 0.0).unwrap_err().to_string().contains("more than the limit"));
    assert!(Sound::from_samples(0, 1, &[]).unwrap_err().to_string().contains("0 frames a second"));
}

#[test]
fn a_damaged_file_never_panics() {
    let random = &mut fastrand::Rng::with_seed(2);
    for (whole, reach) in [(wav(1, 2, 16, &[7; 400]), 44), (OGG.to_vec(), OGG.len())] {
        let refused = (0..300).filter(|_| {
            let mut file = whole.clone();
            file[random.usize(..reach)] = if random.bool() { 0 } else { random.u8(..) };
            Sound::from_bytes("damaged", &file)
                .map(|sound| played(&sound, Playback::default(), 8000, 9))
                .is_err()
        });
        assert!(refused.count() > 50);
    }
}

#[test]
fn volume_and_pan_share_a_sound_between_the_sides() {
    let first =
        |volume, pan| played(&level(0.5), Playback { volume, pan, ..Playback::default() }, 48_000, 1)[0];
    assert_eq!([first(1.0, 0.0), first(0.5, -1.0), first(1.0, 0.5)], [[0.5, 0.5], [0.25, 0.0], [0.25, 0.5]]);
    assert_eq!(
        [first(f32::NAN, 0.0), first(-1.0, 0.0), first(1.0, f32::NAN)],
        [[0.0; 2], [0.0; 2], [0.5; 2]]
    );
}

#[test]
fn pitch_changes_the_speed_and_a_loop_has_no_seam() {
    let ramp = Sound::from_samples(100, 1, &[0.0, 0.25, 0.5, 0.75]).unwrap();
    let left = |pitch, looped, frames| {
        let frames = played(&ramp, Playback { pitch, looped, ..Playback::default() }, 100, frames);
        Vec::from_iter(frames.iter().map(|frame| frame[0] * 8.0))
    };
    assert_eq!(left(2.0, false, 4), [0.0, 4.0, 0.0, 0.0]);
    assert_eq!(left(0.5, true, 10), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 3.0, 0.0, 1.0]);
    let nothing = Sound::from_samples(100, 2, &[0.5]).unwrap();
    assert_eq!(played(&nothing, Playback { looped: true, ..Playback::default() }, 100, 1), [[0.0; 2]]);
}

#[test]
fn a_voice_glides_to_its_changes_and_its_end_and_leaves_others_alone() {
    let mut speaker = Speaker::offline();
    let [voice, _] = [0.5, 0.125].map(|height| speaker.play(&level(height)));
    let mut frames = heard(&mut speaker, 8000, 10);
    speaker.adjust(voice, Playback { pan: 1.0, ..Playback::default() });
    frames.extend(heard(&mut speaker, 8000, 50));
    speaker.stop(voice);
    frames.extend(heard(&mut speaker, 8000, 50));
    speaker.adjust(voice, Playback::default());
    speaker.set_volume(2.0);
    frames.extend(heard(&mut speaker, 8000, 50));
    speaker.stop_all();
    frames.extend(heard(&mut speaker, 8000, 90));
    let expected = [[0.625; 2], [0.125, 0.625], [0.125; 2], [0.25; 2], [0.0; 2]];
    assert_eq!([9, 59, 109, 159, 249].map(|index| frames[index]), expected);
    assert!(frames.windows(2).all(|pair| Vec2::from(pair[0]).abs_diff_eq(pair[1].into(), 0.013)));
}

#[test]
fn a_crowd_of_voices_never_clips_and_never_displaces_the_music() {
    let (mut speaker, quiet) = (Speaker::offline(), level(1.0 / 1024.0));
    speaker.play_with(&level(0.5), Playback { looped: true, ..Playback::default() });
    (0..1000).for_each(|_| _ = speaker.play(&quiet));
    assert_eq!(heard(&mut speaker, 8000, 1), [[0.5 + 63.0 / 1024.0; 2]]);
    (0..9).for_each(|_| _ = speaker.play(&level(-1.0)));
    assert!((-1.0..-0.99).contains(&heard(&mut speaker, 8000, 1)[0][0]));
}

/// ALSA reads its devices from the home folder, so the test runs itself again with a folder of its own.
#[test]
#[cfg(all(feature = "sound", target_os = "linux"))]
fn a_device_gets_the_samples_and_a_missing_one_is_no_error() {
    use std::time::Duration;
    const NAME: &str = "sound::a_device_gets_the_samples_and_a_missing_one_is_no_error";
    let has_tone = |file: &std::path::Path| {
        let frame = [0.0, 0.25].map(f32::to_ne_bytes).concat();
        std::fs::read(file).is_ok_and(|bytes| bytes.chunks(8).filter(|&other| other == frame).count() > 4000)
    };
    if let Some(file) = std::env::var_os("CERIUM_TEST_RECORDING") {
        let mut speaker = Speaker::on_device();
        speaker.play_with(&level(0.25), Playback { pan: 1.0, ..Playback::default() });
        let patience = if file.is_empty() { 20 } else { 3000 };
        (0..patience)
            .take_while(|_| !has_tone(file.as_ref()))
            .for_each(|_| std::thread::sleep(Duration::from_millis(10)));
        return;
    }
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("heard.raw");
    let recorder = format!("type file; slave.pcm null; file {file:?}");
    for (device, recording) in [(recorder.as_str(), file.as_os_str()), ("type hw; card 31", "".as_ref())] {
        std::fs::write(home.path().join(".asoundrc"), format!("pcm.!default {{ {device} }}")).unwrap();
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        test.args(["--exact", NAME]).env("HOME", home.path()).env("CERIUM_TEST_RECORDING", recording);
        assert!(test.output().unwrap().status.success());
    }
    assert!(has_tone(&file));
}
