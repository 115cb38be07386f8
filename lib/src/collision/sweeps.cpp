#include "collision/batch.hpp"

namespace voxhood {
namespace {

struct SweepShape {
  detail::Locations motions;

  template <class Shape>
  VOXHOOD_HD Hit operator()(const GridView& grid, const Shape& query, const InstanceFilter& filter,
                            std::size_t index) const {
    return sweep(grid, query, motions.point(index), filter);
  }
};

}  // namespace

template <>
inline constexpr std::uint32_t detail::kResidentBlocksOf<Sphere, SweepShape> = 16;

std::vector<Hit> sweep(const Grid& grid, const ShapeSpan& shapes, PointSpan motions,
                       const InstanceFilter& filter, Stream stream) {
  const detail::StagedLocations local(detail::context_of(grid, stream),
                                      detail::checked_motions(detail::size_of(shapes), motions),
                                      "the array of motions");
  return detail::Batch{&grid, filter, stream}.answer<Hit>(shapes, SweepShape{local.get()});
}

void sweep_async(const Grid& grid, const ShapeSpan& shapes, PointSpan motions, std::span<Hit> hits,
                 const InstanceFilter& filter, Stream stream) {
  const detail::Locations checked = detail::checked_motions(detail::size_of(shapes), motions);
  if (motions.size() > 0) {
    detail::context_of(grid, stream).require_reachable(checked.array.first, "the array of motions");
  }
  detail::Batch{&grid, filter, stream}.enqueue(shapes, hits, SweepShape{checked});
}

}  // namespace voxhood
