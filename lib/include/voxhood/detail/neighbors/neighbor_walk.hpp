// One query of a neighbour search. It tests runs of up to 32 points in floats, without a branch, and gets a
// mask of the neighbours. Only a point that floats cannot decide is tested in doubles.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/neighbors/float_filter.hpp"
#include "voxhood/detail/neighbors/neighbor_run.hpp"
#include "voxhood/detail/neighbors/sorted_points.hpp"

namespace voxhood::detail {

class NeighborWalk {
 public:
  VOXHOOD_HD NeighborWalk(const SortedPoints& search, const SearchHeader& header, const QueryCenter& center)
      : search_(search),
        header_(header),
        position_(center.position),
        rounded_(center.floats.narrowed()),
        slice_(center.slice),
        group_(center.group),
        is_plain_(center.is_plain) {
    if (is_plain_) return;
    const Double3 position = computed_here(position_);
    rounded_ = computed_here(
        Float3{rounded_to_float(position.x), rounded_to_float(position.y), rounded_to_float(position.z)});
    is_float_ = header.keeps_doubles == 0 && Double3(rounded_) == position;
  }

  /// Calls visit(NeighborRun) until it returns false.
  template <class Visit>
  VOXHOOD_HD void for_each_run(Visit visit) const {
    const bool has_group = header_.has_groups != 0 || group_ == 0;
    if (header_.count == 0 || !has_group) return;
    std::uint32_t left = is_plain_ ? 1U << PeriodicImage::kUnmoved : images();
    if (left == 0) return;
    // With the first image found before the loop, a plain query's slice takes no registers within it.
    for (ImageInFloats query = is_plain_ ? plain_image() : in_floats({lowest_bit(left)});
         visit_image(computed_here(query), {lowest_bit(left)}, visit);
         query = in_floats({lowest_bit(left)})) {
      left &= left - 1;
      if (left == 0) return;
    }
  }

  /// Calls visit(rank, PeriodicImage) for each neighbour, until it returns false.
  template <class Visit>
  VOXHOOD_HD void for_each_rank(Visit visit) const {
    for_each_run([&](const NeighborRun& run) {
      return run.for_each_rank([&](std::uint32_t rank) { return visit(rank, run.image); });
    });
  }

  /// From the query to a point. Its squared length decides whether the point is a neighbour.
  [[nodiscard]] VOXHOOD_HD Double3 exact_offset(std::uint32_t rank, PeriodicImage image) const {
    const Double3 point = search_.position_at(rank, header_.keeps_doubles != 0);
    const Double3 center = is_plain_ ? Double3(computed_here(rounded_)) : position_;
    const Double3 offset{point.x - center.x, point.y - center.y, point.z - center.z};
    if (image.digits == PeriodicImage::kUnmoved) return offset;
    const Double3 shift = computed_here(image).shift(search_.space.period);
    return {offset.x - shift.x, offset.y - shift.y, offset.z - shift.z};
  }

  /// The image in which a neighbour was found: the one nearest to it.
  [[nodiscard]] VOXHOOD_HD PeriodicImage image_near(std::uint32_t rank) const {
    if (is_plain_ || !search_.space.is_periodic()) return {PeriodicImage::kUnmoved};
    const auto digit = [](double offset, double length) {
      if (length == 0 || 2 * std::fabs(offset) <= length) return 1U;
      return offset > 0 ? 2U : 0U;
    };
    const Double3 offset = exact_offset(rank, {PeriodicImage::kUnmoved});
    const Double3& period = search_.space.period;
    return {digit(offset.x, period.x) + 3 * digit(offset.y, period.y) + 9 * digit(offset.z, period.z)};
  }

  /// The exact offset, rounded.
  [[nodiscard]] VOXHOOD_HD Float3 offset(std::uint32_t rank, PeriodicImage image) const {
    if (!is_all_floats(image)) return to_floats(exact_offset(rank, image));
    const Float3 point = search_.floats_at(rank);
    return {point.x - rounded_.x, point.y - rounded_.y, point.z - rounded_.z};
  }

 private:
  /// All that the loops need to know about an image of the query.
  struct ImageInFloats {
    FloatFilter filter;
    std::uint32_t turn;  ///< Of its row.
    std::int32_t slice;
    Float3 within;  ///< Where it lies in that slice, from 0 to 1.
  };

  /// Consecutive ranks, which may go round the end of the ring.
  struct Range {
    std::uint32_t first;
    std::uint32_t count;
  };

  /// Whether the query and the points are floats as they stand.
  [[nodiscard]] VOXHOOD_HD bool is_all_floats(PeriodicImage image) const {
    return is_float_ && image.digits == PeriodicImage::kUnmoved;
  }

  /// A bit for each image whose sphere may meet the periodic box.
  [[nodiscard]] VOXHOOD_HD std::uint32_t images() const {
    const NeighborSpace& space = search_.space;
    const Double3 position = computed_here(position_);
    if (!space.has_bucket(position)) return 0;
    if (!space.is_periodic()) return 1U << PeriodicImage::kUnmoved;
    // A point that is moved into the box and rounded may land just outside.
    const double border =
        space.radius + (header_.keeps_doubles != 0 ? 0x1p-50 : 0x1p-23) * space.largest_wrapped;
    const auto along = [&](double offset, double length, std::uint32_t digit) {
      const bool goes_down = length > 0 && offset >= length - border;
      const bool goes_up = length > 0 && offset <= border;
      return (goes_down ? 1U : 0U) | 1U << digit | (goes_up ? 1U << 2 * digit : 0U);
    };
    const Double3 at = space.from_origin(position);
    return along(at.x, space.period.x, 1) * along(at.y, space.period.y, 3) * along(at.z, space.period.z, 9);
  }

  [[nodiscard]] VOXHOOD_HD ImageInFloats image_at(const SlicePoint& slice, const Float3& center,
                                                  bool is_exact) const {
    return {FloatFilter::around(center, search_.space.float_radius, is_exact),
            BucketRing::turn_of(slice.cell.y, slice.cell.z, group_), slice.cell.x, slice.within.narrowed()};
  }

  [[nodiscard]] VOXHOOD_HD ImageInFloats plain_image() const {
    return image_at(slice_, rounded_, /*is_exact=*/true);
  }

  /// All of an image's work in doubles.
  [[nodiscard]] VOXHOOD_HD ImageInFloats in_floats(PeriodicImage image) const {
    const NeighborSpace& space = search_.space;
    const Double3 position = computed_here(position_);
    Double3 from_origin = space.from_origin(position);
    Double3 center = header_.keeps_doubles != 0 ? from_origin : position;
    if (image.digits != PeriodicImage::kUnmoved) {
      const Double3 shift = image.shift(space.period);
      from_origin = {from_origin.x + shift.x, from_origin.y + shift.y, from_origin.z + shift.z};
      center = {center.x + shift.x, center.y + shift.y, center.z + shift.z};
    }
    return image_at(space.slice_of(from_origin), to_floats(center), is_all_floats(image));
  }

  template <class Visit>
  VOXHOOD_HD bool visit_image(const ImageInFloats& query, PeriodicImage image, Visit& visit) const {
    VOXHOOD_NO_UNROLL
    for (std::int32_t z = -1; z <= 1; ++z) {
      // Three rows load their starts at once. One loop then reads them, so that `visit` is compiled once.
      Range range = range_in_row(query, -1, z);
      Range second = range_in_row(query, 0, z);
      const Range third = range_in_row(query, 1, z);
      VOXHOOD_NO_UNROLL
      for (int row = 0; row < 3; ++row) {
        if (!visit_range(range, query.filter, image, visit)) return false;
        range = second;
        second = third;
      }
    }
    return true;
  }

  /// The points of the slices under the sphere's longest chord in a row.
  [[nodiscard]] VOXHOOD_HD Range range_in_row(const ImageInFloats& query, std::int32_t y,
                                              std::int32_t z) const {
    const float squared_half_chord =
        1 + 0x1p-16F - squared_gap(y, query.within.y) - squared_gap(z, query.within.z);
    const float half_chord = rough_root(std::fabs(squared_half_chord)) * kSlicesPerRadius;
    const std::int32_t low = floor_of(query.within.x - half_chord);
    const std::int32_t high = floor_of(query.within.x + half_chord);
    const std::uint32_t* const starts =
        search_.starts + header_.ring.bucket(query.turn + BucketRing::turn_of(y, z), query.slice + low);
    const std::uint32_t first = load_constant(starts);
    const std::uint32_t end = load_constant(starts + (high - low + 1));
    return {first, squared_half_chord > 0 && larger(first, end) != kNoStart ? end - first : 0};
  }

  /// The distance to the row before the query's, its own, or the one after.
  VOXHOOD_HD static float squared_gap(std::int32_t step, float within) {
    const float gap = step < 0 ? within : 1 - within;
    return step == 0 ? 0 : gap * gap;
  }

  /// For a value within a range's length of zero. A CPU may have no instruction for std::floor.
  VOXHOOD_HD static std::int32_t floor_of(float value) {
    constexpr auto kBias = static_cast<std::int32_t>(kLongestRange);
    return static_cast<std::int32_t>(value + kBias) - kBias;
  }

  template <class Visit>
  VOXHOOD_HD bool visit_range(Range range, const FloatFilter& filter, PeriodicImage image,
                              Visit& visit) const {
    while (range.count > 0) {
      const std::uint32_t first = range.first == header_.count ? 0 : range.first;
      const std::uint32_t length =
          smaller(range.count, smaller(32 - first % kPointsPerQuad, header_.count - first));
      if (!visit(test_run(first, length, filter, image))) return false;
      range = {first + length, range.count - length};
    }
    return true;
  }

  [[nodiscard]] VOXHOOD_HD NeighborRun test_run(std::uint32_t first, std::uint32_t length,
                                                const FloatFilter& filter, PeriodicImage image) const {
    const std::uint32_t end = first + length;
    std::uint32_t next = first - first % kPointsPerQuad;
    std::uint32_t signs = 0;
    std::uint32_t closest_call = ~0U;
    const PointQuad* next_quad = search_.quads + first / kPointsPerQuad;
    VOXHOOD_NO_UNROLL
    do {
      const auto [x, y, z] = load_constant(next_quad++);
      VOXHOOD_UNROLL
      for (std::uint32_t point = 0; point < kPointsPerQuad; ++point) {
        const std::uint32_t excess = filter.excess({x.of_point[point], y.of_point[point], z.of_point[point]});
        signs = signs << 1 | excess >> 31;
        closest_call = smaller(closest_call, excess);
      }
      next += kPointsPerQuad;
    } while (next < end);
    const std::uint32_t whole_run = ~0U >> (32 - length);
    NeighborRun run{end - 1, signs >> (next - end) & whole_run, image};
    if (filter.doubts(closest_call)) {
      run.mask = whole_run;
      run.keep_if([&, this](std::uint32_t rank) { return is_neighbor(rank, filter, image); });
    }
    if (header_.has_groups != 0) {
      run.keep_if([&](std::uint32_t rank) { return load_constant(search_.groups + rank) == group_; });
    }
    return run;
  }

  [[nodiscard]] VOXHOOD_HD bool is_neighbor(std::uint32_t rank, const FloatFilter& filter,
                                            PeriodicImage image) const {
    const std::uint32_t excess = filter.excess(search_.floats_at(rank));
    if (!filter.doubts(excess)) return excess >> 31 != 0;
    return squared_length(exact_offset(rank, image)) <= search_.space.radius * search_.space.radius;
  }

  SortedPoints search_;
  SearchHeader header_;
  Double3 position_;  ///< Unless it is plain.
  Float3 rounded_;
  SlicePoint slice_;  ///< If it is plain.
  std::uint32_t group_;
  bool is_plain_;
  bool is_float_ = true;
};

}  // namespace voxhood::detail
