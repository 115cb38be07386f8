// Samples a field at a batch of points. The bricks and then the distances of all are fetched together.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "grid/locations.hpp"
#include "table/find_cpu.hpp"
#include "voxhood/field_view.hpp"

namespace voxhood::detail {

/// One thread's scratch.
class BatchSampler {
 public:
  static constexpr std::uint32_t kBatch = 64;

  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  explicit BatchSampler(const FieldView& view) : sampler_(sampler_of(view)), space_(view.space()) {}

  void sample(const Locations& points, std::size_t first, std::uint32_t count, FieldSample* samples) {
    if (points.has_floats()) {
      locate<float>(points, first, count);
    } else {
      locate<double>(points, first, count);
    }
    find_blocks(list_bricks(count));
    for (std::uint32_t point = 0; point < count; ++point) {
      std::uint32_t blocks[8];
      for (std::uint32_t corner = 0; corner < 8; ++corner) {
        blocks[corner] = blocks_[8 * point + (corner & crossed_[point])];
      }
      const FieldPoint& own = points_[point];
      samples[first + point] =
          own.is_in_range ? sampler_.sample(own.at, corners_in(sampler_.table(), own.at.cube, blocks))
                          : FieldSample{own.bound};
    }
  }

 private:
  template <class Scalar>
  void locate(const Locations& points, std::size_t first, std::uint32_t count) {
    for (std::uint32_t point = 0; point < count; ++point) {
      points_[point] = sampler_.locate(space_, points.element<Scalar>(first + point));
    }
  }

  /// Lists each cube's different bricks, by the first corner that lies in them. Returns how many there are.
  std::uint32_t list_bricks(std::uint32_t count) {
    // For each set of crossed axes, its subsets, a byte each.
    constexpr std::uint64_t kSubsets[8] = {0,      0x0100,     0x0200,     0x03020100,
                                           0x0400, 0x05040100, 0x06040200, 0x0706050403020100};
    for (std::uint32_t point = 0; point < count; ++point) {
      crossed_[point] = crossed_axes(points_[point].at.cube);
    }
    std::uint32_t listed = 0;
    for (std::uint32_t point = 0; point < count; ++point) {
      const std::uint64_t subsets = kSubsets[crossed_[point]];
      for (std::uint32_t next = 0; next < 8; ++next) {
        corners_[listed + next] = 8 * point + static_cast<std::uint32_t>(subsets >> 8 * next & 7);
      }
      listed += 1U << count_bits(crossed_[point]);
    }
    return listed;
  }

  [[nodiscard]] Int3 voxel_at(std::uint32_t corner) const {
    return points_[corner / 8].at.cube + corner_offset(corner % 8);
  }

  void find_blocks(std::uint32_t count) {
    const BrickTable table = sampler_.table().bricks();
    if (sampler_.field().table->indexed_voxels == 0) {
      blocks_.fill(kNoIndex);
      return;
    }
    for (std::uint32_t next = 0; next < count; ++next) {
      const Int3 voxel = voxel_at(corners_[next]);
      finder_.put(next, BrickKey::of_voxel(voxel).order());
      is_in_bounds_[next] = table.is_in_bounds(voxel);
      cells_[next] = cell_index(voxel);
    }
    finder_.find(table, count);
    for (std::uint32_t next = 0; next < count; ++next) {
      firsts_[next] = table.first_indices()[finder_.positions[next]];
    }
    for (std::uint32_t next = 0; next < count; ++next) {
      const std::uint32_t is_stored = finder_.masks[next] != 0 && is_in_bounds_[next] ? ~0U : 0;
      blocks_[corners_[next]] = firsts_[next] | ~is_stored;
      const std::uint32_t first = firsts_[next] & is_stored;
      prefetch(sampler_.table().distances() + first + cells_[next]);
      prefetch(sampler_.table().distances() + first + smaller(cells_[next] + kStride<2>, kBlockSize - 1));
    }
  }

  template <class Element>
  using ForCorners = std::array<Element, std::size_t{8} * kBatch>;

  Sampler sampler_;
  FloatSpace space_;
  std::array<FieldPoint, kBatch> points_;
  std::array<std::uint32_t, kBatch> crossed_;
  ForCorners<std::uint32_t> blocks_;

  // For each listed brick.
  ForCorners<std::uint32_t> corners_;  ///< Eight times its point, plus its corner.
  ForCorners<std::uint32_t> cells_;
  ForCorners<std::uint32_t> firsts_;
  ForCorners<bool> is_in_bounds_;
  BatchFinder<8 * kBatch> finder_;
};

inline void sample_range(const FieldView& view, const Locations& points, std::size_t begin, std::size_t end,
                         FieldSample* samples) {
  BatchSampler sampler(view);
  for (; begin < end; begin += BatchSampler::kBatch) {
    sampler.sample(points, begin,
                   static_cast<std::uint32_t>(smaller<std::size_t>(end - begin, BatchSampler::kBatch)),
                   samples);
  }
}

}  // namespace voxhood::detail
