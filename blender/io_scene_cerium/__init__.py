"""File > Export > Cerium (.xml)."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .export import Options, export
from .notes import ExportError

bl_info = {
    "name": "Cerium XML",
    "description": "Export a scene for the Cerium game framework",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export > Cerium (.xml)",
    "category": "Import-Export",
}


class ExportCerium(bpy.types.Operator, ExportHelper):
    """Write the scene as Cerium XML"""

    bl_idname = "export_scene.cerium"
    bl_label = "Export Cerium"
    filename_ext = ".xml"

    # Blender declares properties by annotations that are no types.
    filter_glob: StringProperty(default="*.xml", options={"HIDDEN"})  # type: ignore[valid-type]
    selected: BoolProperty(name="Selected Only", default=False)  # type: ignore[valid-type]
    animation: BoolProperty(name="Animation", default=True)  # type: ignore[valid-type]
    cameras: BoolProperty(  # type: ignore[valid-type]
        name="Cameras", description="Without a camera, Cerium frames the whole scene", default=True
    )
    lights: BoolProperty(  # type: ignore[valid-type]
        name="Lights", description="Without lights, Cerium uses one of its own", default=True
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        options = Options(self.selected, self.animation, self.cameras, self.lights)
        try:
            summary, notes = export(context, Path(bpy.path.abspath(self.filepath)), options)
        except ExportError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for note in notes:
            self.report({"WARNING"}, note)
        # The status bar shows only the last report.
        if notes:
            self.report({"WARNING"}, f"{summary} Some things were left out: see the Info editor.")
        else:
            self.report({"INFO"}, summary)
        return {"FINISHED"}


def menu_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ExportCerium.bl_idname, text="Cerium (.xml)")


def register() -> None:
    bpy.utils.register_class(ExportCerium)
    bpy.types.TOPBAR_MT_file_export.append(menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(menu_entry)
    bpy.utils.unregister_class(ExportCerium)
