"""Builds scenes, exports them, and draws the files with the `cerium` command."""

import io
import json
import math
import os
import subprocess
import tempfile
import unittest
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import bpy
import numpy

# Blender 3.4's glTF exporter uses a name that numpy has dropped.
numpy.bool = bool

WIDTH, HEIGHT = 320, 180
RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)


class Stage(unittest.TestCase):
    """Starts with Blender's default camera, and nothing else."""

    def setUp(self):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        for name in ("Cube", "Light"):
            bpy.data.objects.remove(bpy.data.objects[name])
        self.scene = bpy.context.scene
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def export(self, name="scene.xml", **options):
        """Runs the menu's operator, and keeps its warnings in `notes`."""
        with redirect_stdout(io.StringIO()) as said:
            bpy.ops.export_scene.cerium(filepath=str(self.folder / name), **options)
        self.notes = [line for line in said.getvalue().splitlines() if line.startswith("Warning")]
        return self.folder / name

    def export_gltf(self, **options):
        path = self.folder / "scene.glb"
        options = {"export_apply": True, "export_cameras": True, "export_lights": True, **options}
        bpy.ops.export_scene.gltf(filepath=str(path), **options)
        return path

    def frozen(self, frame):
        """The frame as Blender itself poses it, as still meshes in a glTF file."""
        self.scene.frame_set(frame)
        bpy.ops.object.select_all(action="DESELECT")
        placed = [
            (bpy.data.meshes.new_from_object(instance.object), instance.matrix_world.copy())
            for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if instance.object.type == "MESH"
        ]
        copies = [add("Frozen", mesh) for mesh, _ in placed]
        for copy, (mesh, matrix) in zip(copies, placed, strict=True):
            mesh.transform(matrix)
            copy.select_set(True)
        path = self.export_gltf(use_selection=True, export_animations=False, export_morph=False)
        bpy.data.batch_remove(copies)
        return path

    def draw(self, file, *flags):
        """Rows of red, green and blue from 0 to 255, top first."""
        png = self.folder / "drawn.png"
        cerium("render", file, "--output", png, "--size", f"{WIDTH}x{HEIGHT}", *flags)
        return pixels(png)

    def assert_alike(self, picture, other, share=0.01):
        """At most this share of the covered pixels differs visibly."""
        covered = numpy.count_nonzero(picture.any(axis=2) | other.any(axis=2))
        differing = numpy.count_nonzero(abs(picture - other).max(axis=2) > 6)
        self.assertGreater(covered, WIDTH * HEIGHT / 100)
        self.assertLessEqual(differing, covered * share)

    def assert_noted(self, *words):
        self.assertTrue(any(all(word in note for word in words) for note in self.notes), self.notes)


def cerium(*arguments):
    done = subprocess.run([os.environ["CERIUM"], *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def info(file):
    return json.loads(cerium("info", file, "--json"))


def parse(file):
    return ElementTree.parse(file).getroot()


def pixels(png):
    image = bpy.data.images.load(str(png))
    rows = numpy.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return numpy.rint(rows[::-1, :, :3] * 255)


def add(name, data=None, **settings):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return changed(thing, **settings)


def changed(thing, **settings):
    for key, value in settings.items():
        setattr(thing, key, value)
    return thing


def shape(kind, *materials, smooth=False, **settings):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
    thing = changed(bpy.context.object, **settings)
    for each in materials:
        thing.data.materials.append(each)
    for face in thing.data.polygons:
        face.material_index, face.use_smooth = face.index % max(len(materials), 1), smooth
    return thing


def quarters(name="Quarters", colours=(RED, GREEN, BLUE, WHITE)):
    """An unsaved image. The colours are its top left, top right, bottom left and bottom right."""
    image = bpy.data.images.new(name, 16, 16, alpha=True)
    image.pixels = [c for y in range(16) for x in range(16) for c in colours[(y < 8) * 2 + (x >= 8)]]
    return image


def saved(image, path, file_format="PNG"):
    """Saves the image, and gives the file as a linked one."""
    changed(image, filepath_raw=str(path), file_format=file_format).save()
    bpy.data.images.remove(image)
    return bpy.data.images.load(str(path))


def node(material, kind, into=None, output=0, **settings):
    """Adds a shader node, which feeds the socket `into`."""
    made = changed(material.node_tree.nodes.new(f"ShaderNode{kind}"), **settings)
    if into:
        material.node_tree.links.new(made.outputs[output], into)
    return made


def socket(material, name):
    return material.node_tree.nodes["Material Output" if name == "Surface" else "Principled BSDF"].inputs[
        name
    ]


def material(colour=WHITE, image=None, unlit=False):
    made = bpy.data.materials.new("Paint")
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    base = node(made, "Emission", socket(made, "Surface")).inputs[0] if unlit else socket(made, "Base Color")
    base.default_value = colour
    if image:
        node(made, "TexImage", base, image=image, name="Image")
    return made


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def character():
    """A figure of one skinned mesh, with a hat on its head bone, that walks from frame 0 to 24."""
    armature = add("Rig", bpy.data.armatures.new("Rig"), location=(0.3, 0, -1.6), rotation_euler=(0, 0, 0.4))
    limbs = {
        "Spine": (None, (0, 0, 1.5), (0, 0, 2.6), 0.42),
        "Head": ("Spine", (0, 0, 2.6), (0, 0, 3.2), 0.3),
        **{f"Arm{s}": ("Spine", (0.5 * s, 0, 2.5), (0.9 * s, 0, 1.5), 0.14) for s in (-1, 1)},
        **{f"Thigh{s}": ("Spine", (0.25 * s, 0, 1.5), (0.25 * s, 0, 0.8), 0.18) for s in (-1, 1)},
        **{f"Shin{s}": (f"Thigh{s}", (0.25 * s, 0, 0.8), (0.25 * s, 0, 0), 0.16) for s in (-1, 1)},
    }
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for name, (parent, head, tail, _) in limbs.items():
        changed(bones.new(name), head=head, tail=tail, roll=0.3, parent=parent and bones[parent])
    bpy.ops.object.mode_set(mode="OBJECT")

    pieces = []
    paints = [material(image=quarters()), material((0.9, 0.5, 0.2, 1))]
    for name, (parent, _, _, girth) in limbs.items():
        bone = armature.data.bones[name]
        piece = shape("uv_sphere", paints[name != "Spine"], smooth=True)
        own, above = (piece.vertex_groups.new(name=group) for group in (name, parent or "No bone"))
        for vertex in piece.data.vertices:
            x, y, z = vertex.co
            own.add([vertex.index], 1, "REPLACE")
            above.add([vertex.index], max(0, -z - 0.4), "REPLACE")
            vertex.co = bone.matrix_local @ type(vertex.co)(
                (x * girth, (0.5 + z * 0.6) * bone.length, -y * girth)
            )
        pieces.append(piece)
    for piece in pieces:
        piece.select_set(True)
    bpy.ops.object.join()
    body = changed(bpy.context.object, name="Body", parent=armature)
    body.modifiers.new("Armature", "ARMATURE").object = armature
    hat = {"parent": armature, "parent_type": "BONE", "parent_bone": "Head", "scale": (0.35, 0.35, 0.25)}
    shape(
        "cone", material(BLUE), name="Hat", location=(0, 0.1, 0), rotation_euler=(-math.pi / 2, 0, 0), **hat
    )

    for name, swing in {
        "Arm-1": 1,
        "Arm1": -1,
        "Thigh-1": -0.7,
        "Thigh1": 0.7,
        "Shin1": 0.6,
        "Head": 0.3,
    }.items():
        pose = changed(armature.pose.bones[name], rotation_mode="XYZ")
        key(pose, "rotation_euler", {0: (swing, 0, 0), 12: (-swing, 0, 0), 24: (swing, 0, 0)})
    armature.animation_data.action.name = "Walk"
    bpy.context.scene.frame_start = 0
    return armature, body
