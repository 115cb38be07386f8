#pragma once

#include <span>

#include "voxhood/spans.hpp"

namespace voxhood::detail {

/// Throws for what the host can see: the materials, and the sizes of the arrays.
void check_materials(const MeshView& mesh, std::span<const Material> materials);

}  // namespace voxhood::detail
