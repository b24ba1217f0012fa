//! The system's sound device. If there is none, or it fails, the game goes on in silence.

use std::sync::{Arc, Mutex, mpsc};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, FromSample, SampleFormat, SizedSample, Stream, StreamConfig, SupportedBufferSize};

use super::mixer::Mixer;
use super::speaker::lock;

/// The frames that the device takes at a time: about 20 ms, which lasts while the SPEs keep every core busy.
const PERIOD: u32 = 1024;
/// The frames that are mixed at a time. The game never waits longer than that takes.
const BLOCK: usize = 128;

/// It plays until this is dropped.
pub struct Device {
    _open: mpsc::Sender<()>,
}

impl Device {
    /// Opening may take longer than a frame, so a thread does it, and then holds the stream.
    pub fn open(mixer: Arc<Mutex<Mixer>>) -> Self {
        let (open, closed) = mpsc::channel();
        let hold = move || {
            let _stream = stream(mixer);
            closed.recv().ok();
        };
        std::thread::Builder::new().name("sound".into()).spawn(hold).ok();
        Self { _open: open }
    }
}

fn stream(mixer: Arc<Mutex<Mixer>>) -> Option<Stream> {
    let device = cpal::default_host().default_output_device()?;
    let offer = device.default_output_config().ok()?;
    let mut config = offer.config();
    if let SupportedBufferSize::Range { min, max } = *offer.buffer_size() {
        config.buffer_size = BufferSize::Fixed(PERIOD.max(min).min(max));
    }
    let stream = match offer.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, mixer),
        SampleFormat::I32 => build::<i32>(&device, config, mixer),
        _ => build::<f32>(&device, config, mixer),
    };
    stream.filter(|stream| stream.play().is_ok())
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mixer: Arc<Mutex<Mixer>>,
) -> Option<Stream> {
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        samples.fill(T::EQUILIBRIUM);
        for samples in samples.chunks_mut(BLOCK * channels) {
            let block = &mut [[0.0; 2]; BLOCK][..samples.len() / channels];
            lock(&mixer).mix(rate, block);
            for (frame, &[left, right]) in samples.chunks_mut(channels).zip(block.iter()) {
                let sides = if channels == 1 { [left.midpoint(right); 2] } else { [left, right] };
                frame.iter_mut().zip(sides).for_each(|(sample, side)| *sample = T::from_sample(side));
            }
        }
    };
    device.build_output_stream(config, fill, |_| {}, None).ok()
}
