//! The choices that hold for a whole frame.

use crate::Filter;
use fearless_simd::Level;

/// How to draw a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Whether each span picks a reduced copy of its texture, or reads the full-size one.
    pub scale: bool,
    /// Replaces every material's own filter.
    pub filter: Option<Filter>,
    /// Red, green and blue where nothing is drawn.
    pub background: [u8; 3],
    /// The instructions to draw with. The picture is the same with all of them.
    pub simd: InstructionSet,
    /// Shows how the picture is made.
    pub insight: Option<Insight>,
}

/// A teaching view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Insight {
    /// The edges of the polygons that show, over a dimmed picture.
    Wireframe,
    /// Each textured span in the colour of its scale. The first colour is full size.
    Scale,
    /// The borders of the 8x8 tiles, at the scale that each span reads.
    Tiles,
    /// How many polygons cover each pixel, hidden or not. The first colour is one, and black is none.
    Overdraw,
    /// Each region in the colour of the SPE that drew it. This alone differs from run to run.
    Spe,
}

impl Insight {
    /// The colours that stand for numbers, from blue by green and red to white. The last serves for all above.
    pub const COLOURS: [[u8; 3]; 8] = [
        [40, 90, 255],
        [40, 200, 70],
        [250, 230, 30],
        [255, 140, 20],
        [235, 30, 30],
        [225, 50, 225],
        [40, 225, 235],
        [255, 255, 255],
    ];
}

impl Default for Settings {
    fn default() -> Self {
        Self { scale: true, filter: None, background: [0; 3], simd: InstructionSet::Auto, insight: None }
    }
}

/// The widest SIMD instructions that a frame may use. A CPU that lacks them uses the best that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstructionSet {
    /// The best that the CPU has.
    #[default]
    Auto,
    /// No more than AVX2.
    Avx2,
    /// 128 bits at a time: SSE, or NEON on Arm.
    Baseline,
}

impl InstructionSet {
    pub(crate) fn level(self) -> Level {
        let best = Level::new();
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Baseline => best.as_sse4_2().map_or(best, Level::Sse4_2),
            _ => best,
        }
    }

    /// What this choice comes to on this CPU.
    pub fn name(self) -> &'static str {
        match self.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Sse4_2(_) => "SSE4.2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "NEON",
            _ => "baseline",
        }
    }
}
