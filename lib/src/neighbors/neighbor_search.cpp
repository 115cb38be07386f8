#include <sstream>

#include "exec/buffers.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/grid_access.hpp"
#include "grid/location_input.hpp"
#include "layers/lists.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/neighbors.hpp"

namespace voxhood {
namespace {

GridSettings grid_settings(const NeighborSettings& settings) {
  // Squared distances must neither overflow nor vanish.
  const bool is_in_range = settings.radius >= 1e-100 && settings.radius <= 1e100;
  if (!is_in_range) {
    std::ostringstream message;
    message << "the radius is " << settings.radius << "; it must be from 1e-100 to 1e100";
    throw Error(message.str());
  }
  return {.space = {settings.radius, settings.origin},
          .channels = {.index = true},
          .backend = settings.backend,
          .memory = settings.memory};
}

/// Copies the points in the order of the lists, and notes where each voxel's list ends.
template <class Scalar>
struct ArrangeStep {
  detail::Locations points;
  detail::SortedIds sorted;
  detail::ListWriter lists;
  Double3* positions;

  VOXHOOD_HD void operator()(std::size_t position) const {
    positions[position] = points.position<Scalar>(sorted.ids[position]);
    lists.mark(sorted, static_cast<std::uint32_t>(position));
  }
};

}  // namespace

NeighborSearch::NeighborSearch(const NeighborSettings& settings, Stream stream)
    : grid_(grid_settings(settings), stream) {}

const Grid& NeighborSearch::grid() const {
  move_guard_.check("the neighbour search");
  return grid_;
}

void NeighborSearch::build(PointSpan points, Stream stream) {
  detail::check_point_count(points.size());
  const detail::StagedLocations local(detail::context_of(grid(), stream),
                                      detail::locations_of(grid_.space(), points), "the array of points");
  detail::build_until_it_fits(grid_, stream,
                              [&] { build_async(detail::points_in(local.get().array), stream); });
}

void NeighborSearch::build_async(PointSpan points, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  const detail::Locations locations = detail::locations_of(grid_.space(), points);
  if (points.size() > 0) context.require_reachable(locations.array.first, "the array of points");
  reserve(points.size(), 0, stream);

  const std::span indices(indices_.data(), points.size());
  voxelizer_.build_points_async(grid_, points, indices, stream);
  // Sorting, unlike counting, gives the neighbours the same order on every run.
  const detail::SortedIds sorted =
      detail::sort_by_owner(context, indices, numbers_.data(), sort_scratch_.data());
  locations.with_scalar([&]<class Scalar>(Scalar) {
    detail::for_each(
        context, points.size(),
        ArrangeStep<Scalar>{locations, sorted, {starts_.data(), numbers_.data()}, positions_.data()});
  });
}

void NeighborSearch::reserve(std::size_t points, std::uint32_t capacity, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  detail::check_point_count(points);
  grid_.reserve(capacity, stream);
  voxelizer_.reserve_points(grid_, stream);
  detail::grow_keeping(context, starts_, points + 1);
  detail::grow_keeping(context, numbers_, points);
  detail::grow_keeping(context, positions_, points);
  detail::grow(context, indices_, points);
  detail::grow(context, sort_scratch_, detail::sort_by_owner_bytes(context, points));
}

NeighborView NeighborSearch::view() const& {
  return {detail::GridAccess::header(grid()),
          grid_.space(),
          {starts_.data(), numbers_.data()},
          positions_.data()};
}

}  // namespace voxhood
