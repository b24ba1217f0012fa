"""The images at the end of the file, each once."""

import base64
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import Image

from .notes import Notes
from .text import Labels, tag

# Files that start so are embedded as they are. Anything else becomes a PNG.
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")
LONGEST_SIDE = 16384


class Images:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._labels = Labels()
        self._by_content: dict[bytes, str] = {}
        self._by_image: dict[Image, str | None] = {}

    def __len__(self) -> int:
        return len(self._by_content)

    def name(self, image: Image) -> str | None:
        """What an `imageflag` calls the image, if it can be carried."""
        if image not in self._by_image:
            content = self._content(image)
            if content and content not in self._by_content:
                self._by_content[content] = self._labels.new(image.name)
            self._by_image[image] = self._by_content.get(content)
        return self._by_image[image]

    def elements(self) -> Iterator[str]:
        for content, name in self._by_content.items():
            yield tag("image", "\n" + base64.encodebytes(content).decode(), name=name)

    def _content(self, image: Image) -> bytes:
        if not all(image.size):
            self._notes.add(image.filepath or image.name, "the image is missing or broken, and is left out")
            return b""
        if max(image.size) > LONGEST_SIDE:
            self._notes.add(image.name, f"an image of over {LONGEST_SIDE} pixels a side is left out")
            return b""
        if image.source not in ("FILE", "GENERATED"):
            self._notes.add(image.name, "only one picture of a film, a sequence or a UDIM set is carried")
        stored = _stored(image) if image.source == "FILE" and not image.is_dirty else b""
        return stored if stored.startswith(SIGNATURES) else _as_png(image)


def _stored(image: Image) -> bytes:
    if image.packed_file:
        return bytes(image.packed_file.data)
    path = Path(bpy.path.abspath(image.filepath_from_user(), library=image.library))
    return path.read_bytes() if path.is_file() else b""


def _as_png(image: Image) -> bytes:
    """Saves a copy, as saving the image itself would change its path and mark its paint as saved."""
    pixels = array("f", [0]) * len(image.pixels)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("Cerium", *image.size, alpha=True, float_buffer=image.is_float)
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "image.png")
            copy.pixels.foreach_set(pixels)
            copy.filepath_raw, copy.file_format = str(path), "PNG"
            copy.save()
            return path.read_bytes()
    finally:
        bpy.data.images.remove(copy)
