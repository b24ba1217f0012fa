"""Reads a material's nodes as far as Cerium can follow: a colour, times an image, times vertex colours."""

from dataclasses import dataclass, field

import bpy
from bpy.types import Material, NodeSocket, ShaderNode
from mathutils import Vector

from .notes import Notes


@dataclass
class Shading:
    # Linear, with alpha.
    colour: Vector = field(default_factory=lambda: Vector((1, 1, 1, 1)))
    image: ShaderNode | None = None
    # The colour attribute that it shows. An empty name means the mesh's own choice.
    vertex_colours: str | None = None
    unlit: bool = False
    # Whether anything feeds its alpha, and the threshold if that is rounded.
    has_alpha: bool = False
    cutoff: float | None = None


def source(socket: NodeSocket) -> tuple[ShaderNode | None, NodeSocket]:
    """The node that feeds a socket and its output, past reroutes and muted nodes; else the last socket."""
    while socket.is_linked:
        link = socket.links[0]
        if link.is_muted or not link.is_valid:
            break
        node = link.from_node
        if node.type == "REROUTE":
            socket = node.inputs[0]
        elif node.mute:
            through = [inner for inner in node.internal_links if inner.to_socket == link.from_socket]
            if not through:
                break
            socket = through[0].from_socket
        else:
            return node, link.from_socket
    return None, socket


def inputs(node: ShaderNode) -> list[NodeSocket]:
    """A Mix node has sockets for every kind of data, and enables those of one."""
    return [socket for socket in node.inputs if socket.enabled]


class Reader:
    def __init__(self, material: Material, notes: Notes) -> None:
        self.shading = Shading()
        self._material, self._notes = material, notes
        tree = material.node_tree
        # Blender 5 always uses nodes, and warns those who ask.
        uses_nodes = tree and (bpy.app.version >= (5, 0) or material.use_nodes)
        output = tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES") if uses_nodes else None
        if output and source(output.inputs["Surface"])[0]:
            self._surface(output.inputs["Surface"])
        else:
            self.shading.colour = Vector(material.diffuse_color)
            self.shading.has_alpha = self.shading.colour.w < 1

    def _note(self, note: str) -> None:
        self._notes.add(self._material.name, note)

    def _surface(self, socket: NodeSocket) -> None:
        node, output = source(socket)
        if node is None:
            return
        if output.type != "SHADER":
            self.shading.unlit = True
            self._colour(socket)
        elif node.type == "BSDF_PRINCIPLED":
            self._principled(node)
        elif node.type in ("MIX_SHADER", "ADD_SHADER"):
            self._mix(node)
        elif node.type != "GROUP" and "Color" in node.inputs:
            self.shading.unlit = node.type in ("EMISSION", "BACKGROUND")
            if not self.shading.unlit and node.type != "BSDF_DIFFUSE":
                self._note(f"only the colour of a {node.bl_label} node is carried")
            self._colour(node.inputs["Color"])
        else:
            self._guess(node)

    def _principled(self, node: ShaderNode) -> None:
        self._colour(node.inputs["Base Color"])
        self._alpha(node.inputs["Alpha"])
        glow = node.inputs.get("Emission Color") or node.inputs["Emission"]
        if node.inputs["Emission Strength"].default_value and (glow.is_linked or any(glow.default_value[:3])):
            self._note("a Principled BSDF's emission is left out; an Emission shader would be drawn unlit")
        if (node.inputs.get("Transmission Weight") or node.inputs["Transmission"]).default_value:
            self._note("transmission is left out; use alpha for glass")
        if any(s.is_linked and s != glow and s.name not in ("Base Color", "Alpha") for s in node.inputs):
            self._note("maps other than base colour and alpha are left out")

    def _mix(self, node: ShaderNode) -> None:
        shaders = [socket for socket in node.inputs if socket.type == "SHADER"]
        first, second = (getattr(source(socket)[0], "type", None) for socket in shaders)
        factor = source(node.inputs[0])[0]
        if node.type == "MIX_SHADER" and factor and factor.type == "LIGHT_PATH":
            # How importers build an unlit material: the camera sees the second shader.
            self._surface(shaders[1])
        elif node.type == "MIX_SHADER" and first == "BSDF_TRANSPARENT":
            self._surface(shaders[1])
            self._alpha(node.inputs[0])
        elif node.type == "MIX_SHADER" and second == "BSDF_TRANSPARENT" and not factor:
            self._surface(shaders[0])
            self.shading.colour.w *= 1 - node.inputs[0].default_value
            self.shading.has_alpha = True
        else:
            self._note("only the first of two mixed shaders is carried")
            self._surface(shaders[0 if first else 1])

    def _colour(self, socket: NodeSocket) -> None:
        node, last = source(socket)
        if node is None or node.type in ("RGB", "VALUE"):
            value = last.default_value
            self.shading.colour *= Vector(
                (value,) * 3 + (1,) if isinstance(value, float) else (*value[:3], 1)
            )
        elif node.type == "TEX_IMAGE" and self.shading.image is None:
            self.shading.image = node
        elif node.type == "TEX_IMAGE":
            self._note("only the first of two multiplied images is carried")
        elif node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
            self.shading.vertex_colours = (
                node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name
            )
        elif _multiplies_colours(node):
            for factor in inputs(node)[1:]:
                self._colour(factor)
        else:
            self._guess(node)

    def _alpha(self, socket: NodeSocket) -> None:
        node, last = source(socket)
        if node is None or node.type == "VALUE":
            value = last.default_value if isinstance(last.default_value, float) else 1.0
            self.shading.colour.w *= value
            self.shading.has_alpha |= value < 1
            return
        operation = node.operation if node.type == "MATH" else None
        below = source(node.inputs[1])[0] if operation == "SUBTRACT" else None
        if operation == "MULTIPLY":
            self._alpha(node.inputs[0])
            self._alpha(node.inputs[1])
        elif operation in ("ROUND", "GREATER_THAN"):
            self.shading.cutoff = 0.5 if operation == "ROUND" else node.inputs[1].default_value
            self._alpha(node.inputs[0])
        elif below and below.type == "MATH" and below.operation == "LESS_THAN":
            self.shading.cutoff = below.inputs[1].default_value
            self._alpha(below.inputs[0])
        elif last.name == "Alpha" and (node.type in ("VERTEX_COLOR", "ATTRIBUTE") or self._shows(node)):
            self.shading.has_alpha = True
        else:
            self._note("alpha is left out unless it is a number, or that of the base colour's image")

    def _shows(self, node: ShaderNode) -> bool:
        shown = self.shading.image
        return bool(shown and node.type == "TEX_IMAGE" and node.image == shown.image)

    def _guess(self, node: ShaderNode) -> None:
        """Past a node that we cannot follow, the nearest image is the likeliest look."""
        waiting, seen = [node], set()
        for candidate in waiting:
            if candidate.type == "TEX_IMAGE" and candidate.image:
                self._note(f"a {node.bl_label} node is passed over for the image behind it")
                self.shading.image = self.shading.image or candidate
                return
            if candidate not in seen:
                seen.add(candidate)
                waiting += filter(None, (source(socket)[0] for socket in candidate.inputs))
                waiting += getattr(getattr(candidate, "node_tree", None), "nodes", [])
        self._note(f"a {node.bl_label} node gives way to the viewport colour; bake it to an image")
        self.shading.colour *= Vector((*self._material.diffuse_color[:3], 1))


def _multiplies_colours(node: ShaderNode) -> bool:
    if node.type != "MIX_RGB" and (node.type != "MIX" or node.data_type != "RGBA"):
        return False
    factor = inputs(node)[0]
    return bool(node.blend_type == "MULTIPLY" and not factor.is_linked and factor.default_value == 1)
