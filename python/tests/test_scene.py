import gc

import numpy as np
from support import arrays_of, ball, cube, voxel_set
from trimesh.transformations import translation_matrix

import voxhood


def three_bodies(xp):
    instances = [
        voxhood.Instance(0, id=7),
        voxhood.Instance(1, translation_matrix((1.2, 0, 0))),
        voxhood.Instance(1, translation_matrix((5, 0, 0))),
    ]
    return voxhood.Scene([arrays_of(ball(), xp), arrays_of(cube(), xp)], instances)


def test_a_scene_is_the_union_of_its_instances(xp):
    scene = three_bodies(xp)
    gc.collect()
    grid = voxhood.voxelize(scene, voxel_size=0.125, mode="filled", channels=["instance_ids"])
    parts = [
        voxhood.voxelize(*arrays_of(mesh), voxel_size=0.125, mode="filled")
        for mesh in (ball(), cube(1, (1.2, 0, 0)), cube(1, (5, 0, 0)))
    ]
    assert voxel_set(grid) == set().union(*map(voxel_set, parts))
    assert xp.host(grid.gather("instance_ids", [[-0.99, 0, 0], [1.69, 0, 0], [5.51, 0, 0]])).tolist() == [7, 1, 2]
    assert voxhood.voxelize(scene, resolution=65).origin == (-1, -1, -1)
    distance, _ = voxhood.distance_field(scene, voxel_size=0.1).sample([5.6, 0, 0])
    np.testing.assert_allclose(xp.host(distance), 0.1, atol=1e-3)


def test_moves_change_pairs_and_hits(xp):
    scene = three_bodies(xp)
    assert xp.host(scene.touching(0.1)).tolist() == [[1, 7]]
    scene.move(xp([translation_matrix((x, 0, 0)) for x in (0, 4.5, 5)]))
    assert xp.host(scene.touching(0.1)).tolist() == [[1, 2]]
    index = voxhood.TriangleIndex(scene)
    assert xp.host(index.cast_rays([[2, 0.1, 0.2]], [[1, 0, 0], [-1, 0, 0], [0, 1, 0]]).instance_id).tolist() == [
        1,
        7,
        -1,
    ]
    assert set(xp.host(index.intersections(between_instances=True).instance_ids).ravel()) == {1, 2}


def test_builds_see_vertices_that_have_changed(mutable_xp):
    in_place, transposed = mutable_xp(cube().vertices), mutable_xp(cube().vertices.T).T
    for vertices in (in_place, transposed):
        scene = voxhood.Scene([(vertices, mutable_xp(cube().faces))])
        vertices *= 4  # noqa: PLW2901
        assert len(voxhood.voxelize(scene, voxel_size=1, mode="solid")) == 64
