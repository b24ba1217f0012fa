"""Gives nodes their meshes, with modifiers applied but shape keys and armatures kept apart."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from bpy.types import Key, Mesh, Object

from . import skin
from .mesh import Morph, Part, Shape, parts
from .notes import Notes
from .paint import Paint, Paints
from .state import Changes
from .tree import Node, Tree

# Modifiers whose result is meant to change from frame to frame.
MOVING = {
    *("BUILD", "CLOTH", "DYNAMIC_PAINT", "EXPLODE", "FLUID", "HOOK", "MESH_CACHE", "MESH_DEFORM"),
    *("MESH_SEQUENCE_CACHE", "OCEAN", "PARTICLE_SYSTEM", "SOFT_BODY", "SURFACE_DEFORM", "WAVE"),
}


class Geometry:
    def __init__(self, tree: Tree, paints: Paints, notes: Notes) -> None:
        self._tree, self._paints, self._notes = tree, paints, notes
        # Equal ones are held once, and each is known by its number.
        self.meshes: dict[tuple[Part, ...], int] = {}
        self.skins: dict[str, int] = {}
        # Spares reading the mesh of a linked duplicate again.
        self._read: dict[Hashable, int | None] = {}

    def add_instance(self, node: Node, evaluated: Object) -> None:
        paints = self._slots(evaluated)
        key = (evaluated.data.as_pointer(), *map(id, paints))
        if key not in self._read:
            with _mesh_of(evaluated) as mesh:
                self._read[key] = self._number(parts(mesh, paints, self._notes))
        node.mesh = self._read[key]

    def add_object(self, thing: Object, rig: skin.Rig | None) -> None:
        """The rig's modifier must be off."""
        node = self._tree.node(thing)
        modifiers = [modifier for modifier in thing.modifiers if modifier.show_viewport]
        for modifier in modifiers:
            if modifier.type in MOVING:
                self._notes.add(thing.name, f"the {modifier.name} modifier is carried as it stands now")
        if rig:
            node.skin = self.skins.setdefault(skin.binds(thing, rig, self._tree), len(self.skins))
            node.armature = self._tree.node(rig.armature)

        with Changes() as changes:
            morphs = self._morphs(thing, changes)
            if morphs:
                node.shape_keys = thing.data.shape_keys
                node.weights = weights(node.shape_keys)
            evaluated = self._evaluated(thing)
            paints = self._slots(evaluated)
            key = (thing if modifiers else thing.data, rig and rig.bones, *map(id, paints))
            if key not in self._read:
                with _mesh_of(evaluated) as mesh:
                    if mesh.vertices and not mesh.polygons:
                        self._notes.add(thing.name, "edges and vertices without faces are left out")
                    influences = skin.influences(mesh, rig) if rig else None
                    self._read[key] = self._number(parts(mesh, paints, self._notes, influences, morphs))
            node.mesh = self._read[key]

    def _morphs(self, thing: Object, changes: Changes) -> list[Morph]:
        """Shows each shape key alone, so that it passes through the modifiers. Leaves the basis showing."""
        keys = thing.data.shape_keys
        if not keys or len(keys.key_blocks) < 2:
            return []
        with Changes() as pinning:
            pinning.set(thing, "show_only_shape_key", True)
            pinning.keep(thing, "active_shape_key_index")
            shapes = {}
            for index, block in reversed(list(enumerate(keys.key_blocks))):
                thing.active_shape_key_index = index
                thing.update_tag(refresh={"DATA"})
                self._tree.depsgraph.update()
                with _mesh_of(self._evaluated(thing)) as mesh:
                    shapes[block.name] = Shape.of(mesh) if mesh.polygons else Shape([[]], [[]])
            sizes = {(len(shape.positions[0]), len(shape.normals[0])) for shape in shapes.values()}
            if keys.use_relative and len(sizes) == 1:
                changes.push(pinning.pop_all())
                return [
                    (shapes[block.name], shapes[block.relative_key.name]) for block in keys.key_blocks[1:]
                ]
        why = "that change a modifier's vertex count" if keys.use_relative else "that are not relative"
        self._notes.add(thing.name, f"shape keys {why} are carried as they stand now")
        self._tree.depsgraph.update()
        return []

    def _evaluated(self, thing: Object) -> Object:
        return thing.evaluated_get(self._tree.depsgraph)

    def _slots(self, evaluated: Object) -> list[Paint]:
        return [self._paints.of(slot.material) for slot in evaluated.material_slots]

    def _number(self, mesh: tuple[Part, ...]) -> int | None:
        return self.meshes.setdefault(mesh, len(self.meshes)) if mesh else None


def weights(keys: Key) -> tuple[float, ...]:
    return tuple(0.0 if block.mute else block.value for block in keys.key_blocks[1:])


@contextmanager
def _mesh_of(evaluated: Object) -> Iterator[Mesh]:
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()
