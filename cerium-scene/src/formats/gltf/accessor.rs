//! Accessors: a buffer's bytes read as rows of numbers, whether packed, interleaved, quantised or sparse.

use bytemuck::Pod;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::{self, Index};
use rayon::prelude::*;

use super::document::{Document, known, part};
use crate::error::{At, Fault, refuse};
use crate::limits;

/// What a row holds when the accessor has no buffer view: up to sixteen zeros of four bytes.
const ZEROS: [u8; 64] = [0; 64];
/// Without a view, nothing in the file backs an accessor's count.
const MOST_ROWS_OF_ZEROS: u64 = 1 << 24;
/// A long list is read in runs that stay in a cache while they are checked, and threads share them out.
const ROWS_A_RUN: usize = 1 << 14;

/// Which of an accessor's rows to read.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    First(usize),
    These(&'a [u32]),
}

impl Rows<'_> {
    fn len(self) -> usize {
        match self {
            Self::First(count) => count,
            Self::These(rows) => rows.len(),
        }
    }

    #[inline]
    fn nth(self, place: usize) -> usize {
        match self {
            Self::First(_) => place,
            Self::These(rows) => rows[place] as usize,
        }
    }
}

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
            None => limits::check(entry.count.0, MOST_ROWS_OF_ZEROS, "rows without a bufferView")
                .map(|()| (&ZEROS[..], 0))?,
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

    /// The bytes from row `first` on, if the rows lie end to end and none is replaced.
    fn packed(&self, first: usize) -> Option<&'a [u8]> {
        let is_packed = self.replaced.is_empty() && self.stride == self.width * self.component.size();
        is_packed.then(|| &self.bytes[first * self.stride..])
    }

    /// Every row, as the number of a vertex.
    pub fn indices(&self) -> Result<Vec<u32>, Fault> {
        check_unsigned(self.component).at(|| format!("accessors[{}]", self.index))?;
        in_runs(self.count, |first, run: &mut [u32]| {
            match (self.packed(first), self.component) {
                (Some(bytes), ComponentType::U32) => decode(run, bytes, u32::from_le_bytes),
                (Some(bytes), ComponentType::U16) => decode(run, bytes, |two| u16::from_le_bytes(two).into()),
                _ => run
                    .iter_mut()
                    .zip(first..)
                    .for_each(|(at, row)| *at = unsigned(self.component, self.row(row))),
            }
            Ok(())
        })
    }

    /// The rows asked for, as `T`s of `N` floats. Columns that the accessor lacks are one, as a colour's
    /// alpha should be.
    pub fn floats<const N: usize, T: Pod + Send>(&self, rows: Rows) -> Result<Vec<T>, Fault> {
        const { assert!(size_of::<T>() == size_of::<[f32; N]>()) };
        let (size, is_plain) =
            (self.component.size(), self.component == ComponentType::F32 && self.width == N);
        in_runs(rows.len(), |first, run: &mut [T]| {
            let run: &mut [[f32; N]] = bytemuck::cast_slice_mut(run);
            match (rows, self.packed(first)) {
                (Rows::First(_), Some(bytes)) if is_plain => {
                    decode(run.as_flattened_mut(), bytes, f32::from_le_bytes)
                }
                _ => run.iter_mut().zip(first..).for_each(|(numbers, place)| {
                    let bytes = self.row(rows.nth(place));
                    let column = |at| if at < self.width { self.float(&bytes[at * size..]) } else { 1.0 };
                    *numbers = std::array::from_fn(column);
                }),
            }
            // A fold has no early exit, so it runs in SIMD.
            let is_finite =
                |numbers: &[f32]| numbers.iter().fold(true, |all, number| all & number.is_finite());
            if !is_finite(run.as_flattened())
                && let Some(place) = run.iter().position(|numbers| !is_finite(numbers))
            {
                let (row, numbers) = (rows.nth(first + place), &run[place][..self.width.min(N)]);
                refuse!("row {row} of accessors[{}] is {numbers:?}, which is not finite", self.index);
            }
            Ok(())
        })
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

/// A list that `fill` writes run by run, given the place of each. Of several faults, the first counts.
fn in_runs<T: Pod + Send>(
    count: usize,
    fill: impl Fn(usize, &mut [T]) -> Result<(), Fault> + Sync,
) -> Result<Vec<T>, Fault> {
    let mut all = bytemuck::zeroed_vec(count);
    if count <= ROWS_A_RUN {
        return fill(0, &mut all).map(|()| all);
    }
    let runs = all.par_chunks_mut(ROWS_A_RUN).enumerate();
    runs.find_map_first(|(number, run)| fill(number * ROWS_A_RUN, run).err()).map_or(Ok(all), Err)
}

#[inline]
fn decode<const N: usize, T>(numbers: &mut [T], bytes: &[u8], one: impl Fn([u8; N]) -> T) {
    numbers.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = one(bytes));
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
