// Lookups, with a voxel in each lane. Those that pass the bounds and the coarse mask go on to the table. It
// is compiled for each target; see exec/for_each_target.hpp.
#include "table/brick_lanes.hpp"

namespace voxhood::detail::HWY_NAMESPACE {

/// One thread's scratch.
class LookupLanes {
 public:
  static constexpr std::uint32_t kBatch = 256;

  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  LookupLanes(const ContainsJob& job, const CoarseMask& coarse_mask)
      : job_(job), table_(job.table), coarse_mask_(coarse_mask) {}

  HWY_INLINE void answer(std::size_t first, std::uint32_t size) {
    const std::uint32_t count = select(packed_voxels(first, size), size);
    const std::uint32_t runs = list_runs(count);
    finder_.find(table_, runs);
    for (std::uint32_t next = 0; table_.has_full_cells() && next < runs; ++next) {
      if (finder_.masks[next] == 0 && table_.lies_in_full_cell(BrickKey::of_order(finder_.order(next)))) {
        finder_.masks[next] = kAllCells;
      }
    }
    std::uint8_t* const answers = job_.answers + first;
    std::memset(answers, 0, size);
    std::uint32_t run = ~0U;
    for (std::uint32_t next = 0; next < count; ++next) {
      const std::uint32_t place = places_[next];
      run += starts_run_[next];
      answers[place / 64] = has_cell(finder_.masks[run], place % 64) ? 1 : 0;
    }
  }

 private:
  /// The coordinates of a whole batch, one voxel after another.
  HWY_INLINE const std::int32_t* packed_voxels(std::size_t first, std::uint32_t size) {
    if (!job_.are_points && job_.array.stride == sizeof(Int3) && size == kBatch) {
      return job_.array.at<std::int32_t>(first);
    }
    if (!job_.are_points) {
      read_voxels<std::int32_t>(first, size);
    } else if (job_.has_floats()) {
      read_voxels<float>(first, size);
    } else {
      read_voxels<double>(first, size);
    }
    std::memset(coordinates_ + std::size_t{3} * size, 0, (kBatch - size) * sizeof(Int3));
    return coordinates_;
  }

  template <class Scalar>
  HWY_INLINE void read_voxels(std::size_t first, std::uint32_t size) {
    const Locations queries = job_;
    for (std::size_t query = 0; query < size; ++query) {
      const Int3 voxel = queries.voxel<Scalar>(first + query);
      coordinates_[3 * query] = voxel.x;
      coordinates_[3 * query + 1] = voxel.y;
      coordinates_[3 * query + 2] = voxel.z;
    }
  }

  /// As CoarseMask::may_contain, for coordinates that count from the range's lowest corner.
  [[nodiscard]] HWY_INLINE LaneMask may_contain(const IntLanes (&voxel)[3]) const {
    const int shift = 2 * static_cast<int>(coarse_mask_.level());
    const IntLanes x = hn::ShiftRightSame(voxel[0], shift);
    const IntLanes y = hn::ShiftRightSame(voxel[1], shift);
    const IntLanes z = hn::ShiftRightSame(voxel[2], shift);
    const IntLanes brick = ints(7 << 2);
    const IntLanes word =
        hn::Or3(shifted_down<1>(x & brick), hn::ShiftLeft<2>(y & brick), hn::ShiftLeft<5>(z & brick)) |
        (shifted_down<1>(z) & ints(1));
    const IntLanes cells = hn::BitCast(kInts, hn::GatherIndex(kWords, coarse_mask_.words(), word));
    return (cells & shifted_up(ints(1), cell_indices(x, y, z) & ints(31))) != ints(0);
  }

  /// Lists the voxels whose bricks may be there, and returns how many.
  HWY_INLINE std::uint32_t select(const std::int32_t* coordinates, std::uint32_t size) {
    const Ints lowest = Ints::of(table_.lowest_voxel());
    const Ints highest = Ints::of(table_.highest_voxel());
    std::uint32_t count = 0;
    for (std::uint32_t first = 0; first < size; first += kLanes) {
      IntLanes voxel[3];
      hn::LoadInterleaved3(kInts, coordinates + std::size_t{3} * first, voxel[0], voxel[1], voxel[2]);
      LaneMask kept = hn::FirstN(kInts, smaller(size - first, kLanes));
      for (int axis = 0; axis < 3; ++axis) {
        kept = hn::AndNot(hn::Or(voxel[axis]<ints(lowest[axis]), voxel[axis]> ints(highest[axis])), kept);
        voxel[axis] = voxel[axis] + ints(kCoordinateLimit);
      }
      kept = hn::And(kept, may_contain(voxel));
      const OrderLanes order =
          order_of(shifted_down<2>(voxel[0]), shifted_down<2>(voxel[1]), shifted_down<2>(voxel[2]), ints(0));
      const IntLanes place =
          hn::ShiftLeft<6>(hn::Iota(kInts, 0) + ints(first)) | cell_indices(voxel[0], voxel[1], voxel[2]);
      store(hashes_ + 1 + count, packed(order.hash, kept));
      store(highs_ + 1 + count, packed(order.high, kept));
      store(places_ + count, packed(place, kept));
      count += static_cast<std::uint32_t>(hn::CountTrue(kInts, kept));
    }
    return count;
  }

  /// A run is a stretch of the listed voxels in one brick, which share its lookup. Returns how many there
  /// are.
  HWY_INLINE std::uint32_t list_runs(std::uint32_t count) {
    std::uint32_t runs = 0;
    for (std::uint32_t first = 0; first < count; first += kLanes) {
      const IntLanes hash = load(hashes_ + first + 1);
      const IntLanes high = load(highs_ + first + 1);
      const LaneMask goes_on = hn::And(hash == load(hashes_ + first), high == load(highs_ + first));
      const LaneMask starts = hn::AndNot(goes_on, hn::FirstN(kInts, smaller(count - first, kLanes)));
      store(starts_run_ + first, one_where(starts));
      store(&finder_.hashes[runs], packed(hash, starts));
      store(&finder_.highs[runs], packed(high, starts));
      runs += static_cast<std::uint32_t>(hn::CountTrue(kInts, starts));
    }
    return runs;
  }

  ContainsJob job_;
  BrickTable table_;
  CoarseMask coarse_mask_;
  std::int32_t coordinates_[3 * kBatch];

  // For each listed voxel. The orders follow one that no brick has.
  std::uint32_t hashes_[kBatch + 1] = {~0U};
  std::uint32_t highs_[kBatch + 1] = {~0U};
  std::uint32_t places_[kBatch];  ///< 64 times its place in the batch, plus its cell.
  std::uint32_t starts_run_[kBatch];

  BatchFinder<kBatch> finder_;
};

HWY_FLATTEN inline void contains_in_lanes(const ContainsJob& job, const CoarseMask& coarse_mask,
                                          std::size_t begin, std::size_t end) {
  LookupLanes lookup(job, coarse_mask);
  for (; begin < end; begin += LookupLanes::kBatch) {
    lookup.answer(begin, static_cast<std::uint32_t>(smaller<std::size_t>(end - begin, LookupLanes::kBatch)));
  }
}

}  // namespace voxhood::detail::HWY_NAMESPACE
