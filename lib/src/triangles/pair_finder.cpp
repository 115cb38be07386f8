#include <algorithm>
#include <string>
#include <utility>

#include "exec/buffers.hpp"
#include "triangles/checks.hpp"
#include "triangles/pairs/describe.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/triangles/visit_candidates.hpp"
#include "voxhood/triangle_pairs.hpp"

namespace voxhood {
namespace detail::triangles {
namespace {

constexpr std::size_t kMaxListedPairs = std::size_t{1} << 31;

enum class Wanted : std::uint8_t { candidates, intersections, near_pairs, impacts, safe_step };

/// One call's work, in a finder's scratch memory.
class PairSearch {
 public:
  PairSearch(const Context& context, const TriangleIndex& index, std::size_t capacity,
             Buffer<std::byte>& scratch)
      : context_(context), index_(index), arrays_(arrays_of(index.view())) {
    if (capacity > kMaxListedPairs) {
      throw Error("a list of " + std::to_string(capacity) + " pairs is longer than the limit of " +
                  std::to_string(kMaxListedPairs));
    }
    const std::size_t sort_bytes =
        on_backend(context, [&](auto on) { return sort_found_bytes(on, capacity); });
    divide_scratch(context, scratch, [&](ScratchLayout& layout) {
      found_.count = layout.take<std::uint64_t>(1);
      earliest_ = {layout.take<std::uint32_t>(1)};
      counters_ = layout.since(0);
      disowned_ = layout.take<FeatureBits>(arrays_.triangle_capacity);
      found_.pairs = layout.take<FoundPair>(capacity);
      found_.capacity = capacity;
      sort_scratch_ = layout.take_bytes(sort_bytes);
    });
  }

  [[nodiscard]] const std::uint64_t* count() const { return found_.count; }

  /// Needed before a search whose count the host will not read, since a GPU then sorts the whole capacity.
  void pad_list() const { context_.fill(found_.pairs, 0xff, found_.capacity * sizeof(FoundPair)); }

  void find(Wanted wanted, const TrianglePairQuery& query) const {
    context_.fill(counters_.data(), 0, counters_.size());
    if (wanted == Wanted::candidates) {
      visit_candidates({query.skips_same_instance, query.keeps_neighbors}, KeepCandidates{found_});
    } else if (wanted == Wanted::intersections) {
      visit_candidates({query.skips_same_instance, /*keeps_neighbors=*/false},
                       KeepIntersections{arrays_, found_});
    } else {
      find_features(wanted, {query.skips_same_instance, /*keeps_neighbors=*/true},
                    query.margin.value_or(index_.margin()));
    }
  }

  /// `pairs` may be shorter than the capacity if it holds all that was found.
  template <class Pair>
  void write(std::span<Pair> pairs) const {
    if (pairs.empty()) return;
    const FoundPairs found{found_.pairs, pairs.size(), found_.count};
    on_backend(context_, [&](auto on) { sort_found(on, found, sort_scratch_); });
    for_each(context_, pairs.size(), DescribeStep<Pair>{arrays_, found, pairs.data()});
  }

  void write_safe_step(float* step) const {
    for_each(context_, 1, SafeStepStep{arrays_.header, earliest_, step});
  }

 private:
  template <class Visit>
  void visit_candidates(CandidateRules rules, const Visit& visit) const {
    triangles::visit_candidates(context_, CandidateStep<Visit>{arrays_, rules, visit});
  }

  void find_features(Wanted wanted, CandidateRules rules, double margin) const {
    check_margin(margin, index_.margin(), "the index's margin");
    context_.fill(disowned_, 0, arrays_.triangle_capacity * sizeof(FeatureBits));
    visit_candidates({/*skips_same_instance=*/false, /*keeps_neighbors=*/true},
                     Disown{arrays_.topologies, disowned_});
    const FeatureSearch search{arrays_, disowned_, margin, rounded_up(margin)};
    if (wanted == Wanted::near_pairs) {
      visit_candidates(rules, KeepNearPairs{search, found_});
    } else {
      visit_candidates(rules,
                       KeepImpacts{search, found_, wanted == Wanted::safe_step ? earliest_ : EarliestTime{}});
    }
  }

  const Context& context_;
  const TriangleIndex& index_;
  IndexArrays arrays_;
  FoundPairs found_{};
  EarliestTime earliest_{};
  std::span<std::byte> counters_;
  FeatureBits* disowned_ = nullptr;
  std::span<std::byte> sort_scratch_;
};

template <class Pair>
void enqueue_list(Wanted wanted, const TriangleIndex& index, const TrianglePairQuery& query,
                  std::span<Pair> pairs, std::uint64_t* needed, Buffer<std::byte>& scratch, Stream stream) {
  const Context context(place_of(index), stream);
  context.require_reachable(needed, "the count of needed pairs");
  if (!pairs.empty()) context.require_reachable(pairs.data(), "the array of pairs");
  const PairSearch search(context, index, pairs.size(), scratch);
  search.pad_list();
  search.find(wanted, query);
  search.write(pairs);
  context.copy(needed, search.count(), sizeof *needed);
}

template <class Pair>
std::vector<Pair> list_and_wait(Wanted wanted, const TriangleIndex& index, const TrianglePairQuery& query,
                                std::size_t& capacity, Buffer<std::byte>& scratch, Stream stream) {
  const Context context = context_to_query(index, stream);
  // A second search costs far more than 12 bytes for each triangle.
  capacity = std::max<std::size_t>(capacity, index.size());
  while (true) {
    const PairSearch search(context, index, capacity, scratch);
    search.find(wanted, query);
    const std::uint64_t count = download_one(context, search.count());
    try {
      if (count <= capacity) {
        Buffer<Pair> pairs = make_buffer<Pair>(context, count);
        search.write(std::span<Pair>(pairs));
        return pairs.download(stream);
      }
      const std::size_t grown =
          std::max<std::size_t>(count, std::min<std::size_t>(count + count / 4, kMaxListedPairs));
      // A capacity that cannot be allocated must not be remembered.
      static_cast<void>(PairSearch(context, index, grown, scratch));
      capacity = grown;
    } catch (const Error& error) {
      throw Error("cannot list " + std::to_string(count) + " pairs: " + error.what());
    }
  }
}

}  // namespace
}  // namespace detail::triangles

using detail::triangles::list_and_wait;
using detail::triangles::Wanted;

std::vector<TrianglePair> TrianglePairFinder::intersections(const TriangleIndex& index,
                                                            const TrianglePairQuery& query, Stream stream) {
  return list_and_wait<TrianglePair>(Wanted::intersections, index, query, expected_pairs_,
                                     scratch_for(index, stream), stream);
}

void TrianglePairFinder::intersections_async(const TriangleIndex& index, const TrianglePairQuery& query,
                                             std::span<TrianglePair> pairs, std::uint64_t* needed,
                                             Stream stream) {
  enqueue_list(Wanted::intersections, index, query, pairs, needed, scratch_for(index, stream), stream);
}

std::vector<FeaturePair> TrianglePairFinder::near_pairs(const TriangleIndex& index,
                                                        const TrianglePairQuery& query, Stream stream) {
  return list_and_wait<FeaturePair>(Wanted::near_pairs, index, query, expected_pairs_,
                                    scratch_for(index, stream), stream);
}

void TrianglePairFinder::near_pairs_async(const TriangleIndex& index, const TrianglePairQuery& query,
                                          std::span<FeaturePair> pairs, std::uint64_t* needed,
                                          Stream stream) {
  enqueue_list(Wanted::near_pairs, index, query, pairs, needed, scratch_for(index, stream), stream);
}

std::vector<FeaturePair> TrianglePairFinder::impacts(const TriangleIndex& index,
                                                     const TrianglePairQuery& query, Stream stream) {
  return list_and_wait<FeaturePair>(Wanted::impacts, index, query, expected_pairs_,
                                    scratch_for(index, stream), stream);
}

void TrianglePairFinder::impacts_async(const TriangleIndex& index, const TrianglePairQuery& query,
                                       std::span<FeaturePair> pairs, std::uint64_t* needed, Stream stream) {
  enqueue_list(Wanted::impacts, index, query, pairs, needed, scratch_for(index, stream), stream);
}

std::vector<TrianglePair> TrianglePairFinder::candidates(const TriangleIndex& index,
                                                         const TrianglePairQuery& query, Stream stream) {
  return list_and_wait<TrianglePair>(Wanted::candidates, index, query, expected_pairs_,
                                     scratch_for(index, stream), stream);
}

void TrianglePairFinder::candidates_async(const TriangleIndex& index, const TrianglePairQuery& query,
                                          std::span<TrianglePair> pairs, std::uint64_t* needed,
                                          Stream stream) {
  enqueue_list(Wanted::candidates, index, query, pairs, needed, scratch_for(index, stream), stream);
}

float TrianglePairFinder::safe_step(const TriangleIndex& index, const TrianglePairQuery& query,
                                    Stream stream) {
  const detail::Context context = detail::triangles::context_to_query(index, stream);
  Buffer<float> step = detail::make_buffer<float>(context, 1);
  safe_step_async(index, query, step.data(), stream);
  return detail::download_one(context, step.data());
}

void TrianglePairFinder::safe_step_async(const TriangleIndex& index, const TrianglePairQuery& query,
                                         float* step, Stream stream) {
  const detail::Context context(place_of(index), stream);
  context.require_reachable(step, "the address of the safe step");
  const detail::triangles::PairSearch search(context, index, 0, scratch_for(index, stream));
  search.find(Wanted::safe_step, query);
  search.write_safe_step(step);
}

void TrianglePairFinder::reserve(const TriangleIndex& index, std::size_t pairs, Stream stream) {
  const detail::Context context(place_of(index), stream);
  static_cast<void>(detail::triangles::PairSearch(context, index, pairs, scratch_for(index, stream)));
}

Buffer<std::byte>& TrianglePairFinder::scratch_for(const TriangleIndex& index, Stream stream) {
  return detail::follow_place(detail::Context(place_of(index), stream), place_, scratch_);
}

}  // namespace voxhood
