// What an index or a search was built from, read from its own copy, for pickles. These wait for the stream.
#pragma once

#include "arrays/call.hpp"
#include "voxhood/neighbors.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood::python {

/// For each triangle: its corners at the start and at the end of the step, its vertices' numbers, and its
/// instance's position and id.
void add_indexed_triangles(const Call& call, const TriangleIndex& index);

/// Each point and its group.
void add_searched_points(const Call& call, const NeighborSearch& search);

}  // namespace voxhood::python
