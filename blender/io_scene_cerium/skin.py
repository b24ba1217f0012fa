"""Armatures as skins."""

from itertools import zip_longest
from typing import NamedTuple

from bpy.types import ArmatureModifier, Mesh, Object
from mathutils import Matrix

from .columns import Columns
from .notes import Notes
from .text import row, tag
from .transform import SAME, TURN
from .tree import Node, Tree


class Influences(NamedTuple):
    """Each vertex's first joint, its second, and so on."""

    joints: Columns
    weights: Columns


class Rig(NamedTuple):
    armature: Object
    modifier: ArmatureModifier
    # The vertex groups that deform, by their numbers, and their bones. Each is a joint, in this order.
    bones: tuple[tuple[int, str], ...]


def rig(thing: Object, notes: Notes) -> Rig | None:
    if thing.parent and thing.parent_type in ("ARMATURE", "LATTICE"):
        notes.add(thing.name, "a deforming parent is carried as it stands now; use an Armature modifier")
    modifiers = [m for m in thing.modifiers if m.type == "ARMATURE" and m.object and m.show_viewport]
    if not modifiers:
        return None
    modifier = modifiers[0]
    bones = modifier.object.data.bones
    groups = [group for group in thing.vertex_groups if group.name in bones and bones[group.name].use_deform]
    if len(modifiers) > 1:
        notes.add(thing.name, "only the first Armature modifier moves the mesh")
    if modifier.use_bone_envelopes or modifier.vertex_group:
        notes.add(thing.name, "an Armature modifier's envelopes and mask are left out")
    if modifier.use_deform_preserve_volume or any(bones[group.name].bbone_segments > 1 for group in groups):
        notes.add(thing.name, "Preserve Volume and bendy bones are left out: joints bend plainly")
    if not groups or not modifier.use_vertex_groups:
        return None
    return Rig(modifier.object, modifier, tuple((group.index, group.name) for group in groups))


def influences(mesh: Mesh, rig: Rig) -> Influences:
    joint_of = {group: joint for joint, (group, _) in enumerate(rig.bones)}
    # A vertex without weights stays with its object, which is the skin's last joint.
    unbound = [(len(joint_of), 1.0)]
    pulls = [
        [(joint_of[g.group], g.weight) for g in vertex.groups if g.weight > 0 and g.group in joint_of]
        or unbound
        for vertex in mesh.vertices
    ]
    columns = [tuple(zip(*column, strict=True)) for column in zip_longest(*pulls, fillvalue=(0, 0.0))]
    return Influences([joints for joints, _ in columns], [weights for _, weights in columns])


def binds(thing: Object, rig: Rig, tree: Tree) -> str:
    """The content of the object's `skin` element."""
    armature = rig.armature.evaluated_get(tree.depsgraph)
    to_armature = armature.matrix_world.inverted_safe() @ thing.evaluated_get(tree.depsgraph).matrix_world
    nodes = tree.node(rig.armature).bones
    elements = [
        _bind(nodes[name], armature.data.bones[name].matrix_local.inverted_safe() @ to_armature)
        for _, name in rig.bones
    ]
    return "".join(elements) + _bind(tree.node(thing), SAME)


def _bind(node: Node, inverse_bind: Matrix) -> str:
    turned = node.axes @ inverse_bind @ TURN.transposed()
    return tag("bind", row(number for column in turned.col for number in column[:3]), surface=node.label)
