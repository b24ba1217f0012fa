"""Builds the course's two models, and exports them.

blender --background --factory-startup --python blender/course.py
"""

import math
import sys
from pathlib import Path
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

sys.path.insert(0, str(Path(__file__).parent))
from io_scene_cerium.export import Options, export  # noqa: E402

LABS = Path(__file__).parent.parent / "labs"
Point = tuple[float, float, float]

PAINTS = {
    "White": (0.9, 0.9, 0.86),
    "Red": (0.85, 0.08, 0.06),
    "Yellow": (1.0, 0.65, 0.05),
    "Blue": (0.05, 0.25, 0.7),
    "Dark": (0.03, 0.03, 0.04),
}


class Part:
    """A mesh of boxes and rods, each in one of the paints."""

    def __init__(self) -> None:
        self.solid = bmesh.new()

    def paint(self, made: dict[str, Any], paint: str) -> None:
        for vertex in made["verts"]:
            for face in vertex.link_faces:
                face.material_index = list(PAINTS).index(paint)

    def box(self, centre: Point, size: Point, paint: str) -> None:
        place = Matrix.LocRotScale(centre, None, size)
        self.paint(bmesh.ops.create_cube(self.solid, size=1, matrix=place), paint)

    def rod(
        self, start: Point, end: Point, radius: float, paint: str, sides: int = 4, tip: float = 1
    ) -> None:
        along = Vector(end) - Vector(start)
        place = Matrix.LocRotScale(Vector(start) + along / 2, along.to_track_quat("Z", "Y"), None)
        shape = {"segments": sides, "radius1": radius, "radius2": radius * tip, "depth": along.length}
        self.paint(bmesh.ops.create_cone(self.solid, cap_ends=True, matrix=place, **shape), paint)

    def mesh(self, name: str) -> Any:
        mesh = bpy.data.meshes.new(name)
        self.solid.to_mesh(mesh)
        for paint in PAINTS:
            mesh.materials.append(bpy.data.materials[paint])
        return mesh


def begin() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for name, colour in PAINTS.items():
        material = bpy.data.materials.new(name)
        material.diffuse_color = (*colour, 1)
        material.use_backface_culling = True


def place(name: str, mesh: Any, parent: Any = None, at: Point = (0, 0, 0)) -> Any:
    thing = bpy.data.objects.new(name, mesh)
    thing.parent, thing.location = parent, at
    bpy.context.scene.collection.objects.link(thing)
    return thing


def ferris_wheel() -> None:
    frame, wheel, cabin = Part(), Part(), Part()
    frame.box((0, 0, 0.1), (5, 2.4, 0.2), "Blue")
    frame.rod((0, -0.9, 4.6), (0, 0.9, 4.6), 0.22, "Yellow", sides=8)
    rim = [(3 * math.cos(step * math.tau / 8), 3 * math.sin(step * math.tau / 8)) for step in range(8)]
    for side in (-1, 1):
        for foot in (-2, 2):
            frame.rod((foot, side, 0.1), (0, 0.75 * side, 4.6), 0.12, "Blue")
        for (x, z), (next_x, next_z) in zip(rim, rim[1:] + rim[:1], strict=True):
            wheel.rod((0, 0.5 * side, 0), (x, 0.5 * side, z), 0.05, "White", sides=3)
            wheel.rod((x, 0.5 * side, z), (next_x, 0.5 * side, next_z), 0.08, "White", sides=3)
    cabin.rod((0, -0.5, 0), (0, 0.5, 0), 0.05, "Dark")
    cabin.rod((0, 0, -0.35), (0, 0, 0), 0.55, "Yellow", sides=8, tip=0)
    cabin.rod((0, 0, -0.8), (0, 0, -0.3), 0.04, "Dark")
    cabin.rod((0, 0, -1.15), (0, 0, -0.75), 0.32, "Red", sides=8, tip=1.35)

    hub = place("Wheel", wheel.mesh("Wheel"), place("Frame", frame.mesh("Frame")), (0, 0, 4.6))
    shared = cabin.mesh("Cabin")
    for x, z in rim:
        place("Cabin", shared, hub, (x, 0, z))


def rover() -> None:
    """It faces +Y, which becomes Cerium's front, -Z."""
    body = Part()
    body.box((0, 0, 0.42), (0.8, 1.4, 0.34), "Red")
    body.box((0, -0.15, 0.72), (0.64, 0.7, 0.28), "White")
    body.box((0, -0.12, 0.73), (0.66, 0.68, 0.14), "Blue")
    for side in (-1, 1):
        body.box((0.25 * side, 0.7, 0.46), (0.16, 0.06, 0.12), "Yellow")
        for axle in (-0.45, 0.45):
            body.rod((0.36 * side, axle, 0.27), (0.58 * side, axle, 0.27), 0.27, "Dark", sides=10)
    place("Rover", body.mesh("Rover"))


for build, file in ((ferris_wheel, "09_scene_graph/wheel.xml"), (rover, "templates/game/assets/rover.xml")):
    begin()
    build()
    bpy.context.view_layer.update()
    print(*export(bpy.context, LABS / file, Options()))
