// The CPU's forms of the passes that take whole triangles. Vector instructions find a batch of bricks, and
// the pass then takes the batch through a few short loops.
#pragma once

#include "voxelize/paint.hpp"
#include "voxelize/solid/solid_pass.hpp"
#include "voxelize/surface_pass.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail {

void rasterize(Cpu cpu, const SurfacePass<WholeCover<Target::cube>>& pass);
void rasterize(Cpu cpu, const SurfacePass<WholeCover<Target::octahedron>>& pass);
void rasterize(Cpu cpu, const SolidPass<true>& pass);
void rasterize(Cpu cpu, const SolidPass<false>& pass);
void rasterize(Cpu cpu, const PaintPass<WholeCover<Target::cube>>& pass);
void rasterize(Cpu cpu, const PaintPass<WholeCover<Target::octahedron>>& pass);

}  // namespace voxhood::detail
