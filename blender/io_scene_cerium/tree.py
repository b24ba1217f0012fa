"""Objects and bones as a tree of nodes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bpy.types import Depsgraph, Key, Object, PoseBone
from mathutils import Matrix

from .text import Labels
from .transform import SAME, TURN, Transform, keeps_angles, take_apart


@dataclass(eq=False)
class Node:
    name: str
    # What other elements know it by.
    label: str
    parent: "Node | None"
    # From its own axes in Blender to its own axes here.
    axes: Matrix
    # Gives its matrix in its parent at the present frame, in Blender's axes.
    local: Callable[[], Matrix]
    transform: Transform = Transform()
    # Its camera or light, as XML.
    fitting: str = ""
    mesh: int | None = None
    skin: int | None = None
    armature: "Node | None" = None
    # The shape keys that are its morph targets, and their weights.
    shape_keys: Key | None = None
    weights: tuple[float, ...] = ()
    bones: dict[str, "Node"] = field(default_factory=dict)

    def lineage(self) -> set["Node"]:
        """Itself and its ancestors."""
        return {self} | self.parent.lineage() if self.parent else {self}

    def matrix(self) -> Matrix:
        return (self.parent.axes if self.parent else TURN) @ self.local() @ self.axes.transposed()


class Tree:
    def __init__(self, depsgraph: Depsgraph) -> None:
        self.depsgraph = depsgraph
        # Parents come first.
        self.nodes: list[Node] = []
        self.of_object: dict[Object, Node] = {}
        self._labels = Labels()

    def add(self, name: str, parent: Node | None, local: Callable[[], Matrix], kind: str = "EMPTY") -> Node:
        # A camera or a light looks down its own -Z in both programs, so its own axes do not turn.
        node = Node(
            name, self._labels.new(name), parent, SAME if kind in ("CAMERA", "LIGHT") else TURN, local
        )
        node.transform = take_apart(node.matrix())
        self.nodes.append(node)
        return node

    def node(self, thing: Object) -> Node:
        """An object's node, which is added with all its ancestors if need be."""
        missing, ancestor = [], thing
        while ancestor and ancestor not in self.of_object:
            missing.append(ancestor)
            ancestor = ancestor.parent
        for ancestor in reversed(missing):
            self.of_object[ancestor] = self._add_object(ancestor)
        return self.of_object[thing]

    def _add_object(self, thing: Object) -> Node:
        parent = self.of_object.get(thing.parent)
        bone = thing.parent_bone if parent and thing.parent_type == "BONE" else ""
        on_bone = bool(parent and bone in parent.bones)

        def posed() -> Object:
            return thing.evaluated_get(self.depsgraph)

        def from_own_values() -> Matrix:
            return inverse @ posed().matrix_basis

        def from_the_world() -> Matrix:
            above = thing.parent.evaluated_get(self.depsgraph) if parent else None
            carrier = above.matrix_world if above else SAME
            if above and on_bone:
                carrier = carrier @ above.pose.bones[bone].matrix
            return carrier.inverted_safe() @ posed().matrix_world

        follows_a_path = parent and thing.parent.type == "CURVE" and thing.parent.data.use_path
        if thing.constraints or thing.rigid_body or follows_a_path or thing.parent_type != "OBJECT":
            carrier = parent.bones[bone] if parent and on_bone else parent
            node = self.add(thing.name, carrier, from_the_world, thing.type)
        else:
            inverse = thing.matrix_parent_inverse.copy() if parent else SAME
            if not keeps_angles(inverse):
                # A wheel on a stretched body: merged with this matrix, its turning would be a changing shear.
                parent, inverse = self.add(f"{thing.name} (parent inverse)", parent, inverse.copy), SAME
            node = self.add(thing.name, parent, from_own_values, thing.type)

        if thing.type == "ARMATURE":
            for pose in sorted(thing.pose.bones, key=lambda pose: len(pose.parent_recursive)):
                above = node.bones[pose.parent.name] if pose.parent else node
                node.bones[pose.name] = self.add(pose.name, above, _bone_reader(posed, pose.name))
        return node


def _bone_reader(armature: Callable[[], Object], name: str) -> Callable[[], Matrix]:
    def local() -> Matrix:
        pose: PoseBone = armature().pose.bones[name]
        if not pose.parent:
            return pose.matrix
        if pose.parent.matrix.determinant() == 0:
            return pose.parent.bone.matrix_local.inverted() @ pose.bone.matrix_local @ pose.matrix_basis
        return pose.parent.matrix.inverted_safe() @ pose.matrix

    return local
