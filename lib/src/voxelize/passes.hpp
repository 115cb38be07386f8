#pragma once

#include <variant>

#include "voxelize/instance_pass.hpp"
#include "voxelize/paint.hpp"
#include "voxelize/solid/solid_pass.hpp"
#include "voxelize/surface_pass.hpp"

namespace voxhood::detail {

/// Any pass over the candidate bricks.
struct AnyPass {
  std::variant<SurfacePass<Target::cube>, SurfacePass<Target::octahedron>, SolidPass<false>, SolidPass<true>,
               PaintPass<Target::cube>, PaintPass<Target::octahedron>, InstancePass>
      pass;
};

}  // namespace voxhood::detail
