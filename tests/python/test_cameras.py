"""Exact cameras against the pinhole equations, and batches against single captures."""

import numpy as np
import pytest

import tripod

WIDTH, HEIGHT = 96, 64
K = np.array([[110.0, 0, 39.3], [0, 83.0, 36.9], [0, 0, 1]])
FLIP = np.diag([1.0, -1, -1, 1])


def opencv_pose(seed):
    """A rolled camera that looks roughly at the origin from above."""
    random = np.random.default_rng(seed)
    eye = random.uniform([-3, 2, -3], [3, 4, 3])
    ahead = random.uniform(-0.2, 0.2, 3) - eye
    right = np.cross(ahead, random.normal(size=3))
    axes = np.array([right, np.cross(ahead, right), ahead])
    return np.block([[(axes / np.linalg.norm(axes, axis=1, keepdims=True)).T, eye[:, None]], [0, 0, 0, 1]])


def frustum(near=0.1, far=50):
    """K's, as glFrustum makes it."""
    left, right = (np.array([0, WIDTH]) - 0.5 - K[0, 2]) * near / K[0, 0]
    top, bottom = -(np.array([0, HEIGHT]) - 0.5 - K[1, 2]) * near / K[1, 1]
    return [
        [2 * near / (right - left), 0, (right + left) / (right - left), 0],
        [0, 2 * near / (top - bottom), (top + bottom) / (top - bottom), 0],
        [0, 0, -(far + near) / (far - near), -2 * far * near / (far - near)],
        [0, 0, -1, 0],
    ]


SPELLINGS = {
    "opencv pose": lambda poses: tripod.opencv_cameras(K, poses=poses),
    "opencv extrinsics": lambda poses: tripod.opencv_cameras(
        (110, 83, 39.3, 36.9), extrinsics=np.linalg.inv(poses)[:, :3].astype(np.float32)
    ),
    "opengl intrinsics": lambda poses: tripod.opengl_cameras(poses @ FLIP, intrinsics=(110, 83, 39.8, 37.4)),
    "opengl matrices": lambda poses: tripod.opengl_cameras(
        extrinsics=np.linalg.inv(poses @ FLIP), projection=frustum()
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_known_points_land_where_the_pinhole_equations_put_them(spelling):
    poses = np.array([opencv_pose(seed) for seed in range(3)])
    corners = np.array([[-0.5, 0.1, 0.4], [0.6, 0, 0.3], [0, -0.1, -0.6]])
    scene = tripod.Scene()
    scene.add(tripod.Mesh(corners, [[0, 1, 2]], uvs=[[0, 0], [1, 0], [0, 1]]))
    batch = tripod.batch(scene, SPELLINGS[spelling](poses), size=(WIDTH, HEIGHT), passes=["uv", "depth"])
    for view, pose in enumerate(poses):
        rows, columns = np.nonzero(np.isfinite(batch["depth"][view]))
        assert len(rows) > 100
        points = np.c_[corners[0] + batch["uv"][view, rows, columns] @ (corners[1:] - corners[0]), np.ones(len(rows))]
        seen = (points @ np.linalg.inv(pose).T)[:, :3] @ K.T
        assert np.abs(seen[:, :2] / seen[:, 2:] - np.c_[columns, rows]).max() < 0.01
        assert np.allclose(batch["depth"][view, rows, columns], seen[:, 2], rtol=1e-5)
        clip = points @ batch.view_projections[view].T
        pixels = (clip[:, :2] / clip[:, 3:] * [1, -1] + 1) * [WIDTH / 2, HEIGHT / 2] - 0.5
        assert np.abs(pixels - np.c_[columns, rows]).max() < 0.01
    assert np.allclose(batch.eyes, poses[:, :3, 3], atol=1e-5)


def test_an_orthographic_projection_keeps_its_window_and_clipping_planes():
    scene = tripod.Scene()
    square = tripod.Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
    for place in [(0, 0, -2), (1, 0, -0.5), (-1, 0, -3.5)]:
        scene.add(square, pose=place)
    window = [[0.5, 0, 0, -0.5], [0, 1, 0, -0.5], [0, 0, -1, -2], [0, 0, 0, 1]]  # glOrtho(-1, 3, -0.5, 1.5, 1, 3)
    expected = np.full((16, 16), np.inf)
    expected[4:12, 4:8] = 2
    depth = tripod.capture(scene, pose=np.eye(4), projection=window, size=(16, 16), passes="depth")["depth"]
    assert np.allclose(depth, expected)


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        ({"pose": opencv_pose(0).T}, "transposed"),
        ({"pose": np.diag([2.0, 2, 2, 1])}, "no scale"),
        ({"pose": np.diag([1.0, -1, 1, 1])}, "mirrors"),
        ({"pose": np.full((4, 4), np.nan)}, "not a finite number"),
        ({"intrinsics": K.T}, "camera matrix has the rows"),
        ({"intrinsics": (0, 1, 2, 3)}, "focal lengths"),
        ({"projection": np.transpose(frustum())}, "glFrustum"),
        ({"pose": np.eye(4), "eye": (1, 2, 3)}, "cannot be used together"),
        ({"exposure": 1}, "not an option of a camera"),
    ],
)
def test_a_bad_camera_is_named_with_its_fault(sliding, camera, message):
    with pytest.raises(tripod.InputError, match=f"camera 2: .*{message}"):
        tripod.batch(sliding, [{}, {}, camera, {}], size=(8, 8))


@pytest.mark.filterwarnings("ignore::tripod.RenderWarning")
@pytest.mark.parametrize(
    ("scene", "options"),
    [
        ("sliding.glb", {"passes": "final,depth"}),
        ("sliding.glb", {"passes": "motion", "frames": 9, "turntable": 40}),
        ("sliding.glb", {"aa": "taa", "exposure": "auto"}),
        ("sliding.glb", {"aa": "taa", "frames": 3}),
        ("still.lua", {"features": "fog"}),
        ("still.lua", {"sun": (30, 40)}),
        ("moving.lua", {"frames": 3}),
    ],
)
def test_each_view_of_a_batch_is_the_capture_with_that_camera(folder, sliding, scene, options):
    (folder / "moving.lua").write_text(
        "local box, x = scene.box {}, 0\nfunction update() x = x + 0.1 box.position = { x, 0, 0 } end"
    )
    cameras = [{"orbit": (20, 70)}, {"eye": (1, 1, 3), "fov": 60}, {}, {"ortho": 3}, {"orbit": (-30, 80, 2)}]
    cameras += tripod.opencv_cameras((40, 30, 15, 17), poses=[[1, 0, 0, 0], [0, -1, 0, 0.5], [0, 0, -1, 4]])
    options |= {"size": (40, 30), "target": (0, 0.1, 0)}
    batch = tripod.batch(scene, cameras, **options)
    for view, camera in enumerate(cameras):
        single = tripod.capture(scene, **options, **camera)
        for name, pixels in single.items():
            assert batch[name][view].tobytes() == pixels.tobytes(), (view, name)
        assert batch.coverage[view] == single.report["captures"][0]["coverage"] > 0


def test_a_long_batch_keeps_its_views_in_order(sliding):
    cameras = [{"orbit": (i % 7 * 10 - 30, 80, 1.5 + i % 7)} for i in range(70)]
    batch = tripod.batch(sliding, cameras, size=(40, 30), passes="final,depth")
    for pixels in batch.values():
        assert len({view.tobytes() for view in pixels[:7]}) == 7
        assert np.array_equal(pixels[7:], pixels[:-7])


def test_a_batch_is_empty_only_if_every_view_is(sliding):
    away = {"eye": (0, 0, 5), "target": (0, 0, 9)}
    assert (tripod.batch(sliding, [away, {}], size=(8, 8)).coverage > 0).tolist() == [False, True]
    with pytest.raises(tripod.EmptyViewError):
        tripod.batch(sliding, [away, away], size=(8, 8))


def test_a_batch_refuses_what_it_would_have_to_ignore(sliding):
    with pytest.raises(tripod.InputError, match="cannot take --output"):
        tripod.batch(sliding, [{}], output="x.png")
    with pytest.raises(tripod.InputError, match="at least one camera"):
        tripod.batch(sliding, [])
