//! Finds an OBJ's materials and their images. Whatever is missing is noted, and the rest is drawn without it.

use std::path::{Path, PathBuf};

use cerium_render::{Alpha, Material, Wrap};
use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::mask;
use super::mtl::{self, Entry, Map};
use super::statement::{Words, shown};
use crate::error::{At, Fault};
use crate::formats::image_file::{self, ImageFile, decode_distinct};
use crate::formats::source::unescape;
use crate::formats::{Source, in_parallel};
use crate::{Model, Paint};

/// The materials of all an OBJ's MTL files.
pub struct Library<'a> {
    source: &'a Source<'a>,
    /// Each with the file that it came from.
    entries: Vec<(Entry, PathBuf)>,
    /// By name, and by name in lower case.
    names: [HashMap<Vec<u8>, usize>; 2],
    /// Whether every MTL file was found.
    complete: bool,
    pub omissions: Vec<String>,
}

/// What a mesh asks of a material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wish {
    pub entry: Option<usize>,
    /// Without texture coordinates, a material's plain colour looks better than one texel of its image.
    pub has_uvs: bool,
}

impl<'a> Library<'a> {
    /// `names` are what the `mtllib` statements say.
    pub fn open(names: &[&[u8]], source: &'a Source<'a>) -> Result<Self, Fault> {
        let mut library = Self {
            source,
            entries: Vec::new(),
            names: Default::default(),
            complete: true,
            omissions: Vec::new(),
        };
        let find = |name: &[u8]| find(source, source.file?, name);
        for &name in names {
            // It is one name with spaces in it, or several names.
            let several = name.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            let files: Vec<(&[u8], _)> = match find(name) {
                None if Words(name).filter(|word| word.to_ascii_lowercase().ends_with(b".mtl")).count()
                    > 1 =>
                {
                    several.map(|name| (name, find(name))).collect()
                }
                // Whoever renames an OBJ and its MTL seldom knows that the one names the other.
                file => vec![(name, file.or_else(|| namesake(source)))],
            };
            for (name, file) in files {
                match file {
                    Some(file) => library.read(&file).at(|| file.display())?,
                    None => {
                        library.complete = false;
                        library.omissions.push(missing(
                            "material file",
                            name,
                            "its materials are plain white",
                        ));
                    }
                }
            }
        }
        Ok(library)
    }

    fn read(&mut self, file: &Path) -> Result<(), Fault> {
        for entry in mtl::parse(&self.source.read(file)?)? {
            for (names, name) in self.names.iter_mut().zip(spellings(&entry.name)) {
                names.entry(name).or_insert(self.entries.len());
            }
            self.entries.push((entry, file.to_owned()));
        }
        Ok(())
    }

    /// The material that a `usemtl` statement means.
    pub fn entry(&mut self, name: &[u8]) -> Option<usize> {
        let found =
            self.names.iter().zip(spellings(name)).find_map(|(names, name)| names.get(&name).copied());
        // Blender's words for no material.
        if found.is_none() && self.complete && !matches!(name, b"" | b"None" | b"(null)") {
            self.omissions
                .push(format!("no MTL file has the material {:?}, so it is plain white", shown(name)));
        }
        found
    }

    /// A material's scale and offset for texture coordinates.
    pub fn mapping(&self, entry: Option<usize>) -> [Vec2; 2] {
        let map = entry.and_then(|entry| main_map(&self.entries[entry].0));
        map.map_or([Vec2::ONE, Vec2::ZERO], |map| [map.scale, map.offset])
    }

    /// A model of only a paint for each wish, their textures, and notes on the images that they lack.
    pub fn paints(&self, wishes: &[Wish]) -> Result<Model, Fault> {
        // Many materials may share a pair of images, which is then read once.
        let (mut pairs, mut pair_of, mut known) = (Vec::new(), Vec::new(), HashMap::default());
        for wish in wishes {
            pair_of.push(wish.entry.filter(|_| wish.has_uvs).map(|entry| {
                let (Entry { image, mask, .. }, file) = &self.entries[entry];
                let names = [image, mask].map(|map| map.as_ref().map(|map| &map.file));
                *known.entry((file, names)).or_insert_with(|| {
                    pairs.push(entry);
                    pairs.len() - 1
                })
            }));
        }
        let (mut files, mut owners, mut looks, mut omissions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let found = in_parallel(&pairs, |&entry| self.look(entry).at(|| self.place(entry)))?;
        for (look, &entry) in found.into_iter().zip(&pairs) {
            looks.push((look.file.is_some().then_some(files.len()), look.coloured, look.alpha));
            owners.extend(look.file.as_ref().map(|file| format!("{}: {}", self.place(entry), file.name)));
            files.extend(look.file);
            omissions.extend(look.omissions);
        }
        let (textures, texture_of) = decode_distinct(files, self.source, |file| owners[file].clone())?;

        let paint = |(wish, pair): (&Wish, Option<usize>)| {
            let (file, coloured, masked) = pair.map_or((None, false, None), |pair| looks[pair]);
            let entry = wish.entry.map(|entry| &self.entries[entry].0);
            Paint { material: material(entry, coloured, masked), texture: file.map(|file| texture_of[file]) }
        };
        Ok(Model {
            paints: wishes.iter().zip(pair_of).map(paint).collect(),
            textures,
            omissions,
            ..Model::default()
        })
    }

    fn place(&self, entry: usize) -> String {
        let (entry, file) = &self.entries[entry];
        format!("{}: material {:?}", file.display(), shown(&entry.name))
    }

    fn look(&self, entry: usize) -> Result<Look, Fault> {
        const INSTEAD: &str = "it is left out";
        let (entry, mtl) = &self.entries[entry];
        let mut omissions = Vec::new();
        let mut open = |map: &Option<Map>| {
            let Some(Map { file: name, .. }) = map else { return Ok(None) };
            let beside = |file| find(self.source, file, name);
            let Some(path) = beside(mtl).or_else(|| beside(self.source.file?)) else {
                omissions.push(missing("texture", name, INSTEAD));
                return Ok(None);
            };
            let bytes = self.source.read(&path).at(|| path.display())?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if image_file::format(&name, &bytes).is_none() {
                omissions.push(format!("the texture {name:?} is not PNG, JPEG, BMP or TGA, so {INSTEAD}"));
                return Ok(None);
            }
            Ok(Some(ImageFile { name, bytes: bytes.into() }))
        };
        let (image, mask) = (open(&entry.image)?, open(&entry.mask)?);
        let coloured = image.is_some();
        let Some(mask) = mask else { return Ok(Look { file: image, coloured, alpha: None, omissions }) };
        let (file, alpha) = mask::apply(image, mask)?;
        Ok(Look { file: Some(file), coloured, alpha: Some(alpha), omissions })
    }
}

/// What a material's images come to.
struct Look {
    file: Option<ImageFile<'static>>,
    /// Whether the file gives the colour, and not only the alpha.
    coloured: bool,
    /// How the file's alpha is to be drawn, if it has a mask.
    alpha: Option<Alpha>,
    omissions: Vec<String>,
}

/// As in Blender, an image replaces `Kd` and a mask replaces `d`: exporters leave anything in those, even black.
fn material(entry: Option<&Entry>, coloured: bool, masked: Option<Alpha>) -> Material {
    let colour = entry.and_then(|entry| entry.colour).filter(|_| !coloured).unwrap_or(Vec3::ONE);
    let alpha = entry.and_then(|entry| entry.alpha).filter(|_| masked.is_none()).unwrap_or(1.0);
    let clamped = entry.and_then(main_map).is_some_and(|map| map.clamped);
    Material {
        colour: colour.extend(alpha),
        alpha: masked.unwrap_or(if alpha < 1.0 { Alpha::Blend } else { Alpha::Opaque }),
        wrap: [if clamped { Wrap::Clamp } else { Wrap::Repeat }; 2],
        // OBJ cannot say, and modellers show both sides.
        two_sided: true,
        ..Material::default()
    }
}

fn main_map(entry: &Entry) -> Option<&Map> {
    entry.image.as_ref().or(entry.mask.as_ref())
}

fn spellings(name: &[u8]) -> [Vec<u8>; 2] {
    [name.to_owned(), name.to_ascii_lowercase()]
}

fn missing(what: &str, name: &[u8], instead: &str) -> String {
    let hint =
        if str::from_utf8(name).is_ok() { "" } else { "; its name is not UTF-8, so save the file as that" };
    format!("the {what} \"{}\" is missing, so {instead}{hint}", shown(name).replace(char::is_control, "?"))
}

/// The MTL file that has the OBJ's own name.
fn namesake(source: &Source) -> Option<PathBuf> {
    let file = source.file?.with_extension("mtl");
    source.find(file.parent()?, file.file_name()?.to_str()?)
}

/// The file that `referrer` means by `name`, which is often a path on its author's machine.
fn find(source: &Source, referrer: &Path, name: &[u8]) -> Option<PathBuf> {
    /// More folders than a model's own have no bearing.
    const FOLDERS: usize = 4;
    let (folder, name) = (referrer.parent()?, shown(name).replace('\\', "/"));
    // Two slashes would lead to another machine.
    if Path::new(&name).is_absolute() && !name.starts_with("//") && Path::new(&name).is_file() {
        return Some(name.into());
    }
    let mut tails: Vec<&str> =
        name.rmatch_indices('/').take(FOLDERS).map(|(at, _)| &name[at + 1..]).collect();
    tails.push(&name);
    let in_textures = format!("textures/{}", tails[0]);
    let mut guesses = tails.into_iter().rev().chain([in_textures.as_str()]);
    guesses.find_map(|guess| {
        source
            .find(folder, guess)
            .or_else(|| guess.contains('%').then(|| source.find(folder, &unescape(guess)))?)
    })
}
