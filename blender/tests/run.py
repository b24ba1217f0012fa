"""Installs the add-on from its zip into the Blender that runs this, and tests it there. See .ci/blender."""

import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import bpy

here = Path(__file__).resolve().parent
with tempfile.TemporaryDirectory() as folder:
    archive = f"{folder}/cerium.zip"
    zipfile.main(["-c", archive, str(here.parent / "io_scene_cerium")])
    bpy.ops.preferences.addon_install(filepath=archive)
    bpy.ops.preferences.addon_enable(module="io_scene_cerium")

print(f"Blender {bpy.app.version_string}", file=sys.stderr)
arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
result = unittest.main(None, argv=["run.py", "discover", "-s", str(here), *arguments], exit=False).result
if not (result.testsRun and result.wasSuccessful()):
    raise RuntimeError("the add-on's tests failed")
