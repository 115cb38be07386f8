// The steps of a solid that only a damaged mesh needs. Both calls only enqueue.
#pragma once

#include "voxelize/workspace.hpp"

namespace voxhood::detail {

/// Decides how each of the job's triangles counts, and adds the caps of the holes.
void repair_mesh(const Context& context, const BuildJob& job, const SolidArrays& arrays);

/// Finds the space that the repaired mesh's sheets seal off.
void find_sealed_space(const Context& context, const BuildJob& job, const SolidArrays& arrays);

}  // namespace voxhood::detail
