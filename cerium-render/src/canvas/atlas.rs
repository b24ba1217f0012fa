//! The tiles of the sprites and glyphs in use, in main memory. A texel's colour is multiplied by its alpha.

use crate::Result;
use crate::tapestry::TILE;
use cerium_core::{Buffer, TaskManager};
use foldhash::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// The atlas is emptied once it holds this many texels (16 MB) beyond those of the last list of marks.
const MOST_IDLE_TEXELS: usize = 4 << 20;

/// Names a thing in the atlas.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Sprite(Id),
    /// The size and the shift to the right are in quarters of a pixel.
    Glyph {
        font: Option<Id>,
        glyph: u32,
        size: u16,
        shift: u8,
        bold: bool,
    },
}

/// Tells one sprite or font from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The texels of a glyph, from where its line's pen stands.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub corner: [i16; 2],
    pub size: [u16; 2],
}

#[derive(Clone, Copy)]
pub struct Item {
    pub first_tile: i32,
    pub extent: Extent,
    texels: usize,
    /// The last list of marks that used it.
    list: u64,
}

#[derive(Default)]
pub struct Atlas {
    items: HashMap<Key, Item>,
    /// How many texels the SPEs reach already.
    delivered: usize,
    /// The texels that follow those.
    fresh: Vec<i32>,
    /// Counts the lists of marks.
    list: u64,
    /// How many texels this list uses.
    in_use: usize,
}

impl Atlas {
    /// Finds an item. If it is missing, `make` adds its tiles to the end of a list of texels.
    #[inline]
    pub fn item(&mut self, key: Key, make: impl FnOnce(&mut Vec<i32>) -> Extent) -> Item {
        let item = self.items.entry(key).or_insert_with(|| {
            let start = self.fresh.len();
            let extent = make(&mut self.fresh);
            // Even a blank takes a tile, so that the limit on texels bounds the items too.
            self.fresh.resize(self.fresh.len().max(start + TILE * TILE), 0);
            let first_tile = ((self.delivered + start) / (TILE * TILE)) as i32;
            Item { first_tile, extent, texels: self.fresh.len() - start, list: u64::MAX }
        });
        if std::mem::replace(&mut item.list, self.list) != self.list {
            self.in_use += item.texels;
        }
        *item
    }

    /// Starts a new list of marks. What it needs of an emptied atlas comes back as it is asked for.
    pub fn tidy(&mut self) {
        if self.delivered + self.fresh.len() > self.in_use + MOST_IDLE_TEXELS {
            self.items.clear();
            self.fresh.clear();
            self.delivered = 0;
        }
        (self.list, self.in_use) = (self.list + 1, 0);
    }

    /// Brings `texels` up to date.
    pub fn deliver(&mut self, tasks: &mut TaskManager, texels: Buffer<i32>) -> Result<()> {
        if !self.fresh.is_empty() {
            tasks.resize(texels, self.delivered)?;
            tasks.extend(texels, &self.fresh)?;
            self.delivered += self.fresh.len();
            self.fresh.clear();
            self.fresh.shrink_to(MOST_IDLE_TEXELS / 16);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_is_in_use_and_only_so_much_else() {
        let (mut atlas, lasting, mut made) = (Atlas::default(), Key::Sprite(Id::unique()), 0);
        let add = |texels: &mut Vec<i32>, count: usize| {
            texels.resize(texels.len() + count, 0);
            Extent::default()
        };
        for _ in 0..40 {
            atlas.item(lasting, |texels| {
                made += 1;
                add(texels, 2 * MOST_IDLE_TEXELS)
            });
            atlas.item(Key::Sprite(Id::unique()), |texels| add(texels, MOST_IDLE_TEXELS / 8));
            atlas.tidy();
            assert!(atlas.fresh.len() <= MOST_IDLE_TEXELS * 25 / 8);
        }
        assert_eq!(made, 4);
    }
}
