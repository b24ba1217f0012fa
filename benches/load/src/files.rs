//! Large files, written as the usual programs write them.

use std::f32::consts::TAU;
use std::io::{Result, Write};
use std::path::Path;

use base64::prelude::*;
use cerium_render::Mesh;
use cerium_scene::glam::{Quat, vec2, vec3};
use cerium_scene::{Model, write_whole};
use serde_json::{Value, json};

/// A file's name, and what writes it.
pub type Case = (&'static str, fn(&Path) -> Result<()>);

pub const CASES: &[Case] = &[
    ("scan.obj", |path| write_whole(path, |file| scan(file, &ring(1100, 0)))),
    ("objects.obj", |path| write_whole(path, |file| objects(file, &rings(200, 56)))),
    ("object.obj", |path| write_whole(path, |file| objects(file, &rings(1, 800)))),
    ("mesh.glb", |path| glb(path, &rings(1, 1400), 1)),
    ("meshes.glb", |path| glb(path, &rings(2000, 32), 1)),
    ("nodes.gltf", |path| gltf(path, &rings(5000, 8), 20, false)),
    ("embedded.gltf", |path| gltf(path, &rings(100, 128), 1, true)),
    ("surfaces.xml", |path| write_whole(path, |file| xml(file, &rings(216, 32), None))),
    ("surface.xml", |path| write_whole(path, |file| xml(file, &rings(1, 474), None))),
    ("small.xml", |path| write_whole(path, |file| xml(file, &rings(48_000, 2), Some(Layout::Shared)))),
    ("quads.xml", |path| write_whole(path, |file| xml(file, &rings(150_000, 1), Some(Layout::Shared)))),
    ("inline.xml", |path| write_whole(path, |file| xml(file, &rings(14_000, 2), Some(Layout::Inline)))),
    ("indexed.xml", |path| {
        let glb_file = path.with_extension("glb");
        glb(&glb_file, &rings(20, 200), 1)?;
        Model::load(&glb_file).and_then(|model| model.save(path)).map_err(std::io::Error::other)?;
        std::fs::remove_file(glb_file)
    }),
];

/// A ribbed ring of `side` by `side` quads, each two triangles in a row.
fn ring(side: u32, number: u32) -> Mesh {
    let mut mesh = Mesh::default();
    let place = vec3((number % 50) as f32, 0.0, (number / 50) as f32) * 3.0;
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
        let uv = vec2(column as f32, row as f32) / side as f32;
        let turn = Quat::from_rotation_y(uv.x * TAU);
        let normal = turn * Quat::from_rotation_z(uv.y * TAU) * vec3(1.0, 0.0, 0.0);
        let girth = 0.3 + 0.03 * (uv.x * TAU * 9.0 + number as f32).sin();
        mesh.positions.push(place + turn * vec3(1.0, 0.0, 0.0) + normal * girth);
        mesh.normals.push(normal);
        mesh.uvs.push(uv);
        if row < side && column < side {
            let (below, above) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
            mesh.triangles.extend([[below, below + 1, above + 1], [below, above + 1, above]]);
        }
    }
    mesh
}

fn rings(count: u32, side: u32) -> Vec<Mesh> {
    (0..count).map(|number| ring(side, number)).collect()
}

/// As from a scanner: positions and triangles only.
fn scan(file: &mut dyn Write, mesh: &Mesh) -> Result<()> {
    mesh.positions.iter().try_for_each(|p| writeln!(file, "v {:.6} {:.6} {:.6}", p.x, p.y, p.z))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// As from a modeller: named objects of quads, whose three lists are each in an order of their own.
fn objects(file: &mut dyn Write, meshes: &[Mesh]) -> Result<()> {
    let mut first = 1;
    for (number, mesh) in meshes.iter().enumerate() {
        let count = mesh.positions.len() as u32;
        writeln!(file, "o Ring.{number:03}")?;
        mesh.positions.iter().try_for_each(|p| writeln!(file, "v {:.6} {:.6} {:.6}", p.x, p.y, p.z))?;
        mesh.uvs.iter().rev().try_for_each(|uv| writeln!(file, "vt {:.6} {:.6}", uv.x, uv.y))?;
        let mut normals = mesh.normals.iter().cycle().skip(7).take(count as usize);
        normals.try_for_each(|n| writeln!(file, "vn {:.4} {:.4} {:.4}", n.x, n.y, n.z))?;
        writeln!(file, "s 1")?;
        for &[[a, b, c], [.., d]] in mesh.triangles.as_chunks().0 {
            let corner =
                |v| format!("{}/{}/{}", first + v, first + count - 1 - v, first + (v + count - 7) % count);
            writeln!(file, "f {}", [a, b, c, d].map(corner).join(" "))?;
        }
        first += count;
    }
    Ok(())
}

/// A glTF document that places each mesh `copies` times, and its buffer.
fn document(meshes: &[Mesh], copies: usize) -> (Value, Vec<u8>) {
    let (mut buffer, mut views, mut accessors, mut entries) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, mesh) in meshes.iter().enumerate() {
        let mut add = |bytes: &[u8], count: usize, component: u32, kind: &str| {
            views.push(json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len() }));
            buffer.extend_from_slice(bytes);
            let view = views.len() - 1;
            accessors.push(
                json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
            );
            view
        };
        let (count, corners) = (mesh.positions.len(), mesh.triangles.as_flattened());
        let position = add(bytemuck::cast_slice(&mesh.positions), count, 5126, "VEC3");
        let normal = add(bytemuck::cast_slice(&mesh.normals), count, 5126, "VEC3");
        let uv = add(bytemuck::cast_slice(&mesh.uvs), count, 5126, "VEC2");
        let short: Option<Vec<u16>> = corners.iter().map(|&corner| corner.try_into().ok()).collect();
        let indices = match short {
            Some(short) => add(bytemuck::cast_slice(&short), corners.len(), 5123, "SCALAR"),
            None => add(bytemuck::cast_slice(corners), corners.len(), 5125, "SCALAR"),
        };
        let bounds = cerium_render::Bounds::around(mesh.positions.iter().copied());
        accessors[position]["min"] = json!(bounds.min.to_array());
        accessors[position]["max"] = json!(bounds.max.to_array());
        let attributes = json!({ "POSITION": position, "NORMAL": normal, "TEXCOORD_0": uv });
        let primitive = json!({ "attributes": attributes, "indices": indices });
        entries.push(json!({ "name": format!("Ring.{number:03}"), "primitives": [primitive] }));
    }
    let node = |number: usize| {
        let (mesh, floor) = (number % meshes.len(), number / meshes.len());
        json!({ "name": format!("Node.{number:03}"), "mesh": mesh, "translation": [0.0, floor as f32 * 1.5, 0.0] })
    };
    let nodes = 0..meshes.len() * copies;
    let document = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": Vec::from_iter(nodes.clone()) }],
        "nodes": Vec::from_iter(nodes.map(node)), "meshes": entries,
        "accessors": accessors, "bufferViews": views, "buffers": [{ "byteLength": buffer.len() }],
    });
    (document, buffer)
}

fn glb(path: &Path, meshes: &[Mesh], copies: usize) -> Result<()> {
    let (document, buffer) = document(meshes, copies);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", size(2), size(28 + text.len() + buffer.len()), size(text.len()), *b"JSON"];
    let parts = [header.as_flattened(), &text, &size(buffer.len()), b"BIN\0", &buffer];
    write_whole(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
}

fn gltf(path: &Path, meshes: &[Mesh], copies: usize, embedded: bool) -> Result<()> {
    let (mut document, buffer) = document(meshes, copies);
    document["buffers"][0]["uri"] = if embedded {
        json!(format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer)))
    } else {
        let beside = path.with_extension("bin");
        std::fs::write(&beside, buffer)?;
        json!(beside.file_name().map(|name| name.to_string_lossy()))
    };
    write_whole(path, |file| writeln!(file, "{document:#}"))
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Inline,
    Shared,
}

/// The first version of Cerium XML, which spells out each corner of each triangle.
fn xml(file: &mut dyn Write, meshes: &[Mesh], layout: Option<Layout>) -> Result<()> {
    // A TGA file of 35x35 grey texels, at three bytes each.
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 35, 0, 35, 0, 24, 0][..], &[128; 35 * 35 * 3]].concat();
    let lines: Vec<_> = tga.chunks(57).map(|line| BASE64_STANDARD.encode(line)).collect();
    let image = format!("<image name=\"grey.tga\">\n{}\n</image>", lines.join("\n"));
    writeln!(file, "<?xml version=\"1.0\"?>\n<OBJECT-3D>")?;
    for (number, mesh) in meshes.iter().enumerate() {
        let corners = mesh.triangles.as_flattened();
        let size = corners.len();
        writeln!(
            file,
            "<surface name=\"Ring.{number:03}\" size=\"{size}\" prim=\"Triangle\" parent=\"NULL\">"
        )?;
        let lists: [(_, &[f32], _); 3] = [
            ("coordinate", bytemuck::cast_slice(&mesh.positions), 3),
            ("normal", bytemuck::cast_slice(&mesh.normals), 3),
            ("texture", bytemuck::cast_slice(&mesh.uvs), 2),
        ];
        for (name, numbers, width) in lists {
            writeln!(file, "<{name}>")?;
            for &corner in corners {
                numbers[corner as usize * width..][..width]
                    .iter()
                    .try_for_each(|x| write!(file, " {x:.6}"))?;
                writeln!(file)?;
            }
            writeln!(file, "</{name}>")?;
        }
        match layout {
            Some(Layout::Inline) => writeln!(file, "{image}")?,
            Some(Layout::Shared) => writeln!(file, "<imageflag name=\"grey.tga\"/>")?,
            None => {}
        }
        writeln!(file, "</surface>")?;
    }
    if layout == Some(Layout::Shared) {
        writeln!(file, "{image}")?;
    }
    writeln!(file, "</OBJECT-3D>")
}
