"""A Blender scene in, a Cerium XML file out."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import bpy
from bpy.types import Collection, Context, Object

from . import fittings, skin
from .animation import Animation
from .geometry import Geometry
from .images import Images
from .notes import ExportError, Notes
from .paint import Paints
from .state import Changes
from .text import around, legal, row, tag
from .transform import IDENTITY, SAME, alike
from .tree import Node, Tree

# Curves, text and metaballs need no care: Blender shows each as an instance of a mesh.
CARRIED = {"MESH", "CURVE", "SURFACE", "FONT", "META", "ARMATURE", "EMPTY", "LATTICE", "CAMERA", "LIGHT"}


@dataclass(frozen=True)
class Options:
    selected: bool = False
    animation: bool = True
    cameras: bool = True
    lights: bool = True


def export(context: Context, path: Path, options: Options) -> tuple[str, list[str]]:
    """Returns a summary, and notes on what could not be carried. The scene is left as it was."""
    with Changes() as changes:
        if context.object and context.object.mode == "EDIT":
            bpy.ops.object.mode_set(mode="OBJECT")
            changes.callback(bpy.ops.object.mode_set, mode="EDIT")
        exporter = Exporter(context, options)
        clips = exporter.read()
    try:
        _write_whole(path, exporter.elements(clips))
    except OSError as error:
        raise ExportError(f"{path}: cannot write the file: {error.strerror}") from error
    counts = f"surfaces: {len(exporter.tree.nodes)}, images: {len(exporter.images)}, clips: {len(clips)}"
    return f"Wrote {path.name} ({counts}).", exporter.notes.sentences()


class Exporter:
    def __init__(self, context: Context, options: Options) -> None:
        self._context, self._options = context, options
        self.notes = Notes()
        self.tree = Tree(context.evaluated_depsgraph_get())
        self.images = Images(self.notes)
        self._geometry = Geometry(self.tree, Paints(self.images, self.notes), self.notes)

    def read(self) -> list[str]:
        """Fills the tree, and returns the clips."""
        things = self._chosen()
        for thing in things:
            carries_earlier_ones = thing in self.tree.of_object
            node = self.tree.node(thing)
            if thing.type == "CAMERA" and carries_earlier_ones:
                # Its lens must not come before that of the scene's camera.
                node = self.tree.add(f"{thing.name} (lens)", node, SAME.copy, thing.type)
            with _naming(thing.name):
                self._fit(node, thing)
        hidden_instancers = self._add_instances(set(things))

        meshes = [thing for thing in things if thing.type == "MESH" and thing not in hidden_instancers]
        rigs = {thing: skin.rig(thing, self.notes) for thing in meshes}
        with Changes() as changes:
            for modifier in (rig.modifier for rig in rigs.values() if rig):
                changes.set(modifier, "show_viewport", False)
            self.tree.depsgraph.update()
            for thing, rig in rigs.items():
                with _naming(thing.name):
                    self._geometry.add_object(thing, rig)
            if not self._options.animation:
                return []
            # The meshes are read. Their modifiers would only slow each frame down.
            if not any(_needs_meshes(thing) for thing in self.tree.of_object):
                for modifier in (modifier for thing in meshes for modifier in thing.modifiers):
                    changes.set(modifier, "show_viewport", False)
            return Animation(self._context.scene, self.tree, self.notes).clips()

    def _chosen(self) -> list[Object]:
        """What shows both in the viewport and in a render. The scene's camera leads, as ours is the first."""
        scene = self._context.scene
        rendered = set(_rendered(scene.collection))
        handles = {bone.custom_shape for thing in scene.objects if thing.pose for bone in thing.pose.bones}
        chosen = []
        for thing in sorted(scene.objects, key=lambda thing: thing != scene.camera):
            if self._options.selected and not thing.select_get():
                continue
            if thing != scene.camera and not (thing.visible_get() and thing in rendered):
                if thing.type not in ("ARMATURE", "EMPTY", "LATTICE") and thing not in handles:
                    self.notes.add(thing.name, "hidden, and so left out")
            elif thing.type not in CARRIED:
                self.notes.add(thing.name, f"an object of type {thing.type} is left out")
            elif self._wants(thing):
                chosen.append(thing)
        return chosen

    def _wants(self, thing: Object) -> bool:
        return {"CAMERA": self._options.cameras, "LIGHT": self._options.lights}.get(thing.type, True)

    def _fit(self, node: Node, thing: Object) -> None:
        if thing.type == "CAMERA":
            node.fitting = fittings.camera(thing.data, self._context.scene.render, self.notes)
        elif thing.type == "LIGHT":
            node.fitting = fittings.light(thing.data, self.notes)
        if node.fitting and thing.data.animation_data:
            self.notes.add(thing.name, "a camera or a light can move, but its settings cannot be animated")

    def _add_instances(self, things: set[Object]) -> set[Object]:
        """Adds what collections, particles and geometry nodes place. Returns those that show nothing else."""
        hidden = set()
        for instance in self.tree.depsgraph.object_instances:
            shown = instance.object
            if not instance.is_instance:
                if not instance.show_self:
                    hidden.add(shown.original)
            elif (
                instance.parent.original in things and shown.type in ("MESH", "LIGHT") and self._wants(shown)
            ):
                placer = instance.parent
                local = placer.matrix_world.inverted_safe() @ instance.matrix_world
                node = self.tree.add(shown.name, self.tree.node(placer.original), local.copy, shown.type)
                with _naming(shown.name):
                    self._fit(node, shown)
                    if shown.type == "MESH":
                        self._geometry.add_instance(node, shown)
                if shown.original != placer.original and (shown.animation_data or shown.find_armature()):
                    self.notes.add(placer.name, "what moves inside an instance is carried as it stands now")
        return hidden

    def elements(self, clips: list[str]) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<OBJECT-3D version="2">\n'
        meshes = list(self._geometry.meshes)
        uses = Counter(node.mesh for node in self.tree.nodes)
        # A surface holds a single part that no other shows; the rest stand in `mesh` elements.
        own = {number for number, mesh in enumerate(meshes) if len(mesh) == 1 and uses[number] == 1}
        for node in self.tree.nodes:
            part = meshes[node.mesh][0] if node.mesh is not None and node.mesh in own else None
            with _naming(node.name):
                yield from around(
                    "surface",
                    [_placing(node), node.fitting, *(part.elements if part else ())],
                    name=node.name,
                    id=node.label if node.label != legal(node.name) else None,
                    size=part and part.size,
                    prim=part and "Triangle",
                    parent=node.parent.label if node.parent else "NULL",
                    mesh=None if part else node.mesh,
                    skin=node.skin,
                )
        for number, mesh in enumerate(meshes):
            if number not in own:
                parts = (around("part", part.elements, size=part.size) for part in mesh)
                yield from around("mesh", list(chain.from_iterable(parts)), id=number)
        yield from (tag("skin", binds, id=number) for binds, number in self._geometry.skins.items())
        yield from clips
        yield from self.images.elements()
        yield "</OBJECT-3D>\n"


def _placing(node: Node) -> str:
    fields = zip(node.transform._fields, node.transform, IDENTITY, strict=True)
    elements = [
        tag(name, row(own)) for name, own, usual in fields if name == "model" or not alike(own, usual)
    ]
    return "".join(elements) + (tag("morphweight", row(node.weights)) if node.weights else "")


def _rendered(collection: Collection) -> Iterator[Object]:
    if not collection.hide_render:
        yield from (thing for thing in collection.objects if not thing.hide_render)
        for child in collection.children:
            yield from _rendered(child)


def _needs_meshes(thing: Object) -> bool:
    """Whether its motion may depend on the shape of some mesh."""
    constraints = [
        *thing.constraints,
        *(c for bone in getattr(thing.pose, "bones", []) for c in bone.constraints),
    ]
    on_meshes = any(getattr(getattr(each, "target", None), "type", None) == "MESH" for each in constraints)
    return bool(on_meshes or thing.rigid_body or thing.parent_type.startswith("VERTEX"))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except ExportError as error:
        raise ExportError(f'"{name}": {error}') from None


def _write_whole(path: Path, pieces: Iterable[str]) -> None:
    """After a failure, any file that was there is untouched. So a viewer never reloads half of one."""
    path = path.resolve()
    draft = path.parent / f".cerium-{os.getpid()}"
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
