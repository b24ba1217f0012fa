"""Clips, made by playing the scene frame by frame. So constraints, drivers and the NLA all count."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import bpy
from bpy.types import ID, Action, FCurve, Object, Scene

from .geometry import weights
from .notes import Notes
from .state import Changes
from .text import rows, tag
from .transform import Numbers, alike, take_apart
from .tree import Node, Tree

# A node, one of its properties, and the morph target if that is a weight.
Target = tuple[Node, str, int | None]
# A value for each frame.
Tracks = dict[Target, list[Numbers]]
# What each owner plays.
Cast = dict[ID, Action]

REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}


class Animation:
    def __init__(self, scene: Scene, tree: Tree, notes: Notes) -> None:
        self._scene, self._tree, self._notes = scene, tree, notes
        self._rate = scene.render.fps / scene.render.fps_base
        # What can have an action, and the nodes that the action moves.
        self._owners: dict[ID, list[Node]] = {}
        for thing, node in tree.of_object.items():
            self._owners[thing] = [node, *node.bones.values()]
            if node.shape_keys:
                self._owners.setdefault(node.shape_keys, []).append(node)

    def clips(self) -> list[str]:
        """The timeline, and then each action that waits to be played by name."""
        if not self._can_move():
            return []
        active = {owner: action for owner in self._owners if (action := _active(owner))}
        for action in active.values():
            if any(not _is_carried(curve.data_path) for curve in _curves(action)):
                self._notes.add(action.name, "only keys on transforms, bones and shape keys are carried")
        casts: dict[str, Cast] = {}
        for owner in self._owners:
            for action, name in _repertoire(owner).items():
                while owner in casts.get(name, ()):
                    name += "+"
                casts.setdefault(name, {})[owner] = action
        names = {action.name for action in active.values()}
        own_name = names.pop() if len(names) == 1 else self._scene.name
        playing = next((name for name, cast in casts.items() if cast == active), None)

        with Changes() as changes:
            changes.callback(
                self._scene.frame_set, self._scene.frame_current, subframe=self._scene.frame_subframe
            )
            clips = [self._timeline(playing or (self._scene.name if own_name in casts else own_name), active)]
            clips += [
                self._alone(name, casts[name]) for name in sorted(casts) if not (name == playing and clips[0])
            ]
        return [clip for clip in clips if clip]

    def _can_move(self) -> bool:
        """Playing a still scene would take most of its export's time."""
        things = self._tree.of_object
        bones = chain.from_iterable(thing.pose.bones for thing in things if thing.pose)
        return (
            any(owner.animation_data or _repertoire(owner) for owner in self._owners)
            or any(thing.rigid_body or thing.parent_type != "OBJECT" or thing.constraints for thing in things)
            or any(thing.type == "CURVE" and thing.data.animation_data for thing in things)
            or any(bone.constraints for bone in bones)
        )

    def _timeline(self, name: str, active: Cast) -> str:
        spans = [_frames(action) for action in active.values()]
        first = min([self._scene.frame_start, *(span[0] for span in spans)])
        keyed = max([first, *(span[-1] for span in spans)])
        tracks = self._play(self._tree.nodes, range(first, max(keyed, self._scene.frame_end) + 1))
        # A walk of 24 frames should loop at once, though the timeline has 250.
        last = max([keyed - first, *(_corners(values)[-1] for values in tracks.values())])
        return self._clip(name, tracks, last) if tracks else ""

    def _alone(self, name: str, cast: Cast) -> str:
        nodes = [node for owner in cast for node in self._owners[owner]]
        # Shape keys are often driven by bones.
        nodes += [node for node in self._tree.nodes if _is_driven(node)]
        with Changes() as changes:
            for owner, action in cast.items():
                _play_alone(owner, action, changes)
            spans = [_frames(action) for action in cast.values()]
            frames = range(min(span.start for span in spans), max(span.stop for span in spans))
            return self._clip(name, self._play(list(dict.fromkeys(nodes)), frames), len(frames) - 1)

    def _play(self, nodes: Sequence[Node], frames: range) -> Tracks:
        """The properties that ever differ from the node's own."""
        tracks: Tracks = {}
        still = {node: node.local().copy() for node in nodes}
        poses = {node: take_apart(node.matrix(), node.transform) for node in nodes}
        history: dict[Node, list[tuple[Numbers, ...]]] = {node: [] for node in nodes}
        for frame in frames:
            self._scene.frame_set(frame)
            for node in nodes:
                if (local := node.local()) != still[node]:
                    still[node], poses[node] = local.copy(), take_apart(node.matrix(), poses[node])
                mix = weights(node.shape_keys.evaluated_get(self._tree.depsgraph)) if node.shape_keys else ()
                history[node].append((*poses[node], *zip(mix)) if mix else poses[node])

        for node, states in history.items():
            targets: list[Target] = [(node, name, None) for name in node.transform._fields]
            targets += [(node, "morphweight", morph) for morph in range(len(node.weights))]
            own = (*node.transform, *zip(node.weights))
            for target, usual, values in zip(targets, own, zip(*states, strict=True), strict=True):
                if all(alike(usual, value) for value in set(values)):
                    continue
                if target[1] == "shear":
                    self._notes.add(node.name, "its shear changes, which a clip cannot carry")
                else:
                    tracks[target] = list(values)
        return tracks

    def _clip(self, name: str, tracks: Tracks, last: int) -> str:
        moving = {node for node, what, _ in tracks if what != "morphweight"}
        for node in self._tree.of_object.values():
            if node.armature and moving & (node.lineage() ^ node.armature.lineage()):
                self._notes.add(node.name, "it moves apart from its armature in Blender, but will follow it")
        channels = []
        for (node, what, morph), values in tracks.items():
            frames = _corners(values)
            times = tag("time", rows([frame / self._rate for frame in frames], len(frames)))
            keys = tag("value", rows([n for frame in frames for n in values[frame]], len(values[0]), "%.7g"))
            channels.append(
                tag("channel", times + keys, surface=node.label, property=what, morph=morph, size=len(frames))
            )
        return tag("clip", "".join(channels), name=name, duration=last / self._rate)


def _corners(values: Sequence[Numbers]) -> list[int]:
    """The frames that need a key: not those inside a stretch where nothing changes."""
    frames = [0]
    for frame in range(1, len(values)):
        if not alike(values[frames[-1]], values[frame]):
            frames += [frame] if frames[-1] == frame - 1 else [frame - 1, frame]
    return frames


def _frames(action: Action) -> range:
    start, end = action.frame_range
    return range(math.floor(start + 0.01), max(math.ceil(end - 0.01), math.floor(start + 0.01)) + 1)


def _active(owner: ID) -> Action | None:
    return owner.animation_data.action if owner.animation_data else None


def _is_carried(path: str) -> bool:
    return not path.startswith(("hide_", "modifiers", "color"))


def _is_driven(node: Node) -> bool:
    return bool(node.shape_keys and node.shape_keys.animation_data and node.shape_keys.animation_data.drivers)


def _curves(action: Action) -> Iterator[FCurve]:
    if bpy.app.version < (4, 4):
        yield from action.fcurves
        return
    for strip in (strip for layer in action.layers for strip in layer.strips):
        for bag in strip.channelbags:
            yield from bag.fcurves


def _repertoire(owner: ID) -> dict[Action, str]:
    """The actions in its NLA tracks, and those whose bones it has, with the names of their clips."""
    actions: dict[Action, str] = {}
    for track in owner.animation_data.nla_tracks if owner.animation_data else []:
        # Tracks that the user has named alike make one clip, which is how several objects act together.
        named = len(track.strips) == 1 and not track.name.startswith(("NlaTrack", "[Action Stash]"))
        actions |= {s.action: track.name if named else s.action.name for s in track.strips if s.action}
    if isinstance(owner, Object) and owner.pose:
        bones = {bone.path_from_id() for bone in owner.pose.bones}
        for action in bpy.data.actions:
            paths = (curve.data_path for curve in _curves(action))
            keyed = {path.partition('"]')[0] + '"]' for path in paths if path.startswith("pose.bones")}
            if keyed and (keyed <= bones or action == _active(owner)):
                actions.setdefault(action, action.name)
    return actions


def _play_alone(owner: ID, action: Action, changes: Changes) -> None:
    """Makes the action all that moves its owner, from the rest pose."""
    if isinstance(owner, Object):
        for name in REST:
            changes.keep(owner, name)
        for bone in owner.pose.bones if owner.pose else []:
            for name, value in REST.items():
                changes.keep(bone, name)
                setattr(bone, name, value)
    else:
        for block in owner.key_blocks:
            changes.keep(block, "value")
    if not owner.animation_data:
        owner.animation_data_create()
        changes.callback(owner.animation_data_clear)
    data = owner.animation_data
    changes.set(data, "use_tweak_mode", False)
    changes.set(data, "use_nla", False)
    if data.action == action:
        return
    # Since 4.4 an action has a slot for each owner.
    if hasattr(data, "action_slot") and data.action:
        changes.keep(data, "action_slot")
    changes.set(data, "action", action)
    if hasattr(data, "action_slot"):
        strips = (strip for track in data.nla_tracks for strip in track.strips if strip.action == action)
        slots = [*(strip.action_slot for strip in strips), data.action_slot, *data.action_suitable_slots]
        data.action_slot = next(filter(None, slots), None)
