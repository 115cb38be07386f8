// Runs a CandidateStep. On a GPU, few of a warp's entries have a pair at any moment, so the pairs go through
// a queue, from which the costly tests and the visit take a full warp's worth at a time.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/triangles/candidates.hpp"

namespace voxhood::detail::triangles {

template <class Step>
void visit_candidates(Cpu cpu, const Step& step) {
  for_each(cpu, step.most_tasks(), step);
}

#ifdef __CUDACC__
inline constexpr std::uint32_t kCandidateThreads = 128;

/// The rare paths would otherwise claim registers that the loop over a list does not need.
inline constexpr std::uint32_t kResidentCandidateBlocks = 8;

struct alignas(16) EntryPair {
  Entry own;
  Entry other;
};

/// One lane's way through the pairs of its entries with those before them in their lists.
template <class Step>
class EarlierEntries {
 public:
  __device__ explicit EarlierEntries(const Step& step) : step_(step) {}

  /// An entry past the end has no pairs.
  __device__ void start(std::uint32_t entry, std::uint32_t entries) {
    if (entry >= entries) return;
    stretch_ = step_.index.entries + entry;
    own_ = load_constant(stretch_);
    before_ = own_.position();
    topology_ = load_constant(step_.index.topologies + own_.triangle());
  }

  [[nodiscard]] __device__ bool has_stretch() const { return before_ > 0; }
  [[nodiscard]] __device__ bool has_pair() const { return accepted_ != 0; }

  /// All lanes call it together.
  __device__ void filter_stretch() {
    stretch_ -= before_;
    accepted_ = accepted_among(stretch_, before_, EntryFilter::once(own_.code));
    __syncwarp();
    for (std::uint32_t left = step_.rules.keeps_neighbors ? 0 : accepted_; left != 0;) {
      const std::uint32_t last = highest_bit(left);
      left ^= 1U << last;
      if (!step_.may_pair(topology_, load_constant(stretch_ + last))) accepted_ ^= 1U << last;
    }
    before_ = before_ == Entry::kMaxPosition ? load_constant(stretch_).position() : 0;
  }

  /// Moves past one accepted entry. False if there is none.
  __device__ bool take(EntryPair& pair) {
    if (accepted_ == 0) return false;
    const std::uint32_t last = highest_bit(accepted_);
    accepted_ ^= 1U << last;
    pair = {own_, load_constant(stretch_ + last)};
    return true;
  }

 private:
  const Step& step_;
  Entry own_{};
  Topology topology_{};
  const Entry* stretch_ = nullptr;
  std::uint32_t before_ = 0;  ///< The length of the next stretch.
  std::uint32_t accepted_ = 0;
};

template <class Step>
__global__ __launch_bounds__(kCandidateThreads,
                             kResidentCandidateBlocks) void candidate_kernel(const Step step) {
  using namespace gpu;
  __shared__ EntryPair queues[kCandidateThreads / kWarpSize][2 * kWarpSize];
  EntryPair* const queue = queues[threadIdx.x / kWarpSize];
  await_earlier_kernels();
  const std::uint32_t entries = step.index.header->entries;
  EarlierEntries<Step> earlier(step);
  std::uint32_t next = thread_index() - lane_index();
  std::uint32_t queued = 0;
  while (true) {
    while (queued < kWarpSize) {
      if (lanes_where(earlier.has_pair()) == 0) {
        if (lanes_where(earlier.has_stretch()) == 0) {
          if (next >= entries) break;
          earlier.start(next + lane_index(), entries);
          next += thread_count();
        }
        earlier.filter_stretch();
        __syncwarp();
      }
      EntryPair pair{};
      const bool is_taken = earlier.take(pair);
      const std::uint32_t takers = lanes_where(is_taken);
      if (is_taken) queue[queued + count_bits(takers & ((1U << lane_index()) - 1))] = pair;
      queued += count_bits(takers);
    }
    if (queued == 0) break;
    __syncwarp();
    const std::uint32_t batch = smaller(queued, kWarpSize);
    queued -= batch;
    if (lane_index() < batch) {
      step.finish_pair(queue[queued + lane_index()].own, queue[queued + lane_index()].other);
    }
    __syncwarp();
  }

  const std::uint32_t seekers = step.seekers();
  for (std::uint32_t triangle = thread_index(); triangle - lane_index() < seekers;
       triangle += thread_count()) {
    if (triangle < seekers) step.pair_with_coarser(triangle);
    __syncwarp();
  }
}

template <class Step>
void visit_candidates(Gpu on, const Step& step) {
  // Lists differ in length, so it takes two blocks for each place to even the work out.
  const auto needed =
      static_cast<std::uint32_t>(divide_up<std::size_t>(step.most_tasks(), kCandidateThreads));
  const std::uint32_t blocks = smaller(needed, 2 * kResidentCandidateBlocks * gpu::multiprocessor_count());
  gpu::launch<gpu::Start::early>("find the candidate pairs", candidate_kernel<Step>,
                                 {blocks, kCandidateThreads}, on.stream, step);
}
#endif

inline namespace VOXHOOD_COMPILED {

template <class Step>
void visit_candidates(const Context& context, const Step& step) {
  on_backend(context, [&](auto backend) { triangles::visit_candidates(backend, step); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail::triangles
