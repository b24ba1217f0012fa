//! Accessors: a buffer's bytes read as rows of numbers, whether packed, interleaved, quantised or sparse.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::{self, Index};

use super::document::{Document, known, part};
use crate::error::{At, Fault, refuse};
use crate::limits;

/// What a row holds when the accessor has no buffer view: up to four zeros of four bytes.
const ZEROS: [u8; 16] = [0; 16];

/// An accessor whose rows are known to lie inside its buffer.
pub struct Accessor<'a> {
    index: Index<json::Accessor>,
    pub count: usize,
    width: usize,
    component: ComponentType,
    normalized: bool,
    bytes: &'a [u8],
    stride: usize,
    /// Rows that a sparse accessor replaces, by rising number.
    replaced: Vec<(usize, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor that must have one of these types.
    pub fn open(document: &'a Document, index: Index<json::Accessor>, types: &[Type]) -> Result<Self, Fault> {
        let entry = document.get("accessors", index)?;
        Self::check(document, index, entry, types).at(|| format!("accessors[{index}]"))
    }

    fn check(
        document: &'a Document,
        index: Index<json::Accessor>,
        entry: &json::Accessor,
        types: &[Type],
    ) -> Result<Self, Fault> {
        let kind = known(entry.type_, "type")?;
        if !types.contains(&kind) {
            refuse!("its type is {kind:?}, where {:?} is needed", types[0]);
        }
        limits::check(entry.count.0, 3 * limits::TRIANGLES, "rows")?;
        let component = known(entry.component_type, "componentType")?.0;
        let (count, width) = (entry.count.0 as usize, kind.multiplicity());
        let row = width * component.size();
        let (bytes, stride) = match entry.buffer_view {
            Some(view) => rows(document, view, entry.byte_offset.unwrap_or_default().0, count, row)?,
            None => (&ZEROS[..], 0),
        };
        let replaced = match &entry.sparse {
            Some(sparse) => replaced_rows(document, sparse, count, row).at(|| "sparse")?,
            None => Vec::new(),
        };
        Ok(Self { index, count, width, component, normalized: entry.normalized, bytes, stride, replaced })
    }

    fn row(&self, row: usize) -> &'a [u8] {
        match self.replaced.binary_search_by_key(&row, |&(number, _)| number) {
            Ok(found) => self.replaced[found].1,
            Err(_) => &self.bytes[row * self.stride..],
        }
    }

    /// Every row, as the number of a vertex.
    pub fn indices(&self) -> Result<Vec<u32>, Fault> {
        check_unsigned(self.component).at(|| format!("accessors[{}]", self.index))?;
        Ok((0..self.count).map(|row| unsigned(self.component, self.row(row))).collect())
    }

    /// The rows asked for. Columns that the accessor lacks are one, as a colour's alpha should be.
    pub fn floats<const N: usize, T: From<[f32; N]>>(
        &self,
        rows: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<T>, Fault> {
        let size = self.component.size();
        let mut all = Vec::with_capacity(rows.len());
        for row in rows {
            let bytes = self.row(row);
            let column = |column| if column < self.width { self.float(&bytes[column * size..]) } else { 1.0 };
            let numbers: [f32; N] = std::array::from_fn(column);
            if !numbers.iter().all(|number| number.is_finite()) {
                refuse!("row {row} of accessors[{}] is {numbers:?}, which is not finite", self.index);
            }
            all.push(numbers.into());
        }
        Ok(all)
    }

    #[inline]
    fn float(&self, bytes: &[u8]) -> f32 {
        let (value, largest) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(first(bytes)),
            ComponentType::I8 => (i8::from_le_bytes(first(bytes)).into(), 127.0),
            ComponentType::U8 => (bytes[0].into(), 255.0),
            ComponentType::I16 => (i16::from_le_bytes(first(bytes)).into(), 32767.0),
            ComponentType::U16 => (u16::from_le_bytes(first(bytes)).into(), 65535.0),
            ComponentType::U32 => (u32::from_le_bytes(first(bytes)) as f32, u32::MAX as f32),
        };
        if self.normalized { f32::max(value / largest, -1.0) } else { value }
    }
}

/// The bytes of `count` rows of `row` bytes, and the step from one row to the next.
fn rows<'a>(
    document: &'a Document,
    view: Index<json::buffer::View>,
    offset: u64,
    count: usize,
    row: usize,
) -> Result<(&'a [u8], usize), Fault> {
    let (bytes, stride) = document.view(view)?;
    let stride = stride.unwrap_or(row);
    if !(row..=252).contains(&stride) {
        refuse!("the byteStride of bufferViews[{view}] is {stride}, but must be from {row} to 252");
    }
    let length = count.checked_sub(1).map_or(0, |steps| steps as u64 * stride as u64 + row as u64);
    match part(bytes, offset, length) {
        Some(bytes) => Ok((bytes, stride)),
        None => refuse!("its {count} rows reach past the end of bufferViews[{view}]"),
    }
}

fn replaced_rows<'a>(
    document: &'a Document,
    sparse: &Sparse,
    count: usize,
    row: usize,
) -> Result<Vec<(usize, &'a [u8])>, Fault> {
    limits::check(sparse.count.0, count as u64, "replaced rows")?;
    let (places, values, replacements) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
    let component = known(places.component_type, "componentType")?.0;
    check_unsigned(component)?;
    let (numbers, step) =
        rows(document, places.buffer_view, places.byte_offset.0, replacements, component.size())?;
    let (values, stride) = rows(document, values.buffer_view, values.byte_offset.0, replacements, row)?;
    let numbers = numbers.chunks(step).map(|bytes| unsigned(component, bytes) as usize);
    let mut replaced: Vec<_> = numbers.zip(values.chunks(stride)).collect();
    replaced.sort_by_key(|&(number, _)| number);
    match replaced.last() {
        Some((number, _)) if *number >= count => {
            refuse!("it replaces row {number}, but there are {count} rows")
        }
        _ => Ok(replaced),
    }
}

fn check_unsigned(component: ComponentType) -> Result<(), Fault> {
    match component {
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Ok(()),
        _ => refuse!("indices must be unsigned integers, not {component:?}"),
    }
}

#[inline]
fn unsigned(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        ComponentType::U8 => bytes[0].into(),
        ComponentType::U16 => u16::from_le_bytes(first(bytes)).into(),
        _ => u32::from_le_bytes(first(bytes)),
    }
}

#[inline]
fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("`rows` has checked the length")
}
