#include "field/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "exec/reduce.hpp"
#include "field/band/band_job.hpp"
#include "field/band/tile_cover.hpp"
#include "table/voxel_bounds.hpp"

namespace voxhood::detail {
namespace {

struct SurfaceSize {
  std::uint64_t area;  ///< In square voxels, each triangle's rounded down.
  std::uint64_t entries;
  VoxelBounds bounds;

  VOXHOOD_HD friend SurfaceSize operator+(const SurfaceSize& a, const SurfaceSize& b) {
    return {a.area + b.area, a.entries + b.entries, a.bounds + b.bounds};
  }
};

struct MeasureSurfaceStep {
  TriangleSource triangles;
  float reach;
  SurfaceSize* size;

  VOXHOOD_HD SurfaceSize operator()(std::size_t number) const {
    Triangle triangle{};
    InputFault fault = InputFault::none;
    triangles.visit(static_cast<std::uint32_t>(number), [&](const MeshSnapper& mesh, TrianglePlace place) {
      fault = mesh.snap(place.triangle, triangle);
    });
    if (fault != InputFault::none) return {};
    const Normal normal = triangle.normal();
    const float area =
        Floats::from([&](int axis) { return static_cast<float>(normal.along[axis]); }).length() /
        (2 * kUnitsPerVoxel * kUnitsPerVoxel);
    return {
        static_cast<std::uint64_t>(area), smaller<std::uint64_t>(TileCover(triangle, reach).count(), ~0U),
        VoxelBounds::between(Ints::from([&](int axis) { return triangle.lowest(axis) >> kVoxelShift; }),
                             Ints::from([&](int axis) { return triangle.highest(axis) >> kVoxelShift; }))};
  }

  VOXHOOD_HD void commit(const SurfaceSize& part) const {
    atomic_add(size->area, part.area);
    atomic_add(size->entries, part.entries);
    size->bounds.widen(part.bounds);
  }
};

/// The field's and the builder's together; docs/fields.md has the figures.
double bytes_per_brick(const FieldSettings& settings) {
  const auto& [instance_ids, triangle_ids, colors, velocities] = settings.channels;
  return 440 + (instance_ids ? 256 : 0) + (triangle_ids ? 256 : 0) + (colors ? 256 : 0) +
         (velocities ? 768 : 0);
}

}  // namespace

void prepare_for(const Context& context, FieldScratch& scratch, const DistanceField& field,
                 const TriangleSource& triangles) {
  auto* const size =
      scratch.lay_out(context, [](ScratchLayout& layout) { return layout.take<SurfaceSize>(1); });
  context.fill(size, 0, sizeof(SurfaceSize));
  const auto reach = static_cast<float>(field.band() + field.settings().sheet_thickness / 2);
  reduce(context, triangles.count(), MeasureSurfaceStep{triangles, reach, size});
  const SurfaceSize found = download_one(context, size);
  const Triple<std::uint32_t> sides{found.bounds.size(0), found.bounds.size(1), found.bounds.size(2)};
  require_memory_for(context, field, static_cast<double>(found.area), Triple<double>::of(sides));
  if (found.entries > BandLimits::kMaxEntries) {
    throw Error("the mesh is too large for this band: its triangles reach " + std::to_string(found.entries) +
                " tiles of 16x16x16 voxels in all, and the limit is " +
                std::to_string(BandLimits::kMaxEntries) +
                "; use fewer triangles, larger voxels or a narrower band");
  }
  scratch.known_entries = std::max(scratch.known_entries, static_cast<std::uint32_t>(found.entries));
}

void require_memory_for(const Context& context, const DistanceField& field, double area,
                        const Triple<double>& sides) {
  constexpr double kFewBricks = 1 << 20;  // Below this, the build finds out soon enough by itself.
  const double thickness = 2 * field.band() + 3;
  const Triple<double> box = sides + Triple<double>::all(2 * thickness);
  const double bricks = std::min(area * thickness, box.x * box.y * box.z) / kBlockSize;
  if (bricks <= std::max<double>(kFewBricks, field.capacity())) return;

  const double bytes = bricks * bytes_per_brick(field.settings());
  const auto refuse = [&](const char* reason) {
    std::ostringstream message;
    message << "the field is too large at this voxel size: it needs about " << std::round(bricks / 1e6)
            << " million bricks and " << std::ceil(bytes / 1e9) << " GB of memory, and " << reason
            << "; use larger voxels or a narrower band";
    throw Error(message.str());
  };
  if (bricks > kMaxFieldCapacity) refuse("a field holds 67 million");
  try {
    const Allocation trial(context, static_cast<std::size_t>(bytes));
  } catch (const std::exception& /*failure*/) {
    refuse("that much cannot be allocated");
  }
}

}  // namespace voxhood::detail
