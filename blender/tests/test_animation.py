"""Clips, held against the poses that Blender itself gives."""

import bpy
from stage import RED, Stage, add, changed, character, info, key, material, shape

VIEW = ("--eye=4,2,5", "--target=0,0,0")


class Animation(Stage):
    def assert_follows_blender(self, file, frames, *flags, first=0):
        for frame in frames:
            ours = self.draw(file, "--time", (frame - first) / 24, *VIEW, *flags)
            # Blender finds normals anew from the bent faces, where a skin turns the old ones.
            self.assert_alike(ours, self.draw(self.frozen(frame), *VIEW), 0.05)

    def test_a_character_walks(self):
        character()
        file = self.export()
        self.assertEqual((self.notes, info(file)["clips"]), ([], [{"name": "Walk", "seconds": 1.0}]))
        self.assert_follows_blender(file, [0, 5, 12])
        # Blender 3.4's glTF exporter misplaces a child of a posed bone.
        bpy.data.objects.remove(bpy.data.objects["Hat"])
        file, gltf = self.export(), self.export_gltf()
        for time in (0.1, 0.5):
            self.assert_alike(self.draw(file, "--time", time), self.draw(gltf, "--time", time))

    def test_a_skin_with_loose_vertices_a_modifier_and_a_hidden_rig(self):
        armature, body = character()
        for group in body.vertex_groups:
            group.remove(
                [vertex.index for vertex in body.data.vertices if vertex.co.x > 0.45 and vertex.co.z > 1.4]
            )
        changed(body, location=(0.1, 0, 0.1), scale=(1.1, 1, 1)).modifiers.new(
            "Thick", "DISPLACE"
        ).strength = 0.01
        changed(armature, scale=(1.2, 1.2, 1.2)).hide_set(True)
        key(armature, "location", {0: (0, 0, -2), 24: (0, -2, -2)})
        self.assert_follows_blender(self.export(), [0, 9])
        self.assertEqual(self.notes, [])
        body.parent = None
        self.export()
        self.assert_noted("Body", "apart from its armature")

    def test_each_action_is_a_clip_and_the_scene_is_left_as_it_was(self):
        armature, body = character()
        data, walk = armature.animation_data, armature.animation_data.action
        data.action = None
        key(armature.pose.bones["Spine"], "location", {5: (0, 0, 0), 11: (0, 1, 0), 17: (0, 0, 0.3)})
        jump, data.action = changed(data.action, name="Jump"), walk
        self.scene.frame_set(7)

        def state():
            return self.scene.frame_current, data.action, [bone.matrix.copy() for bone in armature.pose.bones]

        before = state()
        file = self.export()
        bpy.context.view_layer.update()
        self.assertEqual((state(), body.modifiers[0].show_viewport), (before, True))
        self.assertEqual(
            info(file)["clips"], [{"name": "Walk", "seconds": 1.0}, {"name": "Jump", "seconds": 0.5}]
        )
        data.action = jump
        for bone in armature.pose.bones:
            bone.rotation_euler = (0, 0, 0)
        self.assert_follows_blender(file, [11], "--clip", "Jump", first=5)

    def test_objects_constraints_and_a_wheel_on_a_stretched_body(self):
        body = shape("cube", material(RED), scale=(1.5, 0.6, 0.3))
        key(body, "location", {1: (-1, 0, 0), 30: (1, 0, 0.5)})
        bpy.context.view_layer.update()
        wheel = shape(
            "cube", parent=body, matrix_parent_inverse=body.matrix_world.inverted(), scale=(0.6, 0.2, 0.6)
        )
        key(changed(wheel, location=(0, -0.9, 0)), "rotation_euler", {1: (0, 0, 0), 30: (0, 14, 0)})
        shape("cone", location=(0, 0, 1.5), scale=(0.4, 0.4, 0.6)).constraints.new("TRACK_TO").target = wheel
        seed = add("Seed", location=(2, 0, -1), rotation_euler=(1, 2, 3))
        key(seed, "scale", {1: (0, 0, 0), 20: (0.7, 0.7, 0.7)})
        shape("monkey", parent=seed)
        file = self.export()
        self.assertEqual((self.notes, [clip["name"] for clip in info(file)["clips"]]), ([], ["Scene"]))
        self.assert_follows_blender(file, [1, 2, 14, 27], first=1)

    def test_shape_keys_pass_through_modifiers(self):
        cube = shape("cube", location=(0, 0, -0.5))
        cube.modifiers.new("Smooth", "SUBSURF")
        _, tall, wide = (cube.shape_key_add(name=name, from_mix=False) for name in ("Basis", "Tall", "Wide"))
        tall.data[7].co.z += 2
        wide.data[4].co.x += 1
        wide.value = 0.5
        key(tall, "value", {1: 0, 25: 1, 30: 0})
        file = self.export()
        self.assertEqual((self.notes, cube.show_only_shape_key), ([], False))
        outline = self.draw(file, "--time", 1, *VIEW).any(axis=2, keepdims=True) * 255
        self.assert_alike(outline, self.draw(self.frozen(25), *VIEW).any(axis=2, keepdims=True) * 255)
        self.assertGreater(outline.sum(), self.draw(file, *VIEW).any(axis=2).sum() * 255 * 1.1)

    def test_tracks_of_one_name_make_one_clip(self):
        for side in (-1, 1):
            door = shape("cube", location=(side, 0, 0))
            key(door, "location", {1: (side, 0, 0), 13: (2 * side, 0, 0), 19 + 6 * side: (2 * side, 0, 1)})
            track = changed(door.animation_data.nla_tracks.new(), name="Open", mute=True)
            track.strips.new("Slide", 1, door.animation_data.action)
            door.animation_data.action = None
        file = self.export()
        self.assertEqual(info(file)["clips"], [{"name": "Open", "seconds": 1.0}])
        for door in self.scene.objects:
            if door.animation_data:
                door.animation_data.nla_tracks[0].mute = False
        self.assert_follows_blender(file, [7, 20], first=1)

    def test_a_still_scene_has_no_clip(self):
        shape("cube").constraints.new("TRACK_TO").target = self.scene.camera
        self.assertEqual(info(self.export())["clips"], [])
