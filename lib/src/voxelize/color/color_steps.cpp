#include "voxelize/color/color_steps.hpp"

#include "grid/grid_access.hpp"
#include "voxelize/color/appearance_upload.hpp"
#include "voxelize/color/cut_out_passes.hpp"
#include "voxelize/color/mean_pass.hpp"

namespace voxhood::detail {
namespace {

struct CheckAppearanceStep {
  BuildJob job;
  AppearanceSource appearance;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto number = static_cast<std::uint32_t>(index);
    job.triangles.visit(number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      Triangle triangle{};
      // A triangle with faulty vertices is counted already.
      if (appearance.of(mesh, place).is_faulty && mesh.snap(place.triangle, triangle) == InputFault::none) {
        job.table.add_fault(number, InputFault::bad_appearance);
      }
    });
  }
};

}  // namespace

void check_appearance(const Context& context, const BuildJob& job, const AppearanceSource& appearance) {
  if (appearance.of_meshes == nullptr) return;
  for_each(context, job.triangles.count(), CheckAppearanceStep{job, appearance});
}

void paint_means(const Context& context, const BuildJob& job, const AppearanceSource& appearance,
                 const BuildArrays& arrays, Grid& grid) {
  const std::size_t indices = job.table.limits.max_indices();
  const bool is_solid = grid.mode() == Mode::solid;
  for_each(context, indices * ClearSumsStep::kStepsPerSum, ClearSumsStep{job.table.table, arrays.color_sums});
  rasterize(context, MeanPass{job, appearance, arrays.color_sums, is_solid, cuts_out(grid)});
  for_each(
      context, indices,
      DivideSumsStep{job, appearance, arrays.color_sums, arrays.bids, GridAccess::channels(grid).colors});
}

template void rasterize(const Context& context, const SurfacePass<CutOutCover>& pass);
template void rasterize(const Context& context, const SolidPass<true, CutOutCover>& pass);
template void rasterize(const Context& context, const PaintPass<CutOutCover>& pass);
template void rasterize(const Context& context, const SharePass<CutOutCover>& pass);

}  // namespace voxhood::detail
