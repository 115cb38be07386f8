import igl
import numpy as np
import pytest
import trimesh
from support import arrays_of, ball, centers_of, cube, points_around, points_near

import voxhood


def mesh_of(field, **options):
    return trimesh.Trimesh(*field.to("cpu", library="numpy").extract_mesh(**options), process=False)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_samples_match_libigl(xp, pebble, dtype):
    size = pebble.extents.max() / 64
    field = voxhood.distance_field(*arrays_of(pebble, xp), voxel_size=size, band=4)
    points = points_near(pebble, 2000, size).astype(dtype)
    expected, _, closest, _ = igl.signed_distance(points.astype(float), *arrays_of(pebble))
    distance, gradient = map(xp.host, field.sample(xp(points)))
    assert distance.dtype == gradient.dtype == np.float32
    np.testing.assert_allclose(distance, expected, atol=0.15 * size)
    assert np.median(np.linalg.norm(gradient - (points - closest) / expected[:, None], axis=1)) < 0.05
    hits = field.closest_points(xp(points))
    assert np.median(np.linalg.norm(xp.host(hits.point) - closest, axis=1)) < 0.05 * size


def test_beyond_the_band_there_is_the_sign_and_a_lower_bound(xp, pebble):
    field = voxhood.distance_field(*arrays_of(pebble, xp), resolution=48)
    points = points_around(pebble, 2000)
    expected = igl.signed_distance(points, *arrays_of(pebble))[0]
    far = abs(expected) > 5 * field.voxel_size
    ratios = xp.host(field.sample(xp(points))[0])[far] / expected[far]
    assert (ratios > 0).all() and (ratios <= 1).all()
    assert np.isinf(xp.host(field.closest_points(xp(points[far])).distance)).all()


def test_a_dense_crop_has_libigls_distances_at_the_centres(xp, pebble):
    field = voxhood.distance_field(*arrays_of(pebble, xp), resolution=20, band=3)
    start, shape = field.bounds()
    centers = centers_of(field, np.indices(shape).reshape(3, -1).T + start)
    limit = field.band * field.voxel_size
    expected = igl.signed_distance(centers, *arrays_of(pebble))[0].clip(-limit, limit)
    np.testing.assert_allclose(xp.host(field.dense()), expected.reshape(shape), atol=field.voxel_size / 100)


def test_a_damaged_mesh_comes_back_watertight(xp, pebble):
    faces = pebble.faces[20:].copy()
    faces[::7] = faces[::7, ::-1]
    field = voxhood.distance_field(xp(pebble.vertices), xp(faces), resolution=64)
    vertices, faces = map(xp.host, field.extract_mesh())
    repaired = trimesh.Trimesh(vertices, faces, process=False)
    assert (vertices.dtype, faces.dtype) == (np.float32, np.int32)
    assert field.repairs().open_edges > 0 and field.repairs().turned_triangles == len(pebble.faces[20::7])
    assert repaired.is_watertight and repaired.is_winding_consistent
    assert repaired.volume == pytest.approx(pebble.volume, rel=0.01)


def test_far_surfaces_keep_their_precision_in_doubles(xp):
    far = ball().apply_translation((1e7, 0, 0))
    field = voxhood.distance_field(*arrays_of(far, xp), resolution=40)
    vertices = xp.host(field.extract_mesh(0.05)[0])
    np.testing.assert_allclose(np.linalg.norm(vertices - (1e7, 0, 0), axis=1), 1.05, atol=0.01)


def test_rays_sweeps_and_contacts_on_a_cube(xp):
    field = voxhood.distance_field(*arrays_of(cube(4, (0, 0, -2)), xp), voxel_size=0.1, band=8)
    above = xp([[0.3, 0.2, 3], [9, 0, 3]])
    np.testing.assert_allclose(xp.host(field.cast_rays(above, (0, 0, -2)).distance), [3, np.inf], atol=1e-3)
    swept = field.sweep(voxhood.Sphere(above, 0.5), (0, 0, -5))
    np.testing.assert_allclose(xp.host(swept.distance), [2.5, np.inf], atol=1e-2)

    spheres = voxhood.Sphere(xp([[0.3, 0.2, 0.2], [0, 0, 3]]), 0.3)
    assert xp.host(field.overlaps(spheres)).tolist() == [True, False]
    deepest = field.deepest_contacts(spheres)
    np.testing.assert_allclose(xp.host(deepest.separation), [-0.1, np.inf], atol=1e-3)
    np.testing.assert_allclose(xp.host(deepest.normal)[0], (0, 0, 1), atol=1e-3)
    contacts = field.contacts(spheres, max_contacts=2)
    assert xp.host(contacts.count).tolist() == [1, 0]
    np.testing.assert_allclose(xp.host(contacts.separation), [[-0.1, np.inf], [np.inf, np.inf]], atol=1e-3)


def test_operations_have_the_volumes_of_their_solids(xp):
    a, b = (voxhood.distance_field(*arrays_of(cube(2, (x, x, x)), xp), voxel_size=0.06) for x in (0, 1))
    for field, volume in (
        (a | b, 15),
        (a & b, 1),
        (a - b, 7),
        (a.difference(voxhood.Sphere((0, 0, 0), 0.5)), 8 - np.pi / 6),
        (a.offset(-0.1), 1.8**3),
        ((a | b).redistance(), 15),
    ):
        assert mesh_of(field).volume == pytest.approx(volume, rel=0.02)
    assert mesh_of(a.union(b, blend=0.15)).volume > mesh_of(a | b).volume


def test_a_field_of_a_grid_is_negative_in_its_voxels(xp, pebble):
    grid = voxhood.voxelize(*arrays_of(pebble, xp), resolution=20, mode="solid")
    field = voxhood.distance_field(grid)
    np.testing.assert_array_equal(xp.host(field.dense(-4, 30)) < 0, xp.host(grid.dense(-4, 30)))


def test_a_sheet_has_unsigned_distances_and_ids(xp):
    square = xp([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), xp([[0, 1, 2], [0, 2, 3]])
    field = voxhood.DistanceField(0.1, encloses=False, sheet_thickness=0, channels=["triangle_ids"], device=xp.device)
    field.build(*square)
    points = xp([[0.5, -0.5, 0.12], [-0.5, 0.5, -0.12]])
    np.testing.assert_allclose(xp.host(field.sample(points)[0]), 0.12, atol=1e-3)
    assert xp.host(field.gather("triangle_ids", points)).tolist() == [0, 1]
