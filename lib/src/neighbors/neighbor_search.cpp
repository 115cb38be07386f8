#include <sstream>

#include "backend/grow.hpp"
#include "grid/grid_access.hpp"
#include "query/location_input.hpp"
#include "voxelize/build_until_it_fits.hpp"
#include "voxhood/detail/sort.hpp"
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

struct NumberStep {
  std::uint32_t* numbers;

  VOXHOOD_HD void operator()(std::size_t index) const { numbers[index] = static_cast<std::uint32_t>(index); }
};

/// Copies the points in the order of their voxels' indices, and notes where each voxel's start.
template <class Scalar>
struct ArrangeStep {
  detail::Locations points;
  const std::uint32_t* sorted_indices;
  const std::uint32_t* sorted_numbers;
  Double3* positions;
  std::uint32_t* starts;

  VOXHOOD_HD void operator()(std::size_t place) const {
    positions[place] = points.position<Scalar>(sorted_numbers[place]);
    const std::uint32_t index = sorted_indices[place];
    if (index == kNoIndex) return;  // Skipped points come last.
    if (place == 0) starts[0] = 0;
    if (place + 1 == points.array.count || sorted_indices[place + 1] != index) {
      starts[index + 1] = static_cast<std::uint32_t>(place + 1);
    }
  }
};

}  // namespace

NeighborSearch::NeighborSearch(const NeighborSettings& settings, Stream stream)
    : grid_(grid_settings(settings), stream) {}

void NeighborSearch::build(PointSpan points, Stream stream) {
  detail::check_point_count(points.size());
  const detail::StagedLocations local(detail::locations_of(grid_.space(), points), grid_.memory(), stream);
  detail::build_until_it_fits(grid_, stream,
                              [&] { build_async(detail::points_in(local.get().array), stream); });
}

void NeighborSearch::build_async(PointSpan points, Stream stream) {
  detail::Device& device = detail::device_for(grid_.backend());
  const detail::Locations locations = detail::locations_of(grid_.space(), points);
  if (points.size() > 0) device.require_reachable(locations.array.first, "the array of points");
  reserve(points.size(), 0, stream);
  const std::size_t count = points.size();
  std::uint32_t* const indices = sort_arrays_.data();
  std::uint32_t* const sorted_indices = indices + count;
  std::uint32_t* const unsorted_numbers = sorted_indices + count;

  voxelizer_.build_points_async(grid_, points, {indices, count}, stream);
  detail::for_each(device, count, NumberStep{unsorted_numbers}, stream);
  // The sort is stable, so neighbours come in the same order on every run.
  detail::sort_pairs<std::uint32_t>(
      device, {indices, unsorted_numbers, sorted_indices, numbers_.data(), static_cast<std::uint32_t>(count)},
      sort_room_.data(), stream);
  locations.with_scalar([&]<class Scalar>(Scalar) {
    detail::for_each(
        device, count,
        ArrangeStep<Scalar>{locations, sorted_indices, numbers_.data(), positions_.data(), starts_.data()},
        stream);
  });
}

void NeighborSearch::reserve(std::size_t points, std::uint32_t capacity, Stream stream) {
  detail::check_point_count(points);
  MemoryResource& memory = grid_.memory();
  grid_.reserve(capacity, stream);
  voxelizer_.reserve_points(grid_, stream);
  detail::grow_keeping(starts_, points + 1, memory, stream);
  detail::grow_keeping(numbers_, points, memory, stream);
  detail::grow_keeping(positions_, points, memory, stream);
  detail::grow(sort_arrays_, 3 * points, memory, stream);
  detail::grow(sort_room_,
               detail::sort_bytes<std::uint32_t>(detail::device_for(grid_.backend()),
                                                 static_cast<std::uint32_t>(points)),
               memory, stream);
}

NeighborView NeighborSearch::view() const& {
  return {detail::GridAccess::header(grid_), grid_.space(), starts_.data(), numbers_.data(),
          positions_.data()};
}

}  // namespace voxhood
