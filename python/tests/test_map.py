import operator

import numpy as np
import pytest

import voxhood

REDUCTIONS = {"replace": lambda held, new: new, "sum": operator.add, "min": min, "max": max}


def hashable(keys):
    return [tuple(key) if isinstance(key, list) else key for key in keys.tolist()]


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize(
    ("key_shape", "dtype"), [((), np.int32), ((), np.float64), ((3,), np.float32), ((3,), np.int64)]
)
def test_batches_match_a_dictionary(xp, key_shape, dtype, reduce):
    generator = np.random.default_rng(7)
    keys = generator.integers(-8, 8, (9000, 3)) if key_shape else generator.integers(-2000, 2000, 9000) << 40
    values = generator.integers(-100, 100, 9000).astype(dtype)
    # An insert promises no order among equal keys.
    added = 3000 + np.unique(keys[3000:6000], axis=0, return_index=True)[1]
    expected = {}
    for row in (*range(3000), *added):
        (key,) = hashable(keys[row : row + 1])
        expected[key] = REDUCTIONS[reduce](expected[key], values[row]) if key in expected else values[row]
    for key in hashable(keys[6000:6500]):
        expected.pop(key, None)

    table = voxhood.Map(xp(keys[:3000]), xp(values[:3000]), reduce=reduce)
    table.insert(xp(keys[added]), xp(values[added]))
    table.erase(xp(keys[6000:6500]))
    own_keys, own_values = map(xp.host, table.items())
    assert own_values.dtype == dtype and len(table) == len(expected)
    assert dict(zip(hashable(own_keys), own_values, strict=True)) == expected
    assert xp.host(table.find(xp(keys), default=777)).tolist() == [expected.get(key, 777) for key in hashable(keys)]
    assert xp.host(table.contains(xp(keys))).tolist() == [key in expected for key in hashable(keys)]


def test_one_value_counts_keys(xp):
    keys = np.random.default_rng(8).integers(0, 50, 5000).astype(np.int32)
    counts = voxhood.Map(xp(keys), 1, reduce="sum")
    np.testing.assert_array_equal(xp.host(counts.find(xp(np.arange(50).reshape(5, 10)))).ravel(), np.bincount(keys))


def test_an_insert_that_does_not_wait_reports_through_check(xp):
    table = voxhood.Map(xp(np.zeros(0, int)), xp(np.zeros(0)))
    table.insert(xp(np.arange(table.capacity + 5)), 0.5, wait=False)
    with pytest.raises(voxhood.Error, match="5 pairs did not fit"):
        table.check()
    table.reserve(5000)
    table.insert(xp(np.arange(5000)), 0.5, wait=False)
    table.check()
    assert len(table) == 5000
