"""Exports scenes with our add-on and with Blender's glTF exporter. Run it through `benches/run blender`."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import bpy

addon = Path(__file__).resolve().parents[2] / "blender"
sys.path[:0] = [str(addon), str(addon / "tests")]
from stage import add, character, material, quarters, shape  # noqa: E402

import io_scene_cerium  # noqa: E402


def monkey(levels, smooth):
    thing = shape("monkey", material(image=quarters()), smooth=smooth)
    thing.modifiers.new("Smooth", "SUBSURF").levels = levels
    bpy.ops.object.modifier_apply(modifier="Smooth")


def objects():
    first = shape("monkey", material(image=quarters()), smooth=True)
    for index in range(1, 1000):
        add("Copy", first.data.copy(), location=(index, 0, 0)).data.vertices[0].co.z += index / 1000


def walker():
    _, body = character()
    body.modifiers.new("Smooth", "SUBSURF").levels = 2
    bpy.context.view_layer.objects.active = body
    bpy.ops.object.modifier_apply(modifier="Smooth")


CASES = {
    "smooth": partial(monkey, 5, smooth=True),
    "flat": partial(monkey, 4, smooth=False),
    "objects": objects,
    "character": walker,
}


def seconds(export, path, **options):
    start = time.perf_counter()
    export(filepath=str(path), **options)
    return f"{time.perf_counter() - start:.2f} s, {path.stat().st_size / 1e6:.0f} MB"


io_scene_cerium.register()
for name in sys.argv[sys.argv.index("--") + 1 :] or CASES:
    bpy.ops.wm.read_homefile(use_factory_startup=True, use_empty=True)
    CASES[name]()
    meshes = (thing.data for thing in bpy.context.scene.objects if thing.type == "MESH")
    triangles = sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes)
    with tempfile.TemporaryDirectory() as folder:
        ours = seconds(bpy.ops.export_scene.cerium, Path(folder, "scene.xml"))
        theirs = seconds(bpy.ops.export_scene.gltf, Path(folder, "scene.glb"), export_apply=True)
    line = f"{name}, {triangles} triangles: Cerium {ours}; GLB {theirs}"
    print(f"Blender {bpy.app.version_string}, {line}", file=sys.stderr)
