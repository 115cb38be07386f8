// The steps of a neighbour search's build, before and after the sort.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/add_together.hpp"
#include "neighbors/bucket_sort.hpp"
#include "raster/is_finite.hpp"
#include "voxhood/build_status.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/neighbors/arithmetic.hpp"
#include "voxhood/detail/neighbors/sorted_points.hpp"

namespace voxhood::detail {

template <class Scalar>
struct BuildInput {
  static constexpr bool kIsDouble = sizeof(Scalar) == sizeof(double);

  NeighborSpace space;
  GroupedPoints points;

  [[nodiscard]] VOXHOOD_HD Double3 position(std::size_t number) const {
    return points.positions.template position<Scalar>(number);
  }

  /// False unless the point is a plain float one, which is neither faulty nor moved.
  VOXHOOD_HD bool find_plain_slice(std::size_t number, SlicePoint& slice) const {
    return !kIsDouble && space.find_plain_slice(points.positions.template element<float>(number), slice);
  }

  /// It leaves out exactly the points that the grid does, but divides only near the range's ends.
  [[nodiscard]] VOXHOOD_HD bool is_faulty(const Double3& position) const {
    if (space.is_within(position, kCoordinateLimit - 1)) return false;
    const Int3 voxel = points.positions.space.voxel_at(position);
    return larger(voxel.x, larger(voxel.y, voxel.z)) == kCoordinateLimit;
  }
};

/// Gives each point its bucket, and counts the faulty ones.
template <class Scalar>
struct BucketPointStep {
  BuildInput<Scalar> input;
  BucketSort sort;
  LeftOutPoints* left_out;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto number = static_cast<std::uint32_t>(index);
    SlicePoint slice{};
    if (!input.find_plain_slice(number, slice)) {
      const Double3 given = input.position(number);
      if (input.is_faulty(given)) {
        sort.put_anywhere(number);
        note_fault(number, is_finite(given) ? InputFault::out_of_range : InputFault::not_finite);
        return;
      }
      slice = input.space.slice_of(
          input.space.from_origin(input.space.wrapped(given, BuildInput<Scalar>::kIsDouble)));
    }
    sort.put(number, slice.bucket(input.points.group(number), sort.ring()));
  }

 private:
  VOXHOOD_HD void note_fault(std::uint32_t number, InputFault fault) const {
    add_together(left_out->count, 1);
    const std::uint64_t note = ~(std::uint64_t{number} << 8 | static_cast<std::uint8_t>(fault));
    if (note > atomic_load(left_out->first)) atomic_max(left_out->first, note);
  }
};

/// Copies the points in sorted order, and writes the starts of the buckets near them. The other starts must
/// be kNoStart.
template <class Scalar>
struct ArrangePointsStep {
  BuildInput<Scalar> input;
  BucketSort sort;
  SearchHeader built;
  const std::uint32_t* sorted_keys;
  const std::uint32_t* numbers;
  SearchHeader* header;
  std::uint32_t* starts;
  PointQuad* quads;
  Double3* doubles;
  std::uint32_t* groups;
  LeftOutPoints* left_out;
  BuildStatus* status;  ///< Null if the grid's own build writes it.

  /// It takes one step more than there are points.
  VOXHOOD_HD void operator()(std::size_t step) const {
    const auto rank = static_cast<std::uint32_t>(step);
    const std::uint32_t first = rank > 0 ? sort.bucket_in(sorted_keys[rank - 1]) + 1 : 0;
    const std::uint32_t end = rank < built.count ? sort.bucket_in(sorted_keys[rank]) + 1 : built.ring.size();
    if (rank < built.count) {
      copy_point(rank);
    } else {
      finish();
    }
    start_buckets(first, end, rank);
  }

 private:
  /// The buckets from `first` up to `end` all start at this rank. A long gap is written only at its ends.
  VOXHOOD_HD void start_buckets(std::uint32_t first, std::uint32_t end, std::uint32_t rank) const {
    for (std::uint32_t bucket = first; bucket < end; ++bucket) {
      if (bucket == first + kLongestRange) bucket = larger(bucket, end - kLongestRange);
      starts[bucket] = rank;
      if (bucket < kLongestRange) starts[built.ring.size() + bucket] = built.count + rank;
    }
  }

  VOXHOOD_HD void copy_point(std::uint32_t rank) const {
    constexpr bool kIsDouble = BuildInput<Scalar>::kIsDouble;
    const std::uint32_t number = numbers[rank];
    Float3 rounded{};
    if (SlicePoint slice{}; input.find_plain_slice(number, slice)) {
      rounded = input.points.positions.template element<float>(number).narrowed();
    } else {
      const Double3 given = input.position(number);
      const Double3 position = input.is_faulty(given) ? Double3{kNowhere, kNowhere, kNowhere}
                                                      : input.space.wrapped(given, kIsDouble);
      rounded = to_floats(kIsDouble ? input.space.from_origin(position) : position);
      if constexpr (kIsDouble) doubles[rank] = position;
    }
    PointQuad& quad = quads[rank / kPointsPerQuad];
    quad.x.of_point[rank % kPointsPerQuad] = rounded.x;
    quad.y.of_point[rank % kPointsPerQuad] = rounded.y;
    quad.z.of_point[rank % kPointsPerQuad] = rounded.z;
    if (built.has_groups != 0) groups[rank] = input.points.group(number);
  }

  VOXHOOD_HD void finish() const {
    *header = built;
    if (status != nullptr) {
      BuildStatus result;
      if (left_out->count > 0) {
        result.skipped_points = static_cast<std::uint32_t>(left_out->count);
        result.first_skipped = static_cast<std::uint32_t>(~left_out->first >> 8);
        result.first_fault = static_cast<InputFault>(~left_out->first & 0xff);
      }
      *status = result;
    }
    *left_out = {};
  }
};

}  // namespace voxhood::detail
