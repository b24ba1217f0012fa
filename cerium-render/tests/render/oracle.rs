//! A rasterizer that is too plain to be wrong: one pixel at a time, in `f64`, with no clipping and no snapping.

use crate::stage::{Image, Object, Stage};
use cerium_render::glam::{DMat3, DVec2, DVec3, DVec4};
use cerium_render::{Alpha, Filter, Lens, Wrap};

/// Snapping moves an edge by less than this part of a pixel.
const PIXEL_DOUBT: f64 = 0.008;
/// Eight bits of alpha may fall on either side of a cutoff that is this close.
const ALPHA_DOUBT: f64 = 1.5;

struct Triangle<'a> {
    object: &'a Object,
    /// From a point on the screen to the corners' shares, before they are scaled to add up to one.
    unproject: DMat3,
    distances: DVec3,
    uvs: [DVec2; 3],
    tints: [DVec4; 3],
}

/// Asserts that each pixel lies among the colours that the oracle finds at and just around its centre.
pub fn check(stage: &Stage, pixels: &[u32], what: &str) {
    let triangles = triangles(stage);
    let copies: Vec<_> = stage.images.iter().map(reduced_copies).collect();
    let wrong = pixels.iter().enumerate().filter(|&(i, pixel)| {
        let centre = DVec2::new((i as u32 % stage.size[0]).into(), (i as u32 / stage.size[0]).into()) + 0.5;
        let [blue, green, red, _] = pixel.to_le_bytes().map(f64::from);
        let (found, mut low, mut high) = (DVec3::new(red, green, blue), DVec3::INFINITY, DVec3::NEG_INFINITY);
        // A span's scale is judged at its middle, which is up to sixteen pixels away.
        let middles = &[0.0, -8.0, 8.0, -4.0, 4.0, -2.0, 2.0, -1.0, 1.0, -16.0, 16.0]
            [..if stage.settings.scale { 11 } else { 1 }];
        !middles.iter().flat_map(|&solid| middles.iter().map(move |&blended| [solid, blended])).any(
            |middles| {
                [(0.0, 0.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].into_iter().any(|aside| {
                    let colour = shade(stage, &triangles, &copies, centre, aside.into(), middles);
                    (low, high) = (low.min(colour), high.max(colour));
                    found.cmpge(low - 3.0).all() && found.cmple(high + 3.0).all()
                })
            },
        )
    });
    let wrong: Vec<_> = wrong.map(|(i, _)| (i as u32 % stage.size[0], i as u32 / stage.size[0])).collect();
    // Five samples can all miss a sliver, or a single texel of a distant texture.
    assert!(wrong.len() <= pixels.len() / 1000, "{what}: {} pixels differ, from {:?}", wrong.len(), wrong[0]);
}

/// Opaque and cut-out triangles in the list's order, then the blended ones from far to near.
fn triangles(stage: &Stage) -> Vec<Triangle<'_>> {
    let to_view = stage.camera.place.as_daffine3().inverse();
    let places = |object: &Object| -> Vec<DVec3> {
        object
            .mesh
            .positions
            .iter()
            .map(|p| object.world.as_daffine3().transform_point3(p.as_dvec3()))
            .collect()
    };
    let distance = |object: &Object| {
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| places(object).into_iter().reduce(pick).unwrap();
        -to_view.transform_point3(corner(DVec3::min).midpoint(corner(DVec3::max))).z
    };
    let (mut blended, solid): (Vec<_>, Vec<_>) =
        stage.objects.iter().partition(|o| o.material.alpha == Alpha::Blend);
    blended.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

    let mut triangles = Vec::new();
    for object in solid.into_iter().chain(blended.into_iter().rev()) {
        let (mesh, places, basis) = (&object.mesh, places(object), object.world.as_daffine3().matrix3);
        for corners in mesh.triangles.iter().map(|corners| corners.map(|index| index as usize)) {
            let seen = corners.map(|index| to_view.transform_point3(places[index]));
            let [a, b, c] = seen.map(|point| project(stage, point));
            let on_screen = DMat3::from_cols(a, b, c);
            let front = (on_screen.determinant() < 0.0) == (basis.determinant() > 0.0);
            if on_screen.determinant().is_normal() && (front || object.material.two_sided) {
                let [a, b, c] = corners.map(|index| mesh.positions[index]);
                let tints = corners.map(|index| {
                    let normal = mesh.normals.get(index).copied().unwrap_or((b - a).cross(c - a)).as_dvec3();
                    tint(object, index, basis.inverse().transpose() * if front { normal } else { -normal })
                });
                let uvs = corners.map(|index| mesh.uvs.get(index).copied().unwrap_or_default().as_dvec2());
                let distances = DVec3::from(seen.map(|point| -point.z));
                triangles.push(Triangle { object, unproject: on_screen.inverse(), distances, uvs, tints });
            }
        }
    }
    triangles
}

/// To homogeneous pixels.
fn project(stage: &Stage, seen: DVec3) -> DVec3 {
    let (half_height, w) = match stage.camera.lens {
        Lens::Perspective { fov_y, .. } => ((f64::from(fov_y) / 2.0).tan(), -seen.z),
        Lens::Orthographic { half_height, .. } => (half_height.into(), 1.0),
    };
    let half = DVec2::from(stage.size.map(f64::from)) / 2.0;
    (DVec2::new(seen.x, -seen.y) * half.y / half_height + half * w).extend(w)
}

fn tint(object: &Object, vertex: usize, normal: DVec3) -> DVec4 {
    let colour = object.mesh.colours.get(vertex).map_or(DVec4::ONE, |c| c.as_dvec4())
        * object.material.colour.as_dvec4();
    let encoded =
        colour.truncate().map(|c| if c <= 0.0031308 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 });
    let light = 0.35 + 0.65 * normal.normalize().dot(DVec3::new(1.0, 2.0, 1.0).normalize()).max(0.0);
    (encoded * if object.material.unlit { 1.0 } else { light }).extend(colour.w)
}

impl Triangle<'_> {
    fn shares(&self, point: DVec2) -> DVec3 {
        let shares = self.unproject * point.extend(1.0);
        shares / shares.element_sum().abs()
    }

    fn uv(&self, point: DVec2) -> DVec2 {
        self.uvs.iter().zip(self.shares(point).to_array()).map(|(uv, share)| *uv * share).sum()
    }

    fn scale(&self, point: DVec2, image: &Reduced) -> usize {
        let texels =
            |step: DVec2| ((self.uv(point + step * 1e-4) - self.uv(point)) * 1e4 * image.size()).length();
        texels(DVec2::X).max(texels(DVec2::Y)).log2().round() as usize
    }
}

fn shade(
    stage: &Stage,
    triangles: &[Triangle],
    copies: &[Vec<Reduced>],
    centre: DVec2,
    aside: DVec2,
    middles: [f64; 2],
) -> DVec3 {
    let point = centre + aside * PIXEL_DOUBT;
    let (Lens::Perspective { near, far, .. } | Lens::Orthographic { near, far, .. }) = stage.camera.lens;
    let (mut pixel, mut nearest) = (DVec3::from(stage.settings.background.map(f64::from)), f64::from(far));
    for triangle in
        triangles.iter().filter(|triangle| (triangle.unproject * point.extend(1.0)).min_element() >= 0.0)
    {
        let (shares, material) = (triangle.shares(point), triangle.object.material);
        let distance = shares.dot(triangle.distances);
        if !(f64::from(near)..nearest).contains(&distance) {
            continue;
        }
        let texel = triangle.object.image.map_or(DVec4::splat(255.0), |image| {
            let (copies, middle) = (&copies[image], middles[usize::from(material.alpha == Alpha::Blend)]);
            let scale =
                if stage.settings.scale { triangle.scale(point + DVec2::X * middle, &copies[0]) } else { 0 };
            let filter = stage.settings.filter.unwrap_or(material.filter);
            copies[scale.min(copies.len() - 1)].sample(triangle.uv(point), filter, material.wrap)
        });
        let colour =
            texel * triangle.tints.iter().zip(shares.to_array()).map(|(t, share)| *t * share).sum::<DVec4>();
        match material.alpha {
            Alpha::CutOut(cutoff) if (colour.w + aside.x * ALPHA_DOUBT) / 255.0 < f64::from(cutoff) => {}
            Alpha::Opaque | Alpha::CutOut(_) => (pixel, nearest) = (colour.truncate(), distance),
            Alpha::Blend => pixel = pixel.lerp(colour.truncate(), colour.w / 255.0),
            Alpha::Add => unreachable!("`effects` tests glows"),
        }
    }
    pixel
}

struct Reduced {
    width: i64,
    height: i64,
    texels: Vec<DVec4>,
}

impl Reduced {
    fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    fn texel(&self, x: i64, y: i64, wrap: [Wrap; 2]) -> DVec4 {
        let within = |at: i64, side: i64, wrap| match wrap {
            Wrap::Repeat => at.rem_euclid(side),
            Wrap::Clamp => at.clamp(0, side - 1),
            Wrap::Mirror => at.rem_euclid(2 * side).min((-1 - at).rem_euclid(2 * side)),
        };
        self.texels[(within(y, self.height, wrap[1]) * self.width + within(x, self.width, wrap[0])) as usize]
    }

    fn sample(&self, uv: DVec2, filter: Filter, wrap: [Wrap; 2]) -> DVec4 {
        let at = if filter == Filter::Nearest { (uv * self.size()).floor() } else { uv * self.size() - 0.5 };
        let (x, y, part) = (at.x.floor() as i64, at.y.floor() as i64, at - at.floor());
        let row = |y| self.texel(x, y, wrap).lerp(self.texel(x + 1, y, wrap), part.x);
        row(y).lerp(row(y + 1), part.y)
    }
}

/// Each texel of a copy is the mean of the area under it in the copy before.
fn reduced_copies(image: &Image) -> Vec<Reduced> {
    let texels = image.pixels().map(|texel| DVec4::from(texel.0.map(f64::from))).collect();
    let first = Reduced { width: image.width().into(), height: image.height().into(), texels };
    let halve = |from: &Reduced| {
        let (width, height) = ((from.width / 2).max(1), (from.height / 2).max(1));
        let under = |at: i64, from: i64, to: i64| {
            let (start, end) = ((at * from) as f64 / to as f64, ((at + 1) * from) as f64 / to as f64);
            (start as i64..end.ceil() as i64)
                .map(move |i| (i, (end.min(i as f64 + 1.0) - start.max(i as f64)) / (end - start)))
        };
        let texels = (0..width * height).map(|i| {
            let row = |y| {
                under(i % width, from.width, width)
                    .map(move |(x, share)| from.texel(x, y, [Wrap::Clamp; 2]) * share)
            };
            under(i / width, from.height, height).map(|(y, share)| row(y).sum::<DVec4>() * share).sum()
        });
        (from.width * from.height > 1).then(|| Reduced { width, height, texels: texels.collect() })
    };
    std::iter::successors(Some(first), halve).collect()
}
