"""What the user is told."""

LISTED = 5


class ExportError(Exception):
    """Why no file was written."""


class Notes:
    """What could not be carried. A note lists all that it is true of, so that a thousand alike make one."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = {}

    def add(self, name: str, note: str) -> None:
        self._names.setdefault(note, {})[name] = None

    def sentences(self) -> list[str]:
        sentences = []
        for note, names in self._names.items():
            listed = ", ".join(f'"{name}"' for name in list(names)[:LISTED])
            rest = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
            sentences.append(f"{listed}{rest}: {note}")
        return sentences
