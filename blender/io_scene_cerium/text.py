"""Names and numbers as XML text."""

import re
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

from .notes import ExportError

FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ESCAPES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}

# Eight digits come within a rounding step of any 32-bit float, and still write 0.1 as 0.1.
EXACT = "%.8g"


def legal(name: str) -> str:
    return FORBIDDEN.sub("\ufffd", name)


def rows(numbers: Sequence[float], width: int, style: str = EXACT) -> str:
    """Numbers, `width` to a line. One `%` formats them all, which is many times faster than a loop."""
    text = "\n".join([" ".join([style] * width)] * (len(numbers) // width)) % tuple(numbers)
    # Only "nan" and "inf" have the letter.
    if "n" in text:
        raise ExportError("it has a number that is NaN or infinite")
    return f"\n{text}\n" if len(numbers) > width else text


def row(numbers: Iterable[float]) -> str:
    # Adding zero turns -0 into 0.
    listed = [number + 0.0 for number in numbers]
    return rows(listed, len(listed))


def tag(element: str, content: str = "", /, **attributes: object) -> str:
    """An element. An attribute that is None is left out, and `two_sided` becomes `two-sided`."""
    return "".join(around(element, [content] if content else [], **attributes))


def around(element: str, content: Sequence[str], /, **attributes: object) -> list[str]:
    """The same in pieces. Joining a large mesh's text at each level would take a third of its export."""
    start = element
    for key, value in attributes.items():
        if value is not None:
            spelt = row([value]) if isinstance(value, float) else escape(legal(str(value)), ESCAPES)
            start += f' {key.replace("_", "-")}="{spelt}"'
    if not content:
        return [f"<{start}/>\n"]
    gap = "\n" if content[0].startswith("<") else ""
    return [f"<{start}>{gap}", *content, f"</{element}>\n"]


class Labels:
    """Hands out names that differ from each other."""

    def __init__(self) -> None:
        self._copies = {"": 1, "NULL": 1}

    def new(self, wish: str) -> str:
        wish = name = legal(wish)
        while name in self._copies:
            self._copies[wish] += 1
            name = f"{wish}#{self._copies[wish]}"
        self._copies[name] = 1
        return name
