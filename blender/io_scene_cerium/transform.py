"""Blender's matrices as Cerium's transforms."""

from typing import NamedTuple

from mathutils import Matrix, Quaternion, Vector

# From Blender's axes, with Z up, to ours, with Y up.
TURN = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1))).freeze()
SAME = Matrix.Identity(4).freeze()

Numbers = tuple[float, ...]


class Transform(NamedTuple):
    """The fields have the names of their elements."""

    model: Numbers = (0, 0, 0)
    rotation: Numbers = (0, 0, 0, 1)
    scale: Numbers = (1, 1, 1)
    shear: Numbers = (0, 0, 0)


IDENTITY = Transform()


def take_apart(matrix: Matrix, near: Transform = IDENTITY) -> Transform:
    """Where a scale of zero leaves the rotation open, it is that of `near`, and so is its sign."""
    before = Quaternion((near.rotation[3], *near.rotation[:3]))
    x, y, z = matrix.to_3x3().col
    old_right, old_up, old_back = before.to_matrix().col
    right = _direction(x, y.cross(z), old_right)
    up = _direction(*(axis - right * axis.dot(right) for axis in (y, z.cross(right), old_up, old_back)))
    back = right.cross(up)
    turn = Matrix((right, up, back)).transposed().to_quaternion().normalized()
    turn.make_compatible(before)
    scale = (x.dot(right), y.dot(up), z.dot(back))
    shear: Numbers = (y.dot(right), z.dot(right), z.dot(up))
    if max(map(abs, shear)) <= 1e-5 * max(map(abs, scale)):
        shear = IDENTITY.shear
    return Transform(tuple(matrix.translation), (*turn[1:], turn.w), scale, shear)


def _direction(*choices: Vector) -> Vector:
    return next((axis for axis in choices if axis.length > 1e-12), Vector((1, 0, 0))).normalized()


def alike(one: Numbers, other: Numbers) -> bool:
    """Whether they differ only by the noise of multiplying matrices."""
    noise = 2e-6 * max(1.0, *map(abs, one))
    return all(abs(a - b) <= noise for a, b in zip(one, other, strict=True))


def keeps_angles(matrix: Matrix) -> bool:
    _, _, scale, shear = take_apart(matrix)
    sizes = [abs(size) for size in scale]
    return shear == IDENTITY.shear and max(sizes) <= min(sizes) * 1.0001
