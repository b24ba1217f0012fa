"""Exports from the command line, without installing the add-on.

blender --background ship.blend --python export.py -- ship.xml
"""

import argparse
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from io_scene_cerium.export import Options, export  # noqa: E402
from io_scene_cerium.notes import ExportError  # noqa: E402

parser = argparse.ArgumentParser(prog="blender --background FILE.blend --python export.py --")
parser.add_argument("output", type=Path, help="the Cerium XML file to write")
parser.add_argument("--selected", action="store_true", help="only the selected objects")
for part in ("animation", "cameras", "lights"):
    parser.add_argument(f"--no-{part}", dest=part, action="store_false", help=f"leave out the {part}")
arguments = vars(parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))

try:
    summary, notes = export(bpy.context, arguments.pop("output"), Options(**arguments))
except ExportError as error:
    sys.exit(f"error: {error}")
for note in notes:
    print(f"note: {note}", file=sys.stderr)
print(summary)
