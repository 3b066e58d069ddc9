"""A capture is a function of its request, and says what that was."""

import numpy as np
import pytest
from gltf_builder import QUAD_UV, Gltf, environment, quad, sphere
from splat_reference import ply, random_cloud

OPTIONS = ("--size", "200x120", "--env", "sky.hdr")


@pytest.fixture
def scene(tripod):
    """Textures, masks, ties, blends, glass, a light and an animation, all overlapping."""
    random = np.random.default_rng(5)
    model = Gltf()
    noise = model.texture(random.integers(0, 256, (96, 80, 4)))
    ball = sphere(40)
    materials = [
        model.material(texture=noise, normalTexture=noise, roughness=0.4),
        model.material(texture=noise, alphaMode="MASK", doubleSided=True),
        model.material(texture=noise, alphaMode="BLEND", doubleSided=True),
        model.material(roughness=0.2, extensions={"transmission": {"transmissionFactor": 1}}),
    ]
    for material in materials:
        attributes = {"NORMAL": ball, "TEXCOORD_0": ball[:, :2]}
        model.draw(ball, material, attributes, translation=random.uniform(-1, 1, 3))
        model.draw(quad() * 2, material, {"TEXCOORD_0": QUAD_UV})
    model.light({"type": "point", "intensity": 20}, translation=[1, 2, 3])
    model.animate(("/nodes/0/translation", [[0, 0, 0], [1, 1, 0]]))
    environment(tripod, [(3, 2, 1), (0.1, 0.2, 0.3)])
    return model.save(tripod)


def shoot(tripod, scene, *arguments, **env):
    tripod.run("capture", scene, "-o", "shot.png", *OPTIONS, *arguments, env=env)
    return (tripod.folder / "shot.png").read_bytes()


def test_neither_the_run_nor_the_number_of_threads_changes_a_byte(tripod, scene):
    shots = {shoot(tripod, scene, "--workers", n % 4 + 1, LP_NUM_THREADS=str(n)) for n in (0, 1, 2, 3, 7, 16)}
    assert shots == {shoot(tripod, scene)}


def test_the_state_of_the_cache_changes_no_byte(tripod, scene):
    expected = shoot(tripod, scene)
    cache = tripod.folder / "cache"
    tripod.env["TRIPOD_CACHE_DIR"] = str(cache)

    racers = [tripod.start("capture", scene, "-o", f"{name}.png", *OPTIONS) for name in "ab"]
    assert [(racer.communicate(), racer.returncode)[1] for racer in racers] == [0, 0]
    assert {(tripod.folder / f"{name}.png").read_bytes() for name in "ab"} == {expected}, "cold, two at once"
    assert shoot(tripod, scene) == expected, "warm"

    entries = sorted(path for path in cache.rglob("*") if path.is_file() and path.stat().st_size > 0)
    assert len(entries) > 3
    for index, entry in enumerate(entries):
        data = bytearray(entry.read_bytes())
        data[len(data) // 2] ^= 0xFF
        entry.write_bytes([data, data[: len(data) // 2], b""][index % 3])
    assert shoot(tripod, scene) == expected, "corrupt"

    # Not even root can make a folder inside a file.
    assert shoot(tripod, scene, TRIPOD_CACHE_DIR=str(tripod.folder / scene / "cache")) == expected, "unwritable"


def test_the_cache_follows_a_files_content_and_not_its_name(tripod, scene):
    before = shoot(tripod, scene)
    environment(tripod, [(1, 2, 3), (0.1, 0.2, 0.3)])
    assert shoot(tripod, scene) != before


def test_a_frame_is_the_same_alone_as_in_a_strip(tripod, scene):
    tripod.run("capture", scene, "-o", "{frame}.png", *OPTIONS, "--turntable", 90, "--strip", "10-30/10")
    frames = [(tripod.folder / f"00{frame}.png").read_bytes() for frame in (10, 20, 30)]
    assert len(set(frames)) == 3
    assert shoot(tripod, scene, "--turntable", 90, "--frames", 21) == frames[1]


def test_frames_that_cannot_matter_are_not_rendered(tripod, scene):
    report = tripod.json("capture", scene, "-o", "shot.png", *OPTIONS, "--frames", 100000)
    assert (report["frames"], report["captures"][0]["frame"]) == (100000, 99999)
    assert report["counters"]["frames_rendered"] == 1


def test_a_picture_records_enough_to_make_it_again_and_no_folder(tripod, scene):
    look = ("--size", "90x60", "--orbit=-20,80", "--exposure", 1, "--frames", 7, "--env", tripod.folder / "sky.hdr")
    report = tripod.json("capture", tripod.folder / scene, "-o", tripod.folder / "first.png", *look)
    first = (tripod.folder / "first.png").read_bytes()
    assert tripod.folder.name.encode() not in first and b"tIME" not in first

    info = tripod.json("info", "first.png")
    assert info["device"] == report["device"]
    assert info["version"] in tripod.run("--version").stdout
    file = info["request"].pop("file")
    tripod.run("capture", file, "-o", "second.png", *(f"--{name}={value}" for name, value in info["request"].items()))
    assert (tripod.folder / "second.png").read_bytes() == first


def test_the_order_in_which_cutouts_meet_a_pixel_changes_nothing(tripod):
    pictures = []
    for order in (1, -1):
        random = np.random.default_rng(3)
        model = Gltf()
        leaves = model.material(
            texture=model.texture(random.integers(0, 256, (64, 64, 4))), alphaMode="MASK", doubleSided=True
        )
        for corners in random.uniform(-1, 1, (12, 3, 3))[::order]:
            model.draw(corners, leaves, {"TEXCOORD_0": corners[:, :2]})
        pictures.append(tripod.picture(model.save(tripod), "--eye", "0,0,3", "--target", "0,0,0"))
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("light", [(), ("--sun", "30,20")])
def test_a_crowd_out_of_view_changes_no_pixel(tripod, light):
    """Past some thousands of instances, the software device reads them in another way."""
    script = """
    local pixels = {}
    for i = 1, 3 * 64 do pixels[i] = math.random() end
    local texture = { size = { 8, 8 }, pixels = pixels }
    local looks = { {}, { baseColorTexture = texture }, { normalTexture = texture }, { baseColor = { 1, 0, 0, 0.5 } } }
    for i = 0, 399 do
      local shape = i % 3 == 0 and scene.box or scene.torus
      shape { position = { i % 20 - 9.5, i // 20 - 9.5, 0 }, rotation = { i, 7 * i, 0 }, material = looks[i % 4 + 1] }
    end
    local crowd = {}
    for i = 1, COUNT do crowd[i] = { position = { 100, 0, 0 } } end
    scene.plane { instances = crowd }
    scene.box { size = { 20, 20, 0.1 }, position = { 0, 0, -2 } }"""
    view = ("--eye", "0,0,25", "--target", "0,0,0", *light)
    few, many = (tripod.values(tripod.write("scene.lua", script.replace("COUNT", n)), *view) for n in ("1", "30000"))
    assert len(np.unique(few)) > 1000
    assert np.array_equal(few, many)


@pytest.mark.parametrize(
    "extra", ["", "colors = { 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1 }", "material = { anisotropy = 1 }"]
)
def test_a_crowd_without_textures_keeps_its_vertex_colours_and_its_grain(tripod, extra):
    script = """
    local crowd = {}
    for i = 1, COUNT do crowd[i] = { position = { 100, 0, 0 } } end
    scene.plane { instances = crowd }
    scene.mesh { positions = { -1, -1, 0, 1, -1, 0, 0, 1, 0 }, uvs = { 0, 0, 1, 0, 0, 1 }, EXTRA }"""
    scenes = (script.replace("EXTRA", extra).replace("COUNT", n) for n in ("1", "30000"))
    few, many = (tripod.values(tripod.write("scene.lua", s), "--eye", "0,0,3", "--target", "0,0,0") for s in scenes)
    assert len(np.unique(few)) > 100 and np.allclose(few, many, rtol=1e-5)


def test_each_instance_in_a_crowd_keeps_its_own_motion_splats_and_baked_light(tripod):
    """The software device then lays instances out by where they are, which here is against their order."""
    (tripod.folder / "cloud.ply").write_bytes(ply(random_cloud(50).columns()))
    script = """
    scene.load("cloud.ply", { position = { 6, 0, 0 } })
    for i = 1, 4 do scene.box { position = { 5 - 2 * i, 0, 0 }, size = 0.4 * i } end
    ball = scene.sphere { position = { -6, 0, 0 } }
    local crowd = {}
    for i = 1, COUNT do crowd[i] = { position = { -9, -9, -9 } } end
    scene.plane { instances = crowd, visible = false }
    function update(dt, time) ball.position = { -6, 20 * time, 0 } end"""
    view = ("--eye", "0,3,18", "--target", "0,0,0", "--frames", 2, "--lightmap", "scene.lightmap")
    results = []
    for count in ("1", "30000"):
        scene = tripod.write("scene.lua", script.replace("COUNT", count))
        tripod.run("bake", scene, "-o", "scene.lightmap", "--resolution", 64)
        results.append(tripod.passes(scene, ["final", "motion", "lightmap"], *view))
    for few, many in zip(*results, strict=True):
        assert len(np.unique(few)) > 1 and np.array_equal(few, many)


def test_lists_that_overflow_lose_nothing(tripod):
    """They are found too short after the ball's small triangles have written their samples."""
    model = Gltf()
    model.draw(sphere(150), model.material(), translation=[-1.2, 0, 0])
    view = ("--eye", "0,0,6", "--target", "0,0,0", "--size", "64x64")
    alone = tripod.picture(model.save(tripod), *view)[:, :32]
    glass = model.material((1, 0, 0, 0.02), alphaMode="BLEND")
    for depth in range(400):
        model.draw(quad(), glass, translation=[1.2, 0, -depth / 1000])
    assert tripod.json("capture", model.save(tripod), *view, "-o", "both.png")["counters"]["list_overflows"] > 0
    assert np.array_equal(tripod.load("both.png")[:, :32], alone) and len(np.unique(alone)) > 50


def test_a_first_capture_of_a_plain_model_needs_no_shader_compiler(tripod):
    def libraries_loaded(**material):
        model = Gltf()
        model.draw(quad(), model.material(**material))
        cold = {"TRIPOD_CACHE_MB": "0", "LD_DEBUG": "files"}
        return tripod.run("capture", model.save(tripod), "-o", "shot.png", "--size", "16x16", env=cold).stderr

    assert "libshaderc" not in libraries_loaded(alphaMode="MASK")
    assert "libshaderc" in libraries_loaded(extensions={"sheen": {"sheenColorFactor": [1, 1, 1]}})
