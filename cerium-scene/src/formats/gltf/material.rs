//! A glTF material's base colour, texture and alpha.

use cerium_render::{Alpha, Filter, Material, Wrap};
use glam::{Affine2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self};

use super::document::{Document, known};
use super::mesh::Mapping;
use crate::Paint;
use crate::error::{At, Fault, refuse};

/// Reads a material. The paint's texture is for now the number of one of the file's images.
pub fn read(document: &Document, entry: &json::Material) -> Result<(Paint, Option<Mapping>), Fault> {
    let (colour, info, glows) = look(entry);
    let mut material = Material {
        colour,
        alpha: match known(entry.alpha_mode, "alphaMode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::CutOut(entry.alpha_cutoff.unwrap_or_default().0),
            AlphaMode::Blend => Alpha::Blend,
        },
        two_sided: entry.double_sided,
        unlit: glows,
        ..Material::default()
    };
    if !material.colour.is_finite() {
        refuse!("its baseColorFactor or emissiveFactor is not finite");
    }
    let Some(info) = info else { return Ok((Paint { material, texture: None }, None)) };

    let texture = document.get("textures", info.index)?;
    let place = || format!("textures[{}]", info.index);
    // The `gltf` crate marks a missing source with the largest index.
    if texture.source.value() == u32::MAX as usize {
        return Err(Fault::new("it has no source; export its image as PNG or JPEG").at(place()));
    }
    document.get("images", texture.source).at(place)?;
    if let Some(index) = texture.sampler {
        let sampler = document.get("samplers", index).at(place)?;
        let wrap = |mode, field| wrap(mode, field).at(|| format!("samplers[{index}]"));
        material.wrap = [wrap(sampler.wrap_s, "wrapS")?, wrap(sampler.wrap_t, "wrapT")?];
        if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
            material.filter = Filter::Nearest;
        }
    }
    Ok((Paint { material, texture: Some(texture.source.value()) }, Some(mapping(info))))
}

/// The one colour and texture that stand for the material, and whether they show without light.
fn look(entry: &json::Material) -> (Vec4, Option<&Info>, bool) {
    let (extensions, metal) = (entry.extensions.as_ref(), &entry.pbr_metallic_roughness);
    let (colour, texture) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(older) => (Vec4::from(older.diffuse_factor.0), older.diffuse_texture.as_ref()),
        None => (Vec4::from(metal.base_color_factor.0), metal.base_color_texture.as_ref()),
    };
    if extensions.is_some_and(|all| all.unlit.is_some()) {
        return (colour, texture, true);
    }
    // A pixel has no term for emission, so it shows only where it would drown the base colour.
    let (glow, glow_texture) = (Vec3::from(entry.emissive_factor.0), entry.emissive_texture.as_ref());
    let (base, is_plain) = (colour.truncate().max_element(), texture.is_none() && glow_texture.is_none());
    if glow.max_element() > 0.0 && (base == 0.0 || is_plain && glow.max_element() >= base) {
        return (glow.extend(colour.w), glow_texture, true);
    }
    (colour, texture, false)
}

fn wrap(mode: Checked<WrappingMode>, field: &str) -> Result<Wrap, Fault> {
    Ok(match known(mode, field)? {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
    })
}

fn mapping(info: &Info) -> Mapping {
    let change = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref());
    Mapping {
        set: change.and_then(|change| change.tex_coord).unwrap_or(info.tex_coord),
        // v points down, so glTF's counter-clockwise is a negative angle here.
        transform: change.map(|c| {
            Affine2::from_scale_angle_translation(c.scale.0.into(), -c.rotation.0, c.offset.0.into())
        }),
    }
}
