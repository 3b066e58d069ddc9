"""Builds the small glTF files whose pictures can be worked out on paper."""

import io
import json
import struct

import numpy as np
from PIL import Image

# Both look down -Z from z = 4, and see the square from -1 to 1 of the plane z = 0.
ORTHO = ("--eye", "0,0,4", "--target", "0,0,0", "--ortho", 2)
PERSPECTIVE = ("--eye", "0,0,4", "--target", "0,0,0", "--fov", np.degrees(2 * np.arctan(1 / 4)))
TRANSPARENT = ("--background", "transparent")

QUAD_UV = np.array([[0, 1], [1, 1], [1, 0], [0, 1], [1, 0], [0, 0]], float)
NEAREST, LINEAR, TRILINEAR = 9728, 9729, 9987
REPEAT, CLAMP, MIRROR = 10497, 33071, 33648


def quad(left=-1, right=1, bottom=-1, top=1, z=0):
    """Two triangles that face +Z."""
    return np.array([[left + u * (right - left), top + v * (bottom - top), z] for u, v in QUAD_UV], float)


def column(index, count, z=0):
    """One of `count` upright stripes that fill the view."""
    return quad(-1 + 2 * index / count, -1 + 2 * (index + 1) / count, z=z)


def columns(image, count):
    """The pixel in the middle of each stripe."""
    return image[len(image) // 2, (2 * np.arange(count) + 1) * image.shape[1] // (2 * count)]


def sphere(segments=24):
    """The triangles of the unit sphere, which are also its normals."""
    phi, theta = np.meshgrid(np.linspace(0, np.pi, segments + 1), np.linspace(0, 2 * np.pi, segments + 1))
    p = np.stack([np.sin(phi) * np.sin(theta), np.cos(phi), np.sin(phi) * np.cos(theta)], -1)
    return np.stack([p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[:-1, :-1], p[1:, 1:], p[1:, :-1]], 2).reshape(-1, 3)


def pixel_centres(size=64):
    """x and y, from -1 to 1, of each pixel of a square picture."""
    steps = (np.arange(size) + 0.5) * 2 / size - 1
    return np.meshgrid(steps, -steps)


def srgb_to_linear(code):
    c = np.asarray(code) / 255
    return np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def environment(tripod, rows=((1, 1, 1),)):
    """Writes a panorama of level bands, top first, and returns the option that lights the scene with it."""
    colors = np.repeat(np.array(rows, float), 32 // len(rows), 0)
    exponent = np.frexp(colors.max(1, keepdims=True))[1]
    rgbe = np.hstack([colors * 256 / 2.0**exponent, exponent + 128]).astype(np.uint8)
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n"
    (tripod.folder / "sky.hdr").write_bytes(header + np.repeat(rgbe[:, None], 64, 1).tobytes())
    return ("--env", "sky.hdr")


class Gltf:
    """Each method adds an item and returns its index. Keywords go into the JSON as they are."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data):
        self.binary += bytes(-len(self.binary) % 4) + data
        return self.add("bufferViews", buffer=0, byteOffset=len(self.binary) - len(data), byteLength=len(data))

    def accessor(self, values, dtype="float32"):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes()),
            componentType={"float32": 5126, "uint32": 5125, "uint16": 5123, "uint8": 5121}[dtype],
            count=len(values),
            type={1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
        )

    def texture(self, pixels, **sampler):
        """Returns what a material refers to it by."""
        png = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(png, "PNG")
        image = self.add("images", bufferView=self.view(png.getvalue()), mimeType="image/png")
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", **sampler))}

    def material(self, color=(1, 1, 1), metallic=0, roughness=1, texture=None, extensions=None, **fields):
        """`extensions` are named without KHR_materials_."""
        pbr = {"baseColorFactor": [*color, 1][:4], "metallicFactor": metallic, "roughnessFactor": roughness}
        pbr |= {"baseColorTexture": texture} if texture else {}
        extensions = {f"KHR_materials_{name}": value for name, value in (extensions or {}).items()}
        return self.add("materials", pbrMetallicRoughness=pbr, extensions=extensions, **fields)

    def unlit(self, color=(1, 1, 1), **fields):
        return self.material(color, extensions={"unlit": {}}, **fields)

    def mesh(self, positions, material, attributes=None, **fields):
        attributes = {"POSITION": positions} | (attributes or {})
        attributes = {k: self.accessor(v, "uint16" if "JOINTS" in k else "float32") for k, v in attributes.items()}
        return self.add("meshes", primitives=[{"attributes": attributes, "material": material, **fields}])

    def draw(self, positions, material, attributes=None, **node):
        """A mesh on a node of its own."""
        return self.add("nodes", mesh=self.mesh(positions, material, attributes), **node)

    def light(self, light, **node):
        lights = self.json.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {"lights": []})["lights"]
        lights.append(light)
        return self.add("nodes", extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **node)

    def animate(self, *tracks, times=(0, 1)):
        """Each track is a JSON pointer and its values at those times."""
        samplers = [{"input": self.accessor(times), "output": self.accessor(values)} for _, values in tracks]
        targets = [{"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": p}}} for p, _ in tracks]
        channels = [{"sampler": i, "target": target} for i, target in enumerate(targets)]
        return self.add("animations", samplers=samplers, channels=channels)

    def save(self, tripod, name="scene.glb"):
        """Returns the name, to use as an argument."""
        nodes = self.json.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", [])}
        binary = self.binary + bytes(4 - len(self.binary) % 4)
        roots = [i for i in range(len(nodes)) if i not in children]
        whole = {"scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(binary)}]} | self.json
        text = json.dumps(whole, default=lambda value: value.tolist()).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
        (tripod.folder / name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return name
