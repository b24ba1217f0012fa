//! Ways to say a colour.
//!
//! A colour is a [`Vec4`] of linear red, green, blue and alpha. [`hex`] makes one from the sRGB number that a
//! paint program shows.
//!
//! ```
//! use cerium_render::colour::{self, WHITE, hex};
//! use cerium_render::glam::Vec4;
//!
//! const SAND: Vec4 = hex(0xe8c887);
//! assert_eq!(colour::to_bytes(SAND), [0xe8, 0xc8, 0x87, 0xff]);
//! let pale_sand = SAND.lerp(WHITE, 0.5);
//! ```

use glam::Vec4;

macro_rules! named {
    ($($name:ident = $rgb:literal),*) => {$(
        #[doc = concat!("`hex(", stringify!($rgb), ")`")]
        pub const $name: Vec4 = hex($rgb);
    )*};
}
named!(RED = 0xe6372d, ORANGE = 0xff9a1f, YELLOW = 0xffdc32, GREEN = 0x3cb44b, CYAN = 0x3cd2e6);
named!(BLUE = 0x2d6ee6, PURPLE = 0x9646dc, PINK = 0xff82be, BROWN = 0x875a37);
named!(WHITE = 0xffffff, GREY = 0x808080, BLACK = 0x000000);

/// Wholly see-through.
pub const CLEAR: Vec4 = Vec4::ZERO;

/// The opaque colour `0xRRGGBB`, in sRGB.
pub const fn hex(rgb: u32) -> Vec4 {
    hexa(rgb << 8 | 0xff)
}

/// The colour `0xRRGGBBAA`, in sRGB.
pub const fn hexa(rgba: u32) -> Vec4 {
    from_bytes(rgba.to_be_bytes())
}

/// The colour of a texel: sRGB red, green and blue, then alpha.
pub const fn from_bytes([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(LINEAR[red as usize], LINEAR[green as usize], LINEAR[blue as usize], alpha as f32 / 255.0)
}

/// The nearest texel to a colour.
#[inline]
pub fn to_bytes(colour: Vec4) -> [u8; 4] {
    let encode = |linear: f32| {
        let (byte, next_from) = STEPS[((linear * STEPS.len() as f32) as usize).min(STEPS.len() - 1)];
        byte.saturating_add(u8::from(linear >= next_from))
    };
    [encode(colour.x), encode(colour.y), encode(colour.z), (colour.w * 255.0 + 0.5) as u8]
}

/// For equal steps of linear light, the sRGB byte where each starts, and the light at which the next byte takes over.
/// A step is too short to hold a third.
static STEPS: [(u8, f32); 4096] = {
    let (mut table, mut step, mut byte) = ([(0, 0.0); 4096], 0, 0);
    while step < table.len() {
        let next_from = decode((byte as f64 + 0.5) / 255.0);
        while step < table.len() && (step as f64) < next_from * table.len() as f64 {
            table[step] = (byte as u8, next_from as f32);
            step += 1;
        }
        byte += 1;
    }
    table
};

/// The linear light of each sRGB byte.
static LINEAR: [f32; 256] = {
    let (mut table, mut byte) = ([0.0; 256], 0);
    while byte < 256 {
        table[byte] = decode(byte as f64 / 255.0) as f32;
        byte += 1;
    }
    table
};

/// From linear light to sRGB.
pub(crate) fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

/// A constant cannot call `powf`. The power 2.4 is a square times its own fifth root, which Newton's method finds.
const fn decode(stored: f64) -> f64 {
    if stored <= 0.04045 {
        return stored / 12.92;
    }
    let base = (stored + 0.055) / 1.055;
    let (square, mut root, mut steps) = (base * base, 1.0, 0);
    while steps < 12 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        steps += 1;
    }
    square * root
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_decoding() {
        for byte in 0..=255 {
            assert_eq!(to_bytes(from_bytes([byte; 4])), [byte; 4]);
        }
        assert_eq!((WHITE, BLACK), (Vec4::ONE, Vec4::W));
        assert!((GREY.x - 0.215_860_5).abs() < 1e-7);
    }

    #[test]
    fn any_light_gets_the_nearest_byte() {
        for linear in (0..=100_000).map(|step| step as f32 / 100_000.0) {
            let exact = 255.0 * encode(linear);
            assert!((f32::from(to_bytes(Vec4::splat(linear))[0]) - exact).abs() < 0.501, "{linear}");
        }
        assert_eq!(to_bytes(Vec4::new(-1.0, 9.0, f32::NAN, 9.0)), [0, 255, 0, 255]);
    }
}
