"""A material as a part needs it."""

from dataclasses import dataclass

import bpy
from bpy.types import Material, ShaderNode
from mathutils import Euler, Matrix

from .images import Images
from .notes import Notes
from .shader import Reader, Shading, source
from .text import row, tag
from .transform import SAME

WRAPS = {"REPEAT": None, "EXTEND": "clamp", "CLIP": "clamp", "MIRROR": "mirror"}


@dataclass(frozen=True)
class Paint:
    # The `material` and `imageflag` elements.
    elements: str
    # The UV map and the colour attribute that it reads. An empty name means the mesh's own choice.
    uv_map: str | None = None
    vertex_colours: str | None = None
    # What happens to a UV on its way to the image.
    mapping: Matrix = SAME


# Blender shows both sides of a mesh without a material.
UNPAINTED = Paint(tag("material", two_sided="true"), vertex_colours="")


class Paints:
    def __init__(self, images: Images, notes: Notes) -> None:
        self._images, self._notes = images, notes
        self._known: dict[Material | None, Paint] = {None: UNPAINTED}

    def of(self, material: Material | None) -> Paint:
        material = material and material.original
        if material not in self._known:
            self._known[material] = self._read(material)
        return self._known[material]

    def _read(self, material: Material) -> Paint:
        if any(owner and owner.animation_data for owner in (material, material.node_tree)):
            self._notes.add(material.name, "a material's animation is left out")
        shading = Reader(material, self._notes).shading
        node = shading.image
        image = self._images.name(node.image) if node and node.image else None
        alpha, cutoff = _alpha(material, shading)
        wrap = WRAPS[node.extension] if node else None
        elements = tag(
            "material",
            colour=row(shading.colour),
            alpha=alpha,
            cutoff=cutoff,
            filter="nearest" if node and node.interpolation == "Closest" else None,
            wrap_u=wrap,
            wrap_v=wrap,
            two_sided=None if material.use_backface_culling else "true",
            unlit="true" if shading.unlit else None,
        )
        if image is None:
            return Paint(elements, vertex_colours=shading.vertex_colours)
        uv_map, mapping = self._placing(material, node)
        return Paint(elements + tag("imageflag", name=image), uv_map, shading.vertex_colours, mapping)

    def _placing(self, material: Material, image: ShaderNode) -> tuple[str, Matrix]:
        mapping = SAME
        node, output = source(image.inputs["Vector"])
        while node and node.type == "MAPPING":
            shift = node.inputs[1].default_value if node.vector_type in ("POINT", "TEXTURE") else None
            step = Matrix.LocRotScale(
                shift, Euler(node.inputs[2].default_value), node.inputs[3].default_value
            )
            mapping = mapping @ (step.inverted_safe() if node.vector_type == "TEXTURE" else step)
            node, output = source(node.inputs["Vector"])
        if image.projection != "FLAT" or (node and output.name != "UV"):
            self._notes.add(material.name, "its image is placed by the UV map, not by other coordinates")
        return (node.uv_map if node and node.type == "UVMAP" else ""), mapping


def _alpha(material: Material, shading: Shading) -> tuple[str | None, float | None]:
    if not shading.has_alpha:
        return None, None
    # Until 4.2 a setting said what alpha means; since then only the nodes do.
    if bpy.app.version < (4, 2):
        if material.blend_method == "OPAQUE":
            return None, None
        if material.blend_method == "CLIP":
            return "cutout", material.alpha_threshold
    return ("blend", None) if shading.cutoff is None else ("cutout", shading.cutoff)
