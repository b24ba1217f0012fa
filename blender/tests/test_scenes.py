"""Objects, meshes, cameras and lights."""

import subprocess
import sys
from pathlib import Path
from unittest import mock

import bpy
import numpy
from stage import (
    BLUE,
    GREEN,
    HEIGHT,
    RED,
    WIDTH,
    Stage,
    add,
    changed,
    character,
    info,
    material,
    parse,
    pixels,
    quarters,
    shape,
)

from io_scene_cerium import menu_entry


class Scenes(Stage):
    def test_the_menu_offers_the_operator(self):
        self.assertIn(menu_entry, bpy.types.TOPBAR_MT_file_export.draw._draw_funcs)
        menu = mock.Mock()
        menu_entry(menu, None)
        menu.layout.operator.assert_called_once_with("export_scene.cerium", text="Cerium (.xml)")

    def test_the_default_cube(self):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        file = self.export()
        self.assertEqual((self.notes, info(file)["triangles"], info(file)["cameras"]), ([], 12, 1))
        picture = self.draw(file)
        self.assert_alike(picture, self.draw(self.export_gltf()))
        # Its top, its right and its left, in the order of their nearness to the lamp's rays.
        top, right, left = (picture[y, x, 0] for x, y in [(160, 57), (180, 100), (140, 100)])
        self.assertTrue(top > right > left > 0, (top, right, left))

    def test_each_camera_sees_what_blender_renders(self):
        shape("monkey", material(image=quarters(), unlit=True), location=(1, 0.5, 0.3), scale=(1.5, 1.5, 1.5))
        self.scene.camera = add(
            "Last", bpy.data.cameras.new("Last"), parent=self.scene.camera, location=(1, 0, 0)
        )
        changed(
            self.scene.render, engine="CYCLES", resolution_x=WIDTH, resolution_y=HEIGHT, dither_intensity=0
        )
        changed(self.scene.cycles, samples=1, use_denoising=False, filter_width=0.01)
        changed(self.scene, world=None).view_settings.view_transform = "Standard"
        self.scene.render.filepath = str(self.folder / "cycles.png")
        for lens in [{"lens": 40}, {"sensor_fit": "VERTICAL"}, {"type": "ORTHO", "sensor_fit": "AUTO"}]:
            changed(self.scene.camera.data, **lens)
            bpy.data.materials["Paint"].node_tree.nodes["Image"].interpolation = "Closest"
            bpy.ops.render.render(write_still=True)
            self.assert_alike(
                self.draw(self.export(), "--scale", "off"), pixels(self.scene.render.filepath), 0.01
            )

    def test_a_varied_scene_draws_as_its_gltf_does(self):
        paints = [material(RED), material(image=quarters()), material(BLUE)]
        table = shape(
            "cube", paints[1], location=(0, 0, -1.2), scale=(2.5, 2, 0.1), rotation_euler=(0, 0, 0.3)
        )
        table.modifiers.new("Bevel", "BEVEL")
        ball = shape("uv_sphere", *paints, smooth=True, location=(-1.5, -1, 0), scale=(0.6, 0.6, 0.6))
        twin = add("Twin", ball.data, parent=ball, location=(0, 2.5, 0.5), scale=(-1, 1, 1.5))
        changed(twin.material_slots[0], link="OBJECT").material = material(GREEN)
        shape("cylinder", paints[2], location=(1.5, 1.2, -0.4), scale=(0.5, 0.5, 0.7))
        monkey = shape("monkey", paints[1], smooth=True, location=(1, -1, 0), scale=(0.7, 0.7, 0.7))
        monkey.modifiers.new("Smooth", "SUBSURF")
        concave = bpy.data.meshes.new("Concave")
        concave.from_pydata([(0, 0, 0), (2, 0, 0), (2, 2, 0), (1, 0.3, 0), (0, 2, 0)], [], [range(5)])
        concave.materials.append(paints[0])
        add("Concave", concave, location=(-1, 1.5, 0.8))
        add("Sun", changed(bpy.data.lights.new("Sun", "SUN"), energy=2), rotation_euler=(0.5, 0.3, 0))
        add(
            "Spot",
            changed(bpy.data.lights.new("Spot", "SPOT"), energy=500, color=(1, 0.5, 0)),
            location=(1, -1, 4),
        )
        add("Lamp", changed(bpy.data.lights.new("Lamp", "POINT"), energy=200), location=(3, -3, 1))
        file, gltf = self.export(), self.export_gltf()
        self.assertEqual((self.notes, info(file)["triangles"]), ([], info(gltf)["triangles"]))
        self.assert_alike(self.draw(file), self.draw(gltf))

    def test_text_instances_and_shear_stand_where_blender_has_them(self):
        add(
            "Words",
            changed(bpy.data.curves.new("Words", "FONT"), body="Ce", extrude=0.1),
            location=(-2, -2, 0),
        )
        bpy.ops.object.metaball_add(location=(0, 3, 0), radius=1)
        stretched = add("Stretched", scale=(2, 1, 0.5))
        child = shape("cube", parent=stretched, rotation_euler=(0.4, 0.5, 0.6), scale=(0.4, 0.4, 0.4))
        child.constraints.new("LIMIT_LOCATION")
        group = bpy.data.collections.new("Group")
        group.objects.link(child)
        for x in (-3, 2):
            add("Copy", instance_type="COLLECTION", instance_collection=group, location=(x, 0, 1))
        view = ("--eye=3,5,7", "--target=0,0,0")
        file, frozen = self.export(), self.frozen(1)
        self.assertEqual((self.notes, info(file)["triangles"]), ([], info(frozen)["triangles"]))
        self.assert_alike(self.draw(file, *view), self.draw(frozen, *view))

    def test_linked_duplicates_share_a_mesh(self):
        first = shape("monkey")
        for x in range(9):
            add("Twin", first.data, location=(x, 0, 0))
        counts = info(self.export())
        self.assertEqual((counts["meshes"], counts["triangles"]), (1, 9680))

    def test_names_stay_text(self):
        above = None
        names = ["NULL", '<地球 & "月">', "a\tb"]
        for name in names:
            above = shape("cube", name=name, parent=above)
        file = self.export(cameras=False)
        self.assertEqual([surface.get("name") for surface in parse(file).iter("surface")], names)
        self.assertEqual(info(file)["triangles"], 36)

    def test_what_is_left_out_is_told(self):
        shape("cube", name="Secret", hide_render=True)
        shape("cube", name="Child", parent=bpy.data.objects["Secret"]).modifiers.new("Wave", "WAVE")
        shape("circle", name="Ring")
        add("Horn", bpy.data.speakers.new("Horn"))
        add("Panel", bpy.data.lights.new("Panel", "AREA"))
        self.assertEqual(info(self.export())["triangles"], 12)
        for words in [
            ("Secret", "hidden"),
            ("Child", "Wave"),
            ("Ring", "faces"),
            ("Horn",),
            ("Panel", "spot"),
        ]:
            self.assert_noted(*words)

    def test_the_selection_alone_with_its_unfinished_edits(self):
        shape("monkey")
        shape("cube")
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.subdivide()
        self.assertEqual(info(self.export(selected=True))["triangles"], 48)
        self.assertEqual(bpy.context.object.mode, "EDIT")

    def test_a_failure_leaves_the_old_file(self):
        cube = shape("cube", name="Hull")
        before = self.export().read_bytes()
        cube.data.vertices[0].co.x = numpy.nan
        self.assertRaisesRegex(RuntimeError, "Hull.*NaN", self.export)
        cube.data.vertices[0].co.x = 0
        self.assertRaisesRegex(RuntimeError, "folder.xml: cannot write", self.export, "no/folder.xml")
        self.assertEqual([file.read_bytes() for file in self.folder.iterdir()], [before])

    def test_the_command_line_in_a_blender_without_numpy(self):
        _, body = character()
        bpy.data.images["Quarters"].pack()
        body.shape_key_add()
        changed(body.shape_key_add(), value=1).data[0].co.x += 1
        blend, script = str(self.folder / "a.blend"), str(Path(__file__).parents[1] / "export.py")
        bpy.ops.wm.save_as_mainfile(filepath=blend)
        code = f"import runpy, sys; sys.modules['numpy'] = None; runpy.run_path({script!r})"
        as_module = [
            sys.executable,
            "-c",
            f"import bpy; bpy.ops.wm.open_mainfile(filepath={blend!r}); {code}",
        ]
        as_program = [bpy.app.binary_path, "--background", blend, "--python-expr", code]
        plain = self.folder / "plain.xml"
        subprocess.run(
            [*(as_program if bpy.app.binary_path else as_module), "--", plain, "--no-cameras"], check=True
        )
        self.assert_alike(self.draw(plain), self.draw(self.export(cameras=False)))
