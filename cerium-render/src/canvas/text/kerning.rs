//! How much closer a font wants two glyphs: by its GPOS table, or else by the older `kern` table.

use skrifa::raw::TableProvider;
use skrifa::raw::tables::gpos::{PairPos, PositionSubtables};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{Font, GlyphId, Tag};

pub struct Kerning {
    /// The GPOS lookups that kern.
    lookups: Vec<u16>,
}

impl Kerning {
    pub fn new(font: &Font) -> Self {
        let mut lookups = Vec::new();
        if let Ok(list) = font.tables().gpos().and_then(|gpos| gpos.feature_list()) {
            let records =
                list.feature_records().iter().filter(|record| record.feature_tag() == Tag::new(b"kern"));
            for feature in records.flat_map(|record| record.feature(list.offset_data())) {
                lookups.extend(feature.lookup_list_indices().iter().map(|index| index.get()));
            }
        }
        // Each script has the feature, and most name the same lookups.
        lookups.sort_unstable();
        lookups.dedup();
        Self { lookups }
    }

    /// What to add to the advance of `left`, in the font's units. A table that is broken adds nothing.
    pub fn between(&self, font: &Font, left: GlyphId, right: GlyphId) -> i32 {
        if self.lookups.is_empty() {
            return by_kern(font, left, right).unwrap_or(0);
        }
        let Ok(list) = font.tables().gpos().and_then(|gpos| gpos.lookup_list()) else { return 0 };
        let by_lookup = |&index: &u16| match list.lookups().get(index.into()).ok()?.subtables().ok()? {
            PositionSubtables::Pair(tables) => {
                tables.iter().flatten().find_map(|pairs| by_pairs(&pairs, left, right))
            }
            _ => None,
        };
        // Scripts that have lookups of their own may repeat a pair, so the first that moves it counts.
        self.lookups.iter().filter_map(by_lookup).find(|&units| units != 0).map_or(0, i32::from)
    }
}

fn by_pairs(pairs: &PairPos, left: GlyphId, right: GlyphId) -> Option<i16> {
    let record = match pairs {
        PairPos::Format1(by_glyph) => {
            let set = by_glyph.pair_sets().get(by_glyph.coverage().ok()?.get(left)? as usize).ok()?;
            set.find_pair_value_record(right.try_into().ok()?)?.value_record1
        }
        PairPos::Format2(by_class) => {
            by_class.coverage().ok()?.get(left)?;
            let classes = [by_class.class_def1().ok()?.get(left), by_class.class_def2().ok()?.get(right)];
            let [first, _] =
                by_class.value_record_refs(classes[0].try_into().ok()?, classes[1].try_into().ok()?)?;
            first
        }
        _ => return None,
    };
    Some(record.x_advance().unwrap_or(0))
}

fn by_kern(font: &Font, left: GlyphId, right: GlyphId) -> Option<i32> {
    let kern = font.tables().kern().ok()?;
    let mut tables =
        kern.subtables().flatten().filter(|table| table.is_horizontal() && !table.is_cross_stream());
    tables.find_map(|table| match table.kind().ok()? {
        SubtableKind::Format0(pairs) => pairs.kerning(left, right),
        _ => None,
    })
}
