#include "collision/batch.hpp"

namespace voxhood {
namespace {

struct Overlaps {
  template <class Shape>
  VOXHOOD_HD std::uint8_t operator()(const GridView& grid, const Shape& query, const InstanceFilter& filter,
                                     std::size_t /*index*/) const {
    return overlaps(grid, query, filter) ? 1 : 0;
  }
};

struct CountOverlaps {
  template <class Shape>
  VOXHOOD_HD std::uint64_t operator()(const GridView& grid, const Shape& query, const InstanceFilter& filter,
                                      std::size_t /*index*/) const {
    return count_overlaps(grid, query, filter);
  }
};

struct ClosestPoint {
  VOXHOOD_HD Hit operator()(const GridView& grid, const Sphere& query, const InstanceFilter& filter,
                            std::size_t /*index*/) const {
    return closest_point(grid, query, filter);
  }
};

}  // namespace

template <>
inline constexpr std::uint32_t detail::kResidentBlocksOf<Sphere, ClosestPoint> = 12;

std::vector<std::uint8_t> overlaps(const Grid& grid, const ShapeSpan& shapes, const InstanceFilter& filter,
                                   Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<std::uint8_t>(shapes, Overlaps{});
}

void overlaps_async(const Grid& grid, const ShapeSpan& shapes, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(shapes, answers, Overlaps{});
}

std::vector<std::uint64_t> count_overlaps(const Grid& grid, const ShapeSpan& shapes,
                                          const InstanceFilter& filter, Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<std::uint64_t>(shapes, CountOverlaps{});
}

void count_overlaps_async(const Grid& grid, const ShapeSpan& shapes, std::span<std::uint64_t> counts,
                          const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(shapes, counts, CountOverlaps{});
}

std::vector<Hit> closest_points(const Grid& grid, std::span<const Sphere> around,
                                const InstanceFilter& filter, Stream stream) {
  return detail::Batch{&grid, filter, stream}.answer<Hit>(around, ClosestPoint{});
}

void closest_points_async(const Grid& grid, std::span<const Sphere> around, std::span<Hit> hits,
                          const InstanceFilter& filter, Stream stream) {
  detail::Batch{&grid, filter, stream}.enqueue(around, hits, ClosestPoint{});
}

}  // namespace voxhood
