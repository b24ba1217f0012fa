use cerium_core::TaskManager;
use cerium_render::{Alpha, Camera, Filter, Influence, Lens, Light, LightKind, Material, Mesh, MorphTarget};
use cerium_render::{Picture, Settings, Tapestry, Wrap};
use cerium_scene::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use cerium_scene::{Channel, Clip, Interpolation, Joint, Key, ModelNode, ModelScene, Paint, Primitive};
use cerium_scene::{Property, Saved, Scene, Skin, Texture, Transform};

use super::*;

const NAMES: [&str; 9] =
    ["", "NULL", "a", "a", "a#3", "a.tga", " <b> & \"c\" 'd' ", "地\t球\r\n", "]]>&amp;"];
const JOINTS: u32 = 3;

struct Maker(fastrand::Rng);

impl Maker {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn many<T>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| make(self)).collect()
    }

    /// Up to `most` of something.
    fn some<T>(&mut self, most: usize, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.0.usize(..=most);
        self.many(count, make)
    }

    /// `count` of something, or none.
    fn maybe<T>(&mut self, count: usize, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.pick(&[0, count]);
        self.many(count, make)
    }

    fn vec4(&mut self) -> Vec4 {
        Vec4::from_array(std::array::from_fn(|_| self.0.f32()))
    }

    fn vec3(&mut self) -> Vec3 {
        self.vec4().truncate() * 2.0 - 1.0
    }

    fn texture(&mut self) -> Texture {
        let (format, width) = (self.pick(&[ImageFormat::Png, ImageFormat::Tga]), self.0.u32(1..3));
        let file = BASE64_STANDARD.decode(image(width, 100 * width as u8, format)).unwrap();
        Texture { name: self.pick(&NAMES).into(), ..Texture::from_bytes("x.tga", &file).unwrap() }
    }

    fn paint(&mut self) -> Paint {
        let cutoff = self.0.f32();
        let material = Material {
            colour: self.vec4(),
            filter: self.pick(&[Filter::Nearest, Filter::Bilinear]),
            wrap: [(); 2].map(|()| self.pick(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror])),
            alpha: self.pick(&[Alpha::Opaque, Alpha::Blend, Alpha::Add, Alpha::CutOut(cutoff)]),
            two_sided: self.0.bool(),
            unlit: self.0.bool(),
            billboard: self.0.bool(),
            reflect: self.pick(&[0.0, 0.25]),
            ..Material::default()
        };
        let texture = self.pick(&[None, Some(0), Some(1), Some(2)]);
        Paint { material: self.pick(&[material, Material::default()]), texture }
    }

    fn mesh(&mut self) -> Mesh {
        let (size, each) = (self.pick(&[0, 3, 3, 5, 6]), self.0.usize(1..6));
        let vertex = |maker: &mut Self| maker.0.u32(..size as u32);
        let indexed = self.some(size, |maker| [(); 3].map(|()| vertex(maker)));
        let loose = (0..size as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
        let target = |m: &mut Self| MorphTarget {
            positions: m.maybe(size, Self::vec3),
            normals: m.maybe(size, Self::vec3),
        };
        Mesh {
            positions: self.many(size, Self::vec3),
            normals: self.maybe(size, Self::vec3),
            uvs: self.maybe(size, |maker| maker.vec3().truncate()),
            colours: self.maybe(size, Self::vec4),
            triangles: self.pick(&[indexed, loose.collect()]),
            lines: self.maybe(size, |maker| [vertex(maker), vertex(maker)]),
            points: self.maybe(size, vertex),
            influences: self
                .maybe(size * each, |m| Influence { joint: m.0.u32(..JOINTS), weight: m.0.f32() }),
            morph_targets: self.some(2, target),
        }
    }

    fn node(&mut self, index: usize) -> ModelNode {
        let rotation = Quat::from_vec4(self.vec4().normalize());
        let moved =
            Transform { position: self.vec3(), rotation, scale: self.vec3() * 2.0, shear: self.vec3() };
        let (first, near, far) = (self.0.usize(..4), self.0.f32() + 0.1, self.pick(&[9.0, f32::INFINITY]));
        let kind = self.pick(&[
            LightKind::Point,
            LightKind::Directional,
            LightKind::Spot { inner: 0.3, outer: 0.7 },
        ]);
        let light = Light { kind, colour: self.vec4().truncate(), intensity: near, range: far };
        let lenses = [
            Lens::Perspective { fov_y: near, near, far },
            Lens::Orthographic { half_height: 2.0, near, far: 7.0 },
        ];
        ModelNode {
            name: self.pick(&NAMES).into(),
            parent: self.0.usize(..=index).checked_sub(1),
            transform: self.pick(&[moved, Transform::IDENTITY]),
            primitives: first..first + self.0.usize(..3),
            lens: self.pick(&[None, Some(lenses[0]), Some(lenses[1])]),
            light: self.pick(&[None, None, None, Some(light)]),
            skin: self.pick(&[None, Some(0), Some(1)]),
            weights: self.some(3, |maker| maker.0.f32()),
        }
    }

    fn channel(&mut self, nodes: usize) -> Channel {
        let (property, width) = self.pick(&[
            (Property::Position, 3),
            (Property::Rotation, 4),
            (Property::Scale, 3),
            (Property::Weight(1), 1),
        ]);
        let interpolation = self.pick(&[Interpolation::Step, Interpolation::Linear, Interpolation::Cubic]);
        let mask = Vec4::from_array(std::array::from_fn(|axis| f32::from(axis < width)));
        let bend = mask * f32::from(interpolation == Interpolation::Cubic);
        let (count, mut time) = (self.0.usize(1..12), 0.0);
        let keys = self.many(count, |maker| {
            time += maker.0.f32();
            Key { time, value: maker.vec4() * mask, slopes: [maker.vec4() * bend, maker.vec4() * bend] }
        });
        Channel::new(self.0.usize(..nodes), property, interpolation, keys).unwrap()
    }

    fn model(&mut self) -> Model {
        let nodes = self.0.usize(1..9);
        let joint = |maker: &mut Self| Joint {
            node: maker.0.usize(..nodes),
            inverse_bind: Affine3A::from_cols_array_2d(&[(); 4].map(|()| maker.vec3().into())),
        };
        let scenes = self.some(2, |m| ModelScene {
            name: m.pick(&NAMES).into(),
            roots: m.many(2, |m| m.0.usize(..nodes)),
        });
        Model {
            nodes: (0..nodes).map(|index| self.node(index)).collect(),
            primitives: self.many(5, |maker| Primitive { mesh: maker.mesh(), paint: maker.0.usize(..3) }),
            paints: self.many(3, Self::paint),
            textures: self.many(3, Self::texture),
            skins: self.many(2, |maker| Skin { joints: maker.many(JOINTS as usize, joint) }),
            scene: self.0.usize(..scenes.len().max(1)),
            scenes,
            clips: self.some(2, |m| Clip {
                name: m.pick(&NAMES).into(),
                duration: m.0.f32() * 4.0,
                channels: m.some(4, |m| m.channel(nodes)),
            }),
            omissions: Vec::new(),
        }
    }
}

fn save(model: &Model) -> (Saved, String) {
    let folder = tempfile::tempdir().unwrap();
    let saved = model.save(folder.path().join("saved.xml")).unwrap_or_else(|error| panic!("{error}"));
    (saved, std::fs::read_to_string(folder.path().join("saved.xml")).unwrap())
}

/// What a node shows, without the places in the model's lists, which saving may change.
fn shown<'a>(model: &'a Model, node: &ModelNode) -> Vec<(Mesh, Material, Option<&'a Vec<u8>>)> {
    let parts = model.primitives[node.primitives.clone()].iter().map(|Primitive { mesh, paint }| {
        let (Paint { material, texture }, mut mesh) = (model.paints[*paint], mesh.clone());
        if texture.is_some() {
            mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
        }
        (mesh, material, texture.map(|texture| &model.textures[texture].file))
    });
    parts.collect()
}

fn pixels(scene: &mut Scene, picture: &Picture, model: &Model) -> Vec<u32> {
    scene.clear().unwrap();
    scene.add(model).unwrap();
    scene.update(0.7);
    let camera =
        Camera::looking(Vec3::Z * 4.0, Vec3::ZERO, Lens::Perspective { fov_y: 1.0, near: 0.1, far: 20.0 });
    scene.draw(&camera, &Settings::default(), picture).unwrap();
    picture.pixels(scene.tasks()).unwrap().to_vec()
}

#[test]
fn any_model_comes_back_with_the_same_content_and_picture() {
    let mut scene = Scene::new(TaskManager::default());
    let picture = Picture::new(scene.tasks(), 48, 48).unwrap();
    let mut drawn = 0;
    for seed in 0..200 {
        let model = Maker(fastrand::Rng::with_seed(seed)).model();
        let again = load(save(&model).1);
        assert_eq!(model.nodes.len(), again.nodes.len());
        for (node, other) in model.nodes.iter().zip(&again.nodes) {
            assert_eq!(
                *node,
                ModelNode { primitives: node.primitives.clone(), ..other.clone() },
                "seed {seed}"
            );
            assert_eq!(shown(&model, node), shown(&again, other), "seed {seed}");
        }
        assert_eq!((&model.skins, &model.clips), (&again.skins, &again.clips), "seed {seed}");
        assert_eq!((&model.scenes, model.scene), (&again.scenes, again.scene), "seed {seed}");
        let before = pixels(&mut scene, &picture, &model);
        assert!(before == pixels(&mut scene, &picture, &again), "seed {seed}");
        drawn += usize::from(before.iter().any(|&pixel| pixel != before[0]));
    }
    assert!(drawn > 100, "only {drawn} pictures show anything");
}

/// Nodes of one triangle each, whose textures have these names and widths.
fn gallery(images: &[(&str, u32)]) -> Model {
    let mut model = Model::default();
    for (index, &(name, width)) in images.iter().enumerate() {
        let mesh = Mesh { positions: Vec3::AXES.into(), triangles: vec![[0, 1, 2]], ..Mesh::default() };
        model.textures.push(Texture::from_bytes(name, &BASE64_STANDARD.decode(png(width)).unwrap()).unwrap());
        model.paints.push(Paint { texture: Some(index), ..Paint::default() });
        model.primitives.push(Primitive { mesh, paint: index });
        model.nodes.push(ModelNode { primitives: index..index + 1, ..ModelNode::default() });
    }
    model
}

#[test]
fn each_image_stands_once_at_the_end() {
    let (saved, text) = save(&gallery(&[("a.png", 3), ("b.png", 3), ("a.png", 5), ("c.png", 3)]));
    assert_eq!((saved.images, saved.image_uses, saved.bytes_saved), (2, 4, 2 * png(3).len() as u64));
    assert_eq!(saved.bytes, text.len() as u64);
    let (surfaces, images) = text.split_at(text.find("<image ").unwrap());
    assert_eq!((surfaces.matches("<imageflag ").count(), images.matches("<image ").count()), (4, 2));
    assert!(!images.contains("<surface"));
    assert_eq!(widths(&load(&text)), [3, 3, 5, 3].map(Some));
}

#[test]
fn a_texture_made_in_code_becomes_a_png() {
    let mut model = gallery(&[("made.tga", 3)]);
    let texels: Vec<u8> = (0..9 * 5 * 4).collect();
    (model.textures[0].file, model.textures[0].tapestry) =
        (Vec::new(), Tapestry::new(9, 5, &texels).unwrap());
    assert_eq!(load(save(&model).1).textures[0].tapestry.to_rgba(), texels);
}

#[test]
fn a_character_that_xml_forbids_is_replaced() {
    let mut model = gallery(&[("\u{1}", 3), ("\u{2}", 5)]);
    (model.nodes[0].name, model.nodes[1].name, model.nodes[1].parent) =
        ("a\0".into(), "a\u{1b}".into(), Some(0));
    let again = load(save(&model).1);
    assert_eq!(family(&again), [("a\u{fffd}", ""), ("a\u{fffd}", "a\u{fffd}")]);
    assert_eq!(widths(&again), [Some(3), Some(5)]);
}

#[test]
fn a_model_that_would_not_load_again_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("kept.xml");
    std::fs::write(&file, "old").unwrap();
    let mut model = gallery(&[("a.png", 3)]);
    model.nodes[0].name = "Hull".into();
    model.primitives[0].mesh.positions[1].y = f32::NAN;
    let message = model.save(&file).unwrap_err().to_string();
    assert!(["kept.xml", "Hull", "NaN"].iter().all(|word| message.contains(word)), "{message}");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
