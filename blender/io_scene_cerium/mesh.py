"""An evaluated mesh as parts, one for each material."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

import bpy
from bpy.types import Mesh

from .columns import (
    Column,
    Columns,
    combine,
    fetch,
    fetch_columns,
    first_equal_rows,
    pick,
    pick_rows,
    renumber,
    spell,
    turned,
)
from .notes import Notes
from .paint import UNPAINTED, Paint
from .skin import Influences
from .text import around
from .transform import SAME

# Decimals for a place, and for a direction, a colour or a weight.
FINE, ROUGH = 6, 4


class Part(NamedTuple):
    size: int
    # In pieces.
    elements: tuple[str, ...]


@dataclass
class Shape:
    """Where a mesh's vertices are, and the normal at each corner of each face."""

    positions: Columns
    normals: Columns

    @classmethod
    def of(cls, mesh: Mesh) -> "Shape":
        if bpy.app.version < (4, 1):
            mesh.calc_normals_split()
            return cls(fetch_columns(mesh.vertices, "co", 3), fetch_columns(mesh.loops, "normal", 3))
        positions = fetch_columns(mesh.attributes["position"].data, "vector", 3)
        return cls(positions, fetch_columns(mesh.corner_normals, "vector", 3))


# A morph target is the change from its second shape to its first.
Morph = tuple[Shape, Shape]


def parts(
    mesh: Mesh,
    paints: Sequence[Paint],
    notes: Notes,
    influences: Influences | None = None,
    morphs: Sequence[Morph] = (),
) -> tuple[Part, ...]:
    if not mesh.polygons:
        return ()
    shape = Shape.of(mesh)
    vertex_of = fetch(mesh.loops, "vertex_index", "i")
    groups = _corners_by_paint(mesh, paints or [UNPAINTED])
    uvs = {name: _uvs(mesh, name, notes) for name in {p.uv_map for p, _ in groups} if name is not None}
    names = {paint.vertex_colours for paint, _ in groups}
    colours = {name: _colours(mesh, name, vertex_of) for name in names if name is not None}

    # Corners that agree in everything become one vertex.
    normals = [shape.normals, *(target.normals for target, _ in morphs)]
    twin_of = first_equal_rows(vertex_of, list(chain(*normals, *uvs.values(), *colours.values())))

    made = []
    for paint, corners in groups:
        kept, indices = renumber(pick(twin_of, corners))
        vertices = pick(vertex_of, kept)
        elements = [
            *_list("coordinate", turned(pick_rows(shape.positions, vertices)), FINE),
            *_list("normal", turned(pick_rows(shape.normals, kept)), ROUGH),
        ]
        if paint.uv_map is not None:
            elements += _list("texture", _placed(pick_rows(uvs[paint.uv_map], kept), paint), FINE)
        if paint.vertex_colours is not None and colours[paint.vertex_colours]:
            elements += _list("colour", pick_rows(colours[paint.vertex_colours], kept), ROUGH)
        elements += _list("triangle", [indices[corner::3] for corner in range(3)], 0)
        if influences:
            elements += _list("joint", pick_rows(influences.joints, vertices), 0)
            elements += _list("weight", pick_rows(influences.weights, vertices), ROUGH)
        for target, base in morphs:
            moves = _change("coordinate", target.positions, base.positions, vertices, FINE)
            elements += around("morph", moves + _change("normal", target.normals, base.normals, kept, ROUGH))
        made.append(Part(len(kept), (*elements, paint.elements)))
    return tuple(made)


def _corners_by_paint(mesh: Mesh, paints: Sequence[Paint]) -> list[tuple[Paint, Sequence[int]]]:
    """The corners of the triangles that Blender cuts the faces into."""
    mesh.calc_loop_triangles()
    corners = fetch(mesh.loop_triangles, "loops", "I", 3)
    if len(paints) == 1:
        return [(paints[0], corners)]
    slot_of = fetch(mesh.loop_triangles, "material_index", "i")
    by_slot: dict[int, array[int]] = {}
    start = 0
    for slot, run in groupby(slot_of):
        end = start + 3 * len(list(run))
        by_slot.setdefault(min(slot, len(paints) - 1), array("I")).extend(corners[start:end])
        start = end
    return [(paints[slot], by_slot[slot]) for slot in sorted(by_slot)]


def _uvs(mesh: Mesh, name: str, notes: Notes) -> Columns:
    layer = mesh.uv_layers.get(name) or next((layer for layer in mesh.uv_layers if layer.active_render), None)
    layer = layer or mesh.uv_layers.active
    if layer is None:
        notes.add(mesh.name, "the mesh has an image but no UV map, so it shows one texel")
        return [array("f", [0]) * len(mesh.loops)] * 2
    return (
        fetch_columns(layer.uv, "vector", 2) if hasattr(layer, "uv") else fetch_columns(layer.data, "uv", 2)
    )


def _colours(mesh: Mesh, name: str, vertex_of: Sequence[int]) -> Columns:
    """The colour at each corner, or nothing."""
    layers = mesh.color_attributes
    if not layers:
        return []
    layer = layers.get(name) if name else layers[max(layers.render_color_index, 0)]
    if layer is None:
        return []
    channels = fetch_columns(layer.data, "color", 4)
    return pick_rows(channels, vertex_of) if layer.domain == "POINT" else channels


def _placed(uvs: Columns, paint: Paint) -> Columns:
    """Blender's v points up, and ours down."""
    u, v = uvs
    if paint.mapping != SAME:
        u, v = [combine(shift, (across, u), (up, v)) for across, up, _, shift in paint.mapping.row[:2]]
    return [u, combine(1, (-1, v))]


def _change(name: str, to: Columns, start: Columns, places: Column, decimals: int) -> list[str]:
    if to == start:
        return []
    pairs = zip(pick_rows(to, places), pick_rows(start, places), strict=True)
    return _list(name, turned([combine(0, (1, after), (-1, before)) for after, before in pairs]), decimals)


def _list(name: str, columns: Columns, decimals: int) -> list[str]:
    return around(name, spell(columns, decimals))
