// A chunk of lookups passes through several short loops. Each has few branches to mispredict, and its memory
// reads overlap.
#pragma once

#include <array>

#include "query/coarse_mask.hpp"
#include "query/contains_job.hpp"
#include "query/contains_vectors.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline bool is_in_range(Int3 voxel) {
  const auto shifted = [](std::int32_t along) {
    return static_cast<std::uint32_t>(along) + kCoordinateLimit;
  };
  return (shifted(voxel.x) | shifted(voxel.y) | shifted(voxel.z)) < 2 * kCoordinateLimit;
}

/// One thread's scratch. A run is a stretch of queries in one brick, which share its lookup.
class ChunkLookup {
 public:
  static constexpr std::size_t kChunk = 256;

  ChunkLookup(const BrickTable& table, const CoarseMask& coarse_mask)
      : table_(table), coarse_mask_(coarse_mask) {}

  template <class Scalar>
  void answer(const ContainsJob& job, std::size_t first) {
    const std::size_t size = smaller(kChunk, job.array.count - first);
    read_masks(select_runs(find_runs<Scalar>(job, first, size)));
    std::uint8_t* const answers = job.answers + first;
    for (std::size_t query = 0; query < size; ++query) {
      answers[query] = has_cell(masks_[run_of_[query]], cells_[query]) ? 1 : 0;
    }
  }

 private:
  /// Returns how many there are.
  template <class Scalar>
  std::uint32_t find_runs(const Locations queries, std::size_t first, std::size_t size) {
    std::uint32_t run = 0;
    Int3 last = queries.voxel<Scalar>(first);
    for (std::size_t query = 0; query < size; ++query) {
      const Int3 voxel = queries.voxel<Scalar>(first + query);
      run += ((voxel.x ^ last.x) | (voxel.y ^ last.y) | (voxel.z ^ last.z)) >> 2 != 0 ? 1U : 0U;
      members_[run] = last = voxel;
      run_of_[query] = run;
      cells_[query] = cell_index(voxel);
    }
    return run + 1;
  }

  /// Lists the runs whose bricks may be there, and returns how many.
  std::uint32_t select_runs(std::uint32_t runs) {
    const CoarseMask coarse_mask = coarse_mask_;
    std::uint32_t count = 0;
    for (std::uint32_t run = 0; run < runs; ++run) {
      masks_[run] = 0;
      selected_[count] = run;
      // Any coordinates may be asked, and keys beyond the range would wrap onto others.
      count += (coarse_mask.may_contain(members_[run]) ? 1U : 0U) & (is_in_range(members_[run]) ? 1U : 0U);
    }
    return count;
  }

  void read_masks(std::uint32_t count) {
    const BrickTable table = table_;
    const TableShape shape = table.shape();
    const bool has_full_cells = table.has_full_cells();
    for (std::uint32_t next = 0; next < count; ++next) {
      orders_[next] = BrickKey::of_voxel(members_[selected_[next]]).order();
      prefetch(table.guide() + shape.bucket_of(hash_in(orders_[next])));
    }
    for (std::uint32_t next = 0; next < count; ++next) {
      const std::uint32_t hash = hash_in(orders_[next]);
      prefetch(table.slots() + shape.home_of(hash) + push_in(table.guide()[shape.bucket_of(hash)]) + 1);
    }
    for (std::uint32_t next = 0; next < count; ++next) {
      const std::uint32_t run = selected_[next];
      masks_[run] = table.mask_of(orders_[next]);
      if (has_full_cells && masks_[run] == 0 && table.lies_in_full_cell(BrickKey::of_voxel(members_[run]))) {
        masks_[run] = kAllCells;
      }
    }
  }

  BrickTable table_;
  CoarseMask coarse_mask_;
  std::array<std::uint32_t, kChunk> run_of_{};
  std::array<std::uint32_t, kChunk> cells_{};
  std::array<Int3, kChunk> members_{};  ///< A voxel of each run.
  std::array<std::uint64_t, kChunk> masks_{};
  std::array<std::uint32_t, kChunk> selected_{};
  std::array<Order, kChunk> orders_{};
};

template <class Scalar>
void contains_all(const ContainsJob& job) {
  const BrickTable table(job.table);
  const std::size_t count = job.array.count;
  if (count < kStepsPerChunk) {  // Too few to pay for threads or a coarse mask.
    for (std::size_t index = 0; index < count; ++index) {
      job.answers[index] = table.contains(job.voxel<Scalar>(index)) ? 1 : 0;
    }
    return;
  }
  std::array<std::uint32_t, CoarseMask::kWords> words{};
  const CoarseMask coarse_mask(table, words.data());
  for (std::uint32_t brick = 0; brick < CoarseMask::kBricks; ++brick) coarse_mask.fill(table, brick);
  const ContainsRange in_lanes = vector_contains_range();
  parallel_chunks(count, kStepsPerChunk, [&](std::size_t begin, std::size_t end) {
    if (in_lanes != nullptr) {
      in_lanes(job, coarse_mask, begin, end);
      return;
    }
    ChunkLookup lookup(table, coarse_mask);
    for (std::size_t first = begin; first < end; first += ChunkLookup::kChunk) {
      lookup.answer<Scalar>(job, first);
    }
  });
}

inline void look_up(Cpu /*cpu*/, const ContainsJob& job) {
  job.with_scalar([&]<class Scalar>(Scalar) { contains_all<Scalar>(job); });
}

}  // namespace voxhood::detail
