"""Changes to the user's scene that are undone, whatever happens."""

from contextlib import ExitStack
from typing import Any


class Changes(ExitStack):
    def set(self, owner: Any, name: str, value: object) -> None:
        if getattr(owner, name) != value:
            self.keep(owner, name)
            setattr(owner, name, value)

    def keep(self, owner: Any, name: str) -> None:
        """Puts the property back at the end, whoever changes it."""
        value = getattr(owner, name)
        # A vector is a view of Blender's own numbers.
        self.callback(setattr, owner, name, value[:] if hasattr(value, "__len__") else value)
