//! What a span task keeps in its local store. Its size is the same for any scene, and leaves little free.

use super::batch::Batch;
use super::region::Region;
use super::span_list::SpanList;
use super::tile_cache::TileCache;
use super::tiles::Tiles;
use super::{Brush, air, gradients, large, stroke, window};
use crate::lanes::*;
use crate::polygon_pack::{PolygonPack, TriangleList};
use crate::shot::Shot;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Reach, Resident, Result, Spe};

/// What shading works on.
pub struct Shading<'a> {
    pub region: &'a mut Region,
    pub batch: &'a mut Batch,
    pub tile_cache: &'a mut TileCache,
    pub strokes: &'a mut stroke::Strokes,
    pub shipment: &'a mut window::Shipment,
    pub window: &'a mut window::Window,
    pub tiles: Tiles<'a>,
    pub shadow_map: Reach<'a, u32>,
    pub shot: &'a Shot,
    /// The region's top left pixel.
    pub origin: [i32; 2],
    pub scale_on: bool,
    /// Whether the region still waits for its [`air`].
    pub airless: bool,
}

/// Lends the start of something idle as room for something else. The store has none to spare.
#[inline(always)]
pub fn borrow_room<T: Pod>(idle: &mut impl Pod) -> &mut T {
    bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(idle)[..size_of::<T>()])
}

impl<'a> Shading<'a> {
    pub fn new(
        tiles @ Tiles { spe, texels, insight }: Tiles<'a>,
        shadow_map: Reach<'a, u32>,
        shot: &'a Shot,
        origin: [i32; 2],
    ) -> Result<Self> {
        let Resident { block: tile_cache, fresh } = spe.resident::<TileCache, _>(texels)?;
        if fresh || insight.is_some() || tile_cache.marked != 0 {
            tile_cache.clear();
        }
        tile_cache.marked = insight.is_some().into();
        let (region, batch) = (spe.alloc_one_stale()?, spe.alloc_one_stale::<Batch>()?);
        let (strokes, shipment, window) =
            (spe.alloc_one_stale()?, spe.alloc_one_stale()?, spe.alloc_one_stale()?);
        batch.clear();
        let (scale_on, airless) = (shot.settings.scale, shot.has_air());
        Ok(Self {
            region,
            batch,
            tile_cache,
            strokes,
            shipment,
            window,
            tiles,
            shadow_map,
            shot,
            origin,
            scale_on,
            airless,
        })
    }

    /// Call it once all that is solid is shaded.
    #[inline(always)]
    pub fn add_air<S: Simd>(&mut self, s: S, queue: &mut large::Queue) -> Result {
        if std::mem::take(&mut self.airless) { air::add(s, self, queue) } else { Ok(()) }
    }
}

/// What visibility works on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visibility {
    pub pack: PolygonPack,
    pub triangles: [TriangleList; 2],
    pub tools: Tools,
}

/// The part of that which may change while a pack is being read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tools {
    pub gradients: gradients::Gradients,
    pub unhidden: TriangleList,
    pub list: SpanList,
    pub queue: large::Queue,
    pub brush: Brush,
}

impl Visibility {
    pub fn new<'a>(spe: &'a Spe) -> Result<&'a mut Self> {
        let visibility = spe.alloc_one_stale::<Self>()?;
        visibility.tools.queue.clear();
        (visibility.tools.list.count, visibility.tools.brush.material) = (0, u32::MAX);
        Ok(visibility)
    }
}
