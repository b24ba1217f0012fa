//! A glTF file's JSON and the bytes behind it, with every look-up checked.
//!
//! We use the `gltf` crate's JSON types but not its wrappers around them, which panic on broken files.

use std::borrow::Cow;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use super::parse::parse;
use crate::error::{At, Fault, refuse};
use crate::formats::Source;
use crate::formats::image_file::ImageFile;
use crate::formats::source::unescape;
use crate::formats::text::{base64, text};

pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    pub source: &'a Source<'a>,
}

impl<'a> Document<'a> {
    /// `chunk` is a GLB's binary part.
    pub fn open(json: &[u8], chunk: Option<&'a [u8]>, source: &'a Source) -> Result<Self, Fault> {
        let root = parse(text(json, encoding_rs::UTF_8)?.trim_end_matches('\0'))?;
        let mut document = Self { root, buffers: Vec::new(), source };
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, chunk) {
                (Some(uri), _) => document.fetch(uri).map(Cow::Owned),
                (None, Some(chunk)) if index == 0 => Ok(Cow::Borrowed(chunk)),
                (None, _) => Err(Fault::new("it has no uri, and is no GLB's binary chunk")),
            };
            let bytes = bytes.at(|| format!("buffers[{index}]"))?;
            if (bytes.len() as u64) < buffer.byte_length.0 {
                let cause = format!("it is cut short: {} bytes of {}", bytes.len(), buffer.byte_length.0);
                return Err(Fault::new(cause).at(format_args!("buffers[{index}]")));
            }
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    /// Follows an index into the list that the file calls `list`.
    pub fn get<T>(&self, list: &str, index: Index<T>) -> Result<&T, Fault>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| Fault::new(format_args!("{list}[{index}] does not exist")))
    }

    /// A buffer view's bytes and its stride.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), Fault> {
        let view = self.get("bufferViews", index)?;
        self.get("buffers", view.buffer).at(|| format!("bufferViews[{index}]"))?;
        let start = view.byte_offset.unwrap_or_default().0;
        match part(&self.buffers[view.buffer.value()], start, view.byte_length.0) {
            // Some exporters write a stride of zero for "none".
            Some(bytes) => Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0))),
            None => refuse!("bufferViews[{index}] reaches past the end of buffers[{}]", view.buffer),
        }
    }

    pub fn image(&self, index: usize) -> Result<ImageFile<'_>, Fault> {
        let image = &self.root.images[index];
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri)?.into(),
            (None, Some(view)) => self.view(view)?.0.into(),
            (None, None) => refuse!("it has neither a uri nor a bufferView"),
        };
        let file = image.uri.as_deref().filter(|uri| !uri.starts_with("data:")).map(unescape);
        let name = file.or_else(|| image.name.clone()).unwrap_or_else(|| format!("image {index}"));
        Ok(ImageFile { name, bytes })
    }

    /// Reads a `data:` URI or a file beside the model. Nothing comes from a network.
    fn fetch(&self, uri: &str) -> Result<Vec<u8>, Fault> {
        if let Some(data) = uri.strip_prefix("data:") {
            let Some((_, data)) = data.split_once(";base64,") else { refuse!("its data URI is not base64") };
            return base64(data);
        }
        self.source.read_uri(uri)
    }
}

/// `length` bytes from `start`, if `bytes` has them.
pub fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// The value of a field that has a fixed set of them.
pub fn known<T: Copy>(value: Checked<T>, field: &str) -> Result<T, Fault> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => refuse!("its {field} is none that glTF defines"),
    }
}

/// An entry of one of the file's lists, as a message names it.
pub fn place(list: &str, index: usize, name: &Option<String>) -> String {
    let name = name.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
    format!("{list}[{index}]{name}")
}
