//! The flags that all these benchmarks take.

use cerium::render::{Filter, InstructionSet, Settings};
use clap::{Args, ValueEnum, value_parser};

#[derive(Args)]
pub struct Options {
    /// Frames in a round
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Rounds for each contender
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Cerium's SPEs, instead of the case's own number. For llvmpipe's threads, set LP_NUM_THREADS
    #[arg(long)]
    pub workers: Option<usize>,
    /// The picture's size, instead of the case's own
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// How every texture is read
    #[arg(long, default_value = "bilinear")]
    filter: FilterName,
    /// The widest instructions that Cerium may use
    #[arg(long, default_value = "auto")]
    simd: SimdName,
    /// Print one JSON object instead of the table
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FilterName {
    Nearest,
    Bilinear,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdName {
    Auto,
    Avx2,
    Baseline,
}

impl Options {
    pub fn settings(&self, scale: bool) -> Settings {
        let filter = match self.filter {
            FilterName::Nearest => Filter::Nearest,
            FilterName::Bilinear => Filter::Bilinear,
        };
        let simd = match self.simd {
            SimdName::Auto => InstructionSet::Auto,
            SimdName::Avx2 => InstructionSet::Avx2,
            SimdName::Baseline => InstructionSet::Baseline,
        };
        Settings { scale, filter: Some(filter), simd, background: [96, 128, 168], insight: None }
    }

    /// The conditions of a run, in words.
    pub fn describe(&self) -> String {
        let Settings { simd, filter, .. } = self.settings(true);
        let (cores, filter) = (cerium::tasks::Config::default().workers, filter.unwrap_or_default());
        let Self { rounds, frames, .. } = self;
        format!(
            "{cores} cores, {}, {filter:?}; the median of {rounds} rounds of {frames} frames",
            simd.name()
        )
    }
}

fn size(text: &str) -> anyhow::Result<[u32; 2]> {
    let (width, height) = text.split_once('x').ok_or_else(|| anyhow::anyhow!("write it as 1280x720"))?;
    Ok([width.parse()?, height.parse()?])
}
