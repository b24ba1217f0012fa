"""Cameras and lights."""

import math

from bpy.types import Camera, Light, RenderSettings

from .notes import Notes
from .text import row, tag

LUMENS_A_WATT = 683


def camera(data: Camera, render: RenderSettings, notes: Notes) -> str:
    if data.type not in ("PERSP", "ORTHO"):
        notes.add(data.name, "a panoramic camera becomes a perspective one")
    if data.shift_x or data.shift_y:
        notes.add(data.name, "a camera's shift is left out")
    width, height = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    # Blender measures a camera along the side that the sensor fits; we measure its height.
    share = height / {"AUTO": max(width, height), "HORIZONTAL": width, "VERTICAL": height}[data.sensor_fit]
    planes = {"near": data.clip_start, "far": max(data.clip_end, data.clip_start * 1.01)}
    if data.type == "ORTHO":
        return tag("camera", type="orthographic", half_height=data.ortho_scale / 2 * share, **planes)
    return tag("camera", type="perspective", fov=2 * math.atan(math.tan(data.angle / 2) * share), **planes)


def light(data: Light, notes: Notes) -> str:
    if data.energy < 0:
        notes.add(data.name, "a light of negative power is left out")
        return ""
    colour = list(data.color)
    # Temperature and exposure came after Blender 3.4.
    if getattr(data, "use_temperature", False):
        colour = [own * warmth for own, warmth in zip(colour, data.temperature_color, strict=True)]
    power = data.energy * 2 ** getattr(data, "exposure", 0) * LUMENS_A_WATT
    if data.type == "SUN":
        return tag("light", type="directional", colour=row(colour), intensity=power)

    kind, candela, cone = "point", power / (4 * math.pi), {}
    if data.type == "SPOT":
        outer = data.spot_size / 2
        kind, cone = "spot", {"inner": outer * (1 - data.spot_blend), "outer": outer}
    elif data.type == "AREA":
        notes.add(data.name, "an area light becomes a wide spot")
        kind, candela, cone = "spot", power / math.pi, {"inner": 0.0, "outer": math.pi / 2}
    reach = data.cutoff_distance if data.use_custom_distance and data.cutoff_distance > 0 else None
    return tag("light", type=kind, colour=row(colour), intensity=candela, range=reach, **cone)
