//! `cerium convert`: any scene file as Cerium XML.

use std::path::PathBuf;

use cerium::prelude::*;
use cerium::scene::Saved;
use clap::Args;
use indicatif::DecimalBytes;

use crate::progress;

#[derive(Args)]
pub struct Convert {
    /// Cerium XML, glTF, GLB or OBJ
    from: PathBuf,
    /// The Cerium XML file to write
    #[arg(value_name = "TO.xml", value_parser = xml_path)]
    to: PathBuf,
}

pub fn run(Convert { from, to }: Convert) -> Result<String> {
    let model = progress::load(&from)?;
    if let Some(omission) = model.omissions.first()
        && from.canonicalize().ok() == to.canonicalize().ok()
    {
        let cause = format!("convert it to another file, or something would be lost: {omission}");
        return Err(cerium::scene::Error::File { file: from, place: Vec::new(), cause }.into());
    }
    let spinner = progress::spinner(format!("Writing {}", to.display()));
    let Saved { bytes, images, image_uses, bytes_saved, .. } = model.save(&to)?;
    drop(spinner);
    for omission in &model.omissions {
        eprintln!("note: {}: {omission}", from.display());
    }
    let (triangles, size) = (counted(model.triangles(), "triangle"), DecimalBytes(bytes));
    let (images, uses) = (counted(images as u64, "image"), counted(image_uses as u64, "use"));
    Ok(format!(
        "Wrote {}: {triangles}, {size}.\nSharing textures saved {}: {images} for {uses}.\n",
        to.display(),
        DecimalBytes(bytes_saved)
    ))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Refusing other names keeps a slip of the hand from replacing the model itself.
fn xml_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_xml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
    if is_xml { Ok(path) } else { Err("it writes Cerium XML, so name the file *.xml") }
}
