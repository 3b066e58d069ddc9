"""No false success: each failure has its exit code, names its cause and loses nothing."""

import json
import resource
import socket

import numpy as np
import pytest
from gltf_builder import ORTHO, QUAD_UV, Gltf, quad
from PIL import Image


def panel():
    model = Gltf()
    model.draw(quad(), model.unlit(texture=model.texture([[[0, 255, 0]]])), {"TEXCOORD_0": QUAD_UV})
    return model


def panel_with_image(tripod, uri, name="scene.glb"):
    model = panel()
    model.json["images"] = [{"uri": uri}]
    return model.save(tripod, name)


def refusal(tripod, scene, *arguments, code=2, **options):
    """The message, once it is known that the earlier picture is intact and that nothing was left beside it."""
    tripod.write("out/shot.png", "earlier")
    done = tripod.run(
        "capture", scene, "-o", "out/shot.png", "--size", "64x64", "--json", *arguments, code=code, **options
    )
    assert [path.read_text() for path in (tripod.folder / "out").iterdir()] == ["earlier"]
    error = json.loads(done.stdout)["error"]
    assert error["code"] == code and error["message"] in done.stderr
    return error["message"]


@pytest.mark.parametrize("kept", [0, 10, 100, -10])
def test_a_truncated_file_is_refused(tripod, kept):
    path = tripod.folder / panel().save(tripod)
    path.write_bytes(path.read_bytes()[:kept])
    message = refusal(tripod, path.name)
    assert "scene.glb" in message and ("truncated" in message or "empty" in message)


def test_a_missing_scene_or_environment_is_named(tripod):
    assert "gone.glb: cannot read" in refusal(tripod, "gone.glb")
    assert "gone.hdr: cannot read" in refusal(tripod, panel().save(tripod), "--env", "gone.hdr")


def test_a_missing_texture_is_refused_or_drawn_in_magenta(tripod):
    scene = panel_with_image(tripod, "oak.png")
    assert all(part in refusal(tripod, scene) for part in [scene, "images[0]", "oak.png", "--allow-missing"])
    report = tripod.json("capture", scene, "-o", "shot.npy", "--size", "8x8", *ORTHO, "--allow-missing")
    assert any("oak.png" in warning for warning in report["warnings"])
    assert np.allclose(np.load(tripod.folder / "shot.npy"), [1, 0, 1, 1], atol=1e-3)


def test_a_truncated_texture_is_refused(tripod):
    Image.effect_noise((64, 64), 50).save(tripod.folder / "oak.png")
    (tripod.folder / "oak.png").write_bytes((tripod.folder / "oak.png").read_bytes()[:2000])
    assert "scene.glb: images[0]" in refusal(tripod, panel_with_image(tripod, "oak.png"))


def test_a_missing_buffer_is_refused_even_where_missing_textures_are_allowed(tripod):
    model = panel()
    model.json["buffers"] = [{"uri": "gone.bin", "byteLength": len(model.binary)}]
    message = refusal(tripod, model.save(tripod), "--allow-missing")
    assert "scene.glb: buffers[0]" in message and "gone.bin" in message


def test_an_index_out_of_range_is_refused(tripod):
    model = panel()
    model.json["meshes"][0]["primitives"][0]["indices"] = model.accessor([0, 1, 77], "uint16")
    message = refusal(tripod, model.save(tripod))
    assert "scene.glb: meshes[0].primitives[0]" in message and "77" in message


def test_an_unknown_extension_is_refused_if_required_and_reported_if_not(tripod):
    model = panel()
    model.json["extensionsUsed"] = ["ACME_fur"]
    report = tripod.json("capture", model.save(tripod), "-o", "shot.png", "--size", "8x8")
    assert any("ACME_fur" in warning for warning in report["warnings"])
    model.json["extensionsRequired"] = ["ACME_fur"]
    assert "ACME_fur" in refusal(tripod, model.save(tripod))


def test_an_eye_at_the_target_is_refused(tripod):
    assert "eye and the target" in refusal(tripod, panel().save(tripod), "--eye", "1,2,3", "--target", "1,2,3")


@pytest.mark.parametrize("output", ["scene.glb/shot.png", "folder.png"])
def test_an_unwritable_output_is_refused(tripod, output):
    (tripod.folder / "folder.png").mkdir()
    done = tripod.run("capture", panel().save(tripod), "-o", output, "--size", "8x8", code=2)
    assert f"{output}: cannot write" in done.stderr


def test_a_write_that_fails_halfway_leaves_the_earlier_picture(tripod):
    scene = panel().save(tripod)
    tripod.picture(scene)
    message = refusal(tripod, scene, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert "shot.png: cannot write" in message


def test_the_scenes_own_texture_is_never_overwritten(tripod):
    Image.new("RGB", (1, 1)).save(tripod.folder / "oak.png")
    tripod.run("capture", panel_with_image(tripod, "oak.png"), "-o", "oak.png", "--size", "8x8", code=2)
    assert tripod.load("oak.png").shape == (1, 1, 4)


@pytest.mark.parametrize("view", ["final", "depth"])
@pytest.mark.parametrize("eye", ["0,0,5", "0,0,-5"], ids=["looking away", "from behind"])
def test_a_view_with_nothing_in_it_is_written_and_exits_4(tripod, eye, view):
    arguments = ("capture", panel().save(tripod), "-o", "shot.png", "--size", "8x8", "--background", "env")
    arguments += ("--eye", eye, "--target", "0,0,9", "--pass", view)
    report = tripod.json(*arguments, code=4)
    assert "nothing is in view" in report["error"]["message"] and report["captures"][0]["coverage"] == 0
    assert (tripod.folder / "shot.png").exists()
    tripod.run(*arguments, "--allow-empty")


def test_a_scene_with_no_geometry_exits_4(tripod):
    scene = tripod.write("empty.gltf", '{"asset": {"version": "2.0"}}')
    assert "no visible geometry" in tripod.run("capture", scene, "-o", "shot.png", "--size", "8x8", code=4).stderr


@pytest.mark.parametrize("uri", ["../oak.png", "..%2Foak.png", "..\\oak.png", "link.png", "{folder}/oak.png"])
def test_a_model_reads_outside_its_folder_only_under_the_asset_root(tripod, uri):
    Image.new("RGB", (1, 1), "red").save(tripod.folder / "oak.png")
    (tripod.folder / "model").mkdir()
    (tripod.folder / "model/link.png").symlink_to("../oak.png")
    scene = panel_with_image(tripod, uri.format(folder=tripod.folder), "model/scene.glb")
    assert "--asset-root" in refusal(tripod, scene)
    assert np.allclose(tripod.values(scene, *ORTHO, "--asset-root", "."), [1, 0, 0, 1], atol=1e-3)


def test_a_model_never_reaches_the_network(tripod):
    with socket.create_server(("127.0.0.1", 0)) as server:
        uri = f"http://127.0.0.1:{server.getsockname()[1]}/oak.png"
        assert "images[0]" in refusal(tripod, panel_with_image(tripod, uri))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_bake_given_as_a_scene_is_named_for_what_it_is(tripod):
    assert "--lightmap" in refusal(tripod, tripod.write("room.lightmap", "any bytes"))
