"""Images and materials."""

import base64

import bpy
from stage import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    Stage,
    changed,
    info,
    material,
    node,
    parse,
    quarters,
    saved,
    shape,
    socket,
)

FROM_ABOVE = ("--eye=0,4,0", "--target=0,0,0")


class Images(Stage):
    def test_fifty_objects_with_one_texture_give_one_image(self):
        image = saved(quarters(), self.folder / "wood.png")
        for index in range(50):
            shape("cube", material(image=image), location=(index, 0, 0)).data.vertices[0].co.z -= index / 50
        root = parse(self.export())
        self.assertEqual((len(root.findall("surface/imageflag")), len(root.findall(".//image"))), (50, 1))
        self.assertEqual(base64.b64decode(root[-1].text), (self.folder / "wood.png").read_bytes())

    def test_equal_images_are_one_and_others_stay_apart_under_one_name(self):
        library = str(self.folder / "library.blend")
        other = saved(quarters(colours=[BLUE] * 4), self.folder / "blue.png")
        bpy.data.libraries.write(library, {changed(other, name="wood.png")})
        bpy.data.images.remove(other)
        with bpy.data.libraries.load(library, link=True) as (_, linked):
            linked.images = ["wood.png"]
        wood, copy = (saved(quarters(), self.folder / name) for name in ("wood.png", "copy.png"))
        copy.pack()
        (self.folder / "copy.png").unlink()
        for index, image in enumerate([wood, copy, *linked.images]):
            shape("plane", material(image=image), name=str(index)).data.vertices[0].co.z = index
        self.assertEqual(wood.name, linked.images[0].name)
        file = self.export()
        first, second, third = (flag.get("name") for flag in parse(file).iter("imageflag"))
        self.assertTrue(first == second != third)
        self.assertEqual((self.notes, info(file)["textures"]), ([], 2))

    def test_every_kind_of_image_keeps_its_colours_and_its_way_up(self):
        colours = (RED, GREEN, BLUE, (0.5, 0.5, 0.5, 1))
        paint = material(image=quarters(colours=colours), unlit=True)
        shape("plane", paint)
        painted = saved(quarters(colours=[WHITE] * 4), self.folder / "painted.png")
        painted.pixels = quarters(colours=colours).pixels[:]
        linear = bpy.data.images.new("Linear", 16, 16, float_buffer=True)
        linear.pixels = quarters(colours=colours).pixels[:]
        linear.pixels = [0.2158 if 0 < value < 1 else value for value in linear.pixels[:]]
        files = [
            saved(quarters(colours=colours), self.folder / kind, kind) for kind in ("TARGA", "TIFF", "BMP")
        ]
        for image in [paint.node_tree.nodes["Image"].image, painted, linear, *files]:
            paint.node_tree.nodes["Image"].image = image
            picture = self.draw(self.export(), *FROM_ABOVE)
            found = [picture[y, x] for y in (70, 110) for x in (140, 180)]
            for pixel, expected in zip(
                found, [(255, 0, 0), (0, 255, 0), (0, 0, 255), (128,) * 3], strict=True
            ):
                self.assertLessEqual(abs(pixel - expected).max(), 1, image.name)
        self.assertTrue(painted.is_dirty)

    def test_a_missing_image_is_told(self):
        image = saved(quarters(), self.folder / "gone.png")
        (self.folder / "gone.png").unlink()
        shape("cube", material(image=image))
        self.assertEqual(info(self.export())["textures"], 0)
        self.assert_noted("gone.png", "missing")


class Materials(Stage):
    def assert_as_gltf(self):
        self.assert_alike(self.draw(self.export(), *FROM_ABOVE), self.draw(self.export_gltf(), *FROM_ABOVE))
        self.assertEqual(self.notes, [])

    def test_a_mapping_node_and_a_second_uv_map(self):
        paint = material(image=quarters())
        plane = shape("plane", paint)
        for corner in plane.data.uv_layers.new(name="Second").data:
            corner.uv.x = 1 - corner.uv.x * 0.7
        mapping = node(paint, "Mapping", paint.node_tree.nodes["Image"].inputs["Vector"])
        for index, value in enumerate([(0.2, 0.1, 0), (0, 0, 0.4), (2, 2, 1)]):
            mapping.inputs[index + 1].default_value = value
        node(paint, "UVMap", mapping.inputs["Vector"], uv_map="Second")
        self.assert_as_gltf()

    def test_vertex_colours(self):
        paint = material(unlit=True)
        mesh = shape("plane", paint).data
        dye = node(paint, "VertexColor", paint.node_tree.nodes["Emission"].inputs[0])
        # The plane's corners go round; its vertices go row by row.
        for kind, domain, colours in [
            ("BYTE_COLOR", "CORNER", (RED, GREEN, BLUE, WHITE)),
            ("FLOAT_COLOR", "POINT", (RED, GREEN, WHITE, BLUE)),
        ]:
            for entry, colour in zip(
                mesh.color_attributes.new(domain, kind, domain).data, colours, strict=True
            ):
                entry.color = colour
            dye.layer_name = domain
            picture = self.draw(self.export(), *FROM_ABOVE)
            corners = [tuple(picture[y, x] > 128) for x, y in [(110, 140), (210, 140), (210, 40), (110, 40)]]
            self.assertEqual(corners, [colour[:3] for colour in (RED, GREEN, BLUE, WHITE)])

    def test_glass_and_cut_outs(self):
        glass, leaf = material(BLUE), material(image=quarters(colours=(RED, (0, 1, 0, 0.2), WHITE, GREEN)))
        socket(glass, "Alpha").default_value = 0.5
        alpha = socket(leaf, "Alpha")
        if bpy.app.version < (4, 2):
            glass.blend_method, leaf.blend_method = "BLEND", "CLIP"
        else:
            alpha = node(leaf, "Math", alpha, operation="ROUND").inputs[0]
        leaf.node_tree.links.new(leaf.node_tree.nodes["Image"].outputs["Alpha"], alpha)
        shape("plane", leaf)
        shape("plane", glass, location=(1, 0.5, 0.2))
        self.assert_as_gltf()
        kinds = {element.get("alpha") for element in parse(self.export()).iter("material")}
        self.assertEqual(kinds, {"blend", "cutout"})

    def test_nodes_that_cannot_be_followed_are_told(self):
        noise, graded = changed(material(), name="Marble"), changed(material(), name="Graded")
        node(noise, "TexNoise", socket(noise, "Base Color"))
        gamma = node(graded, "Gamma", socket(graded, "Base Color"))
        node(graded, "TexImage", gamma.inputs[0], image=quarters())
        shape("cube", noise, graded)
        self.assertEqual(info(self.export())["textures"], 1)
        self.assert_noted("Marble", "Noise Texture", "bake")
        self.assert_noted("Graded", "Gamma")
