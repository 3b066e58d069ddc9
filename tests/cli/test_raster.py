"""Which surface each sample sees, and how far away it is."""

import numpy as np
import pytest
from gltf_builder import ORTHO, PERSPECTIVE, TRANSPARENT, Gltf, column, columns, pixel_centres, quad, sphere


def single(tripod, positions, color=(1, 1, 1), **material):
    model = Gltf()
    model.draw(positions, model.unlit(color, **material))
    return model.save(tripod)


def tessellation(seed, reach, cuts=5000):
    """A square cut at random into tiny, long and huge triangles that share whole edges."""
    random = np.random.default_rng(seed)
    points = [np.array(corner, float) * reach for corner in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    opposite = {}  # The third corner of the triangle to the left of each edge.

    def add(a, b, c):
        opposite.update({(a, b): c, (b, c): a, (c, a): b})

    add(0, 1, 2)
    add(0, 2, 3)
    edges = [(0, 2)]
    while len(points) < cuts:
        recent = random.random() < 0.5
        a, b = edges[random.integers(max(len(edges) - 12, 0) if recent else 0, len(edges))]
        if (a, b) not in opposite or (b, a) not in opposite:
            continue
        c, d = opposite[a, b], opposite[b, a]
        share = random.uniform(0.2, 0.8) if len(points) > 4 else 0.5
        middle = points[a] + (points[b] - points[a]) * share
        fan = [(a, d), (d, b), (b, c), (c, a)]
        spokes = np.array([[points[p] - middle, points[q] - middle] for p, q in fan])
        longest = np.linalg.norm([*spokes[:, 0], *(spokes[:, 1] - spokes[:, 0])], axis=1).max()
        # A triangle thinner than the grid that corners are snapped to could turn over.
        if np.linalg.det(spokes).min() / longest < 1e-3:
            continue
        del opposite[a, b], opposite[b, a]
        points.append(middle)
        for p, q in fan:
            add(p, q, len(points) - 1)
            edges.append((p, len(points) - 1))
    corners = [points[i] for (a, b), c in opposite.items() if a < min(b, c) for i in (a, b, c)]
    return np.pad(corners, [(0, 0), (0, 1)])


def lattice(cells):
    """Corners and edges that lie exactly on pixel centres and on samples."""
    steps = np.linspace(-1, 1, cells + 1)
    spans = list(zip(steps[:-1], steps[1:], strict=True))
    return np.concatenate([quad(*across, *up) for across in spans for up in spans])


@pytest.mark.parametrize("camera", [ORTHO, PERSPECTIVE], ids=["orthographic", "perspective"])
def test_a_tilted_plane_has_the_depth_and_normal_of_its_equation(tripod, camera):
    plane = quad(-3, 3, -3, 3)
    plane[:, 2] = 0.5 * plane[:, 0] - 0.25 * plane[:, 1]
    depth, normal = tripod.passes(single(tripod, plane), ["depth", "normal"], *camera)
    x, y = pixel_centres()
    rise = 0.5 * x - 0.25 * y
    assert depth.dtype == np.float32
    np.testing.assert_allclose(depth, 4 - rise if camera is ORTHO else 4 / (1 + rise / 4), rtol=1e-5)
    assert np.allclose(normal, np.array([-0.5, 0.25, 1]) / np.linalg.norm([-0.5, 0.25, 1]), atol=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda: tessellation(1, reach=1.2, cuts=2000),
        lambda: tessellation(2, reach=300, cuts=1500),
        lambda: lattice(32) * 1.5 + [1 / 96, 1 / 96, 0],
    ],
    ids=["within the picture", "far beyond it", "edges through samples"],
)
def test_a_tessellation_covers_every_sample_exactly_once(tripod, make):
    triangles = make()
    options = (*ORTHO, *TRANSPARENT)
    overdraw, opaque = tripod.passes(single(tripod, triangles), ["overdraw", "final"], *options, size="96x96")
    assert (overdraw == 1).all()
    assert (opaque[..., 3] == 1).all()
    blended = tripod.values(single(tripod, triangles, (1, 1, 1, 0.5), alphaMode="BLEND"), *options, size="96x96")
    assert (blended[..., 3] == 0.5).all()


def test_a_closed_room_has_no_cracks_where_it_crosses_the_near_plane(tripod):
    room = single(tripod, sphere(12)[::-1], (1, 1, 1, 0.5), alphaMode="BLEND")
    camera = ("--eye", "0.6,-0.5,0.3", "--target=-1,0.2,-2", "--fov", 175)
    overdraw, color = tripod.passes(room, ["overdraw", "final"], *camera, *TRANSPARENT)
    assert (overdraw == 1).all()
    assert (color[..., 3] == 0.5).all()


def test_a_floor_that_runs_behind_the_eye_is_drawn_to_the_horizon(tripod):
    floor = quad(-1000, 1000, -1000, 1000)[:, [0, 2, 1]] * [1, 1, -1] - [0, 1, 0]
    (depth,) = tripod.passes(single(tripod, floor), ["depth"], "--eye", "0,0,0", "--target", "0,0,-1", "--fov", 90)
    _, y = pixel_centres()
    assert np.isposinf(depth[:32]).all()
    np.testing.assert_allclose(depth[32:], -1 / y[32:], rtol=1e-3)


def test_a_cameras_own_planes_cut_triangles_where_they_cross(tripod):
    model = Gltf()
    model.draw(quad(-50, 50, -50, 50)[:, [0, 2, 1]] * [1, 1, -1] - [0, 1, 0], model.unlit())
    lens = model.add("cameras", type="perspective", perspective={"yfov": np.pi / 2, "znear": 2, "zfar": 8})
    model.add("nodes", camera=lens)
    depth = tripod.values(model.save(tripod), "--camera", 0, "--pass", "depth")
    expected = -1 / pixel_centres()[1]
    np.testing.assert_allclose(depth, np.where((expected > 2) & (expected < 8), expected, np.inf), rtol=1e-4)


@pytest.mark.parametrize("camera", [ORTHO, PERSPECTIVE], ids=["orthographic", "perspective"])
def test_a_depth_tie_goes_to_what_is_drawn_first(tripod, camera):
    model = Gltf()
    model.draw(column(0, 2), model.unlit((1, 0, 0)))
    model.draw(lattice(40), model.unlit((0, 1, 0)))
    model.draw(quad(), model.unlit((0, 0, 1)))
    ids, color = tripod.passes(model.save(tripod), ["id", "final"], *camera)
    assert ids.dtype == np.uint32
    assert (ids[:, :32] == 1).all() and (ids[:, 32:] == 2).all()
    assert (color[:, :32] == [1, 0, 0, 1]).all() and (color[:, 32:] == [0, 1, 0, 1]).all()


def test_an_edge_is_covered_in_quarters(tripod):
    model = Gltf()
    for row in range(5):
        model.draw(quad(-1, row / 4 / 32, 1 - (row + 1) / 4, 1 - row / 4), model.unlit())
    alpha = tripod.values(model.save(tripod), *ORTHO, *TRANSPARENT)[..., 3]
    assert list(alpha[4:40:8, 32]) == [0, 0.25, 0.5, 0.75, 1]
    alpha = tripod.values(model.save(tripod), *ORTHO, *TRANSPARENT, "--aa", "off")[..., 3]
    assert set(alpha.flat) == {0, 1}


def test_intersecting_blended_surfaces_are_sorted_in_each_pixel(tripod):
    model = Gltf()
    for slope, color in [(1, (1, 0, 0, 0.5)), (-1, (0, 1, 0, 0.5))]:
        model.draw(quad() + quad()[:, :1] * [0, 0, slope], model.unlit(color, alphaMode="BLEND"))
    model.draw(quad(z=-2), model.unlit((0, 0, 1)))
    model.draw(quad(z=-3), model.unlit((1, 1, 1, 0.5), alphaMode="BLEND"))
    color = tripod.values(model.save(tripod), *ORTHO)
    assert (color[:, :32] == [0.25, 0.5, 0.25, 1]).all()
    assert (color[:, 32:] == [0.5, 0.25, 0.25, 1]).all()


def test_a_deep_stack_of_blended_surfaces_loses_none(tripod):
    random = np.random.default_rng(3)
    depths, colors = random.permutation(100) / 100, random.random((100, 3))
    model = Gltf()
    for z, color in zip(depths, colors, strict=True):
        model.draw(quad(z=z), model.unlit((*color, 0.03), alphaMode="BLEND"))
    expected = np.zeros(3)
    for color in colors[np.argsort(depths)]:
        expected += (color - expected) * 0.03
    seen = tripod.values(model.save(tripod), *ORTHO, "--background", "#000000", size="16x16")
    assert np.allclose(seen[..., :3], expected, atol=1e-5)


def test_only_front_faces_are_drawn_and_a_mirror_keeps_them_in_front(tripod):
    model = Gltf()
    one_side, both_sides = model.unlit(), model.unlit(doubleSided=True)
    model.draw(column(0, 4)[::-1], one_side)
    model.draw(column(1, 4)[::-1], both_sides, {"NORMAL": [[0, 0, -1]] * 6})
    model.draw(column(1, 4), one_side, {"NORMAL": [[0.6, 0, 0.8]] * 6}, scale=[-1, 1, 1])
    model.draw(column(3, 4), one_side, scale=[1, 1, -1])
    ids, normal = tripod.passes(model.save(tripod), ["id", "normal"], *ORTHO)
    assert list(columns(ids, 4)) == [0, 2, 3, 0]
    assert np.allclose(columns(normal, 4)[1:3], [[0, 0, 1], [-0.6, 0, 0.8]], atol=1e-3)


@pytest.mark.parametrize("size", [(4200, 40), (40, 4200)], ids=["wide", "tall"])
def test_a_picture_larger_than_one_raster_window_has_no_seam(tripod, size):
    width, height = size
    scale = np.array([width / height, 1, 1])
    corners = tessellation(4, reach=1.1, cuts=100)
    model = Gltf()
    ramp = np.clip(corners / 2.4 + 0.5, 0, 1)
    model.draw(corners * scale, model.unlit((1, 1, 1, 0.5), alphaMode="BLEND"), {"COLOR_0": ramp})
    scene = model.save(tripod)
    overdraw, color = tripod.passes(scene, ["overdraw", "final"], *ORTHO, *TRANSPARENT, size=f"{width}x{height}")
    assert (overdraw == 1).all() and (color[..., 3] == 0.5).all()
    along = color[20, :, 0] if width > height else color[::-1, 20, 1]
    assert np.allclose(along, ((np.arange(4200) + 0.5) / 2100 - 1) / 2.4 + 0.5, atol=1e-3)


@pytest.mark.parametrize(
    ("radius", "place"), [(5e-5, 0), (5e4, 0), (1, 1e6)], ids=["0.1 mm", "100 km", "1,000 km away"]
)
def test_a_scene_looks_the_same_at_any_scale_and_place(tripod, radius, place):
    def picture(radius, place):
        model = Gltf()
        ball, where = sphere(), [place] * 3
        model.draw(ball * radius, model.material((0.8, 0.4, 0.2), roughness=0.5), {"NORMAL": ball}, translation=where)
        model.draw(quad(z=0.999) * radius * [0.5, 0.5, 1], model.material((0, 0, 1)), translation=where)
        return tripod.picture(model.save(tripod), *TRANSPARENT)

    reference = picture(1, 0)
    assert (reference[..., 3] > 0).mean() > 0.2
    assert (np.abs(picture(radius, place) - reference).max(2) > 1).sum() <= 4


@pytest.mark.parametrize("camera", [ORTHO, PERSPECTIVE, ("--eye", "0.2,0.1,1.3", "--target", "0,0,0", "--fov", 140)])
@pytest.mark.parametrize("scale", [(0.9, 0.9, 0.9), (-0.9, 0.1, 0.5), (0.05, 1, 1)])
def test_clusters_that_face_away_are_culled_and_no_pixel_tells(tripod, camera, scale):
    def draw(double_sided):
        model = Gltf()
        model.draw(sphere(256), model.unlit(doubleSided=double_sided), scale=scale, rotation=[0.1, 0.3, 0.3, 0.9])
        arguments = ("capture", model.save(tripod), "-o", "depth.npy", "--pass", "depth", "--size", "96x96", *camera)
        return tripod.json(*arguments)["counters"], np.load(tripod.folder / "depth.npy")

    (one_side, depth), (both_sides, expected) = draw(False), draw(True)
    assert one_side["clusters_culled"] - both_sides["clusters_culled"] > one_side["clusters"] / 10
    assert np.isfinite(expected).sum() > 100
    assert np.array_equal(depth, expected)
