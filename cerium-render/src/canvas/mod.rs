//! 2D drawing over a finished picture.
//!
//! | on | where | what happens |
//! |---|---|---|
//! | the PPE | `shape`, `sprite`, `text` | each call adds a `mark` to a list, and new texels to the `atlas` |
//! | the PPE | `bins` | the marks are listed by region |
//! | SPEs | `paint` | each region that has marks is fetched, painted in their order, and put back |

mod atlas;
mod bins;
mod mark;
mod paint;
mod shape;
mod sprite;
mod text;

pub use shape::Pen;
pub use sprite::{Sprite, SpriteStyle};
pub use text::{Font, TextStyle};

use crate::span::REGION;
use crate::{Picture, Result, Settings};
use atlas::Atlas;
use bins::Bins;
use cerium_core::{Buffer, TaskManager};
use fearless_simd::dispatch;
use glam::{Vec2, vec2};
use mark::Mark;

/// A list of sprites, shapes and text, to [`draw`](Self::draw) over a picture. Later ones cover earlier ones.
///
/// Places count from the top left, with y down, in units that [follow the picture's size](Self::set_frame).
/// Whatever has a place or size that is not finite is left out. Use a canvas with one [`TaskManager`].
///
/// ```
/// use cerium_render::{Canvas, Picture, Settings, colour::WHITE, glam::vec2};
///
/// let tasks = &mut cerium_core::TaskManager::default();
/// let picture = Picture::new(tasks, 640, 360)?;
/// let mut canvas = Canvas::new([640, 360]);
/// canvas.circle(canvas.size() / 2.0, 50.0, WHITE);
/// canvas.text("Hello", vec2(20.0, 20.0), 32.0, WHITE);
/// canvas.draw(tasks, &Settings::default(), &picture)?;
/// assert_eq!(picture.pixels(tasks)?[180 * 640 + 320], 0xff_ffff);
/// # Ok::<(), cerium_render::Error>(())
/// ```
pub struct Canvas {
    /// Serves all text that names no font. Without one, the built-in font does.
    pub font: Option<Font>,
    frame: Option<Vec2>,
    /// The picture's width and height.
    pixels: Vec2,
    /// Pixels to a unit.
    scale: f32,
    marks: Vec<Mark>,
    atlas: Atlas,
    bins: Bins,
    typesetter: text::Typesetter,
    /// Made when the first mark is drawn.
    buffers: Option<Buffers>,
}

/// What paint tasks reach.
#[derive(Clone, Copy)]
struct Buffers {
    marks: Buffer<Mark>,
    bins: Buffer<u32>,
    texels: Buffer<i32>,
}

/// Which point of a sprite or a text stands at the given place. Lines of text line up on the same side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// The top left corner.
    TopLeft,
    /// The middle of the top edge.
    Top,
    /// The top right corner.
    TopRight,
    /// The middle of the left edge.
    Left,
    /// The middle.
    Centre,
    /// The middle of the right edge.
    Right,
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom edge.
    Bottom,
    /// The bottom right corner.
    BottomRight,
}

impl Align {
    /// The point, as shares of the width and the height.
    fn shares(self) -> Vec2 {
        vec2(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

impl Canvas {
    /// The [frame](Self::set_frame) that a canvas starts with.
    pub const FRAME: Vec2 = vec2(1280.0, 720.0);

    /// An empty canvas, for a picture of this width and height.
    pub fn new(pixels: [u32; 2]) -> Self {
        let mut canvas = Self {
            font: None,
            frame: Some(Self::FRAME),
            pixels: Vec2::ONE,
            scale: 1.0,
            marks: Vec::new(),
            atlas: Atlas::default(),
            bins: Bins::default(),
            typesetter: text::Typesetter::default(),
            buffers: None,
        };
        canvas.resize(pixels);
        canvas
    }

    /// Makes later marks suit a picture of another size.
    pub fn resize(&mut self, pixels: [u32; 2]) {
        self.pixels = pixels.map(|side| side.clamp(1, Picture::MAX_SIDE) as f32).into();
        self.set_frame(self.frame);
    }

    /// Chooses the unit of later marks, so that a frame of this many units just fits the picture.
    /// With `None`, or a frame that has no area, a unit is a pixel.
    pub fn set_frame(&mut self, frame: Option<Vec2>) {
        self.frame = frame.filter(|frame| frame.is_finite() && frame.min_element() > 0.0);
        self.scale = self.frame.map_or(1.0, |frame| (self.pixels / frame).min_element());
    }

    /// The picture's width and height in units. One is the frame's, and the other is at least the frame's.
    pub fn size(&self) -> Vec2 {
        self.locate(self.pixels)
    }

    /// Where a place in the picture, such as the pointer's, is on the canvas.
    pub fn locate(&self, pixel: Vec2) -> Vec2 {
        pixel / self.scale
    }

    /// Removes all marks. Sprites and glyphs that are no longer in use may give their memory back.
    pub fn clear(&mut self) {
        self.marks.clear();
        self.atlas.tidy();
    }

    /// How many marks it has: one for each shape, sprite and glyph that is in the picture.
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// Whether it has no marks.
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// Removes all but the first `len` marks.
    pub fn truncate(&mut self, len: usize) {
        self.marks.truncate(len);
    }

    /// Paints the marks over the picture, and waits until that is done. They stay on the canvas.
    pub fn draw(&mut self, tasks: &mut TaskManager, settings: &Settings, picture: &Picture) -> Result<()> {
        if self.marks.is_empty() {
            return Ok(());
        }
        let Buffers { marks, bins, texels } = *self.buffers.get_or_insert_with(|| Buffers {
            marks: tasks.buffer(0),
            bins: tasks.buffer(0),
            texels: tasks.buffer(0),
        });
        let size = [picture.width() as usize, picture.height() as usize];
        let regions = picture.pixels.grid(size, [REGION; 2]);
        tasks.resize(marks, self.marks.len())?;
        tasks.write(marks)?.copy_from_slice(&self.marks);
        self.bins.sort(tasks, &self.marks, regions.shape(), bins)?;
        self.atlas.deliver(tasks, texels)?;

        let (sources, level) =
            ((bins.reach(..), marks.reach(..), texels.reach(..), regions), settings.simd.level());
        tasks.array(
            "paint",
            regions.shape(),
            sources,
            move |spe, sources| dispatch!(level, s => paint::task(s, spe, sources)),
        );
        Ok(tasks.wait()?)
    }

    /// Gives its memory back, which otherwise lasts as long as the manager.
    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        if let Some(Buffers { marks, bins, texels }) = self.buffers {
            tasks.free(marks)?;
            tasks.free(bins)?;
            tasks.free(texels)?;
        }
        Ok(())
    }

    /// The pixels whose centres lie between two corners, unless the picture has none of them.
    fn bounds(&self, from: Vec2, to: Vec2) -> Option<[[u16; 2]; 2]> {
        let pixel = |corner: Vec2| (corner + 0.5).min(self.pixels).to_array().map(|place| place as u16);
        let [first, end] = [pixel(from), pixel(to)];
        ((to - from).is_finite() && first[0] < end[0] && first[1] < end[1]).then_some([first, end])
    }
}
