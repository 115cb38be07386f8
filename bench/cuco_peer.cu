#include "race_sweep.hpp"

#ifdef VOXHOOD_WITH_CUCO
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuco/static_map.cuh>
#include <cuco/utility/reduction_functors.cuh>
#endif

namespace voxhood::bench {

#ifdef VOXHOOD_WITH_CUCO
namespace {

struct PairAt {
  const std::uint32_t* keys;
  const std::uint32_t* values;

  __host__ __device__ cuco::pair<std::uint32_t, std::uint32_t> operator()(std::size_t index) const {
    return {keys[index], values[index]};
  }
};

using Word = std::uint32_t;

template <class Probing, int kBucketSlots>
using PeerMap = cuco::static_map<Word, Word, cuco::extent<std::size_t>, cuda::thread_scope_device,
                                 cuda::std::equal_to<Word>, Probing,
                                 cuco::cuda_allocator<cuco::pair<Word, Word>>, cuco::storage<kBucketSlots>>;

// cuCollections reserves keys for empty and erased slots. The benchmark never uses them.
constexpr Word kEmptyKey = ~0U;
constexpr Word kErasedKey = 0;

auto pairs_of(const Buffer<Word>& keys, const Buffer<Word>& values) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0),
                                         PairAt{keys.data(), values.data()});
}

std::size_t slots_for(std::size_t count, double load) {
  return static_cast<std::size_t>(static_cast<double>(count) / load);
}

void keep_faster(Timing& kept, const Timing& tried) {
  kept = tried.median_ms < kept.median_ms ? tried : kept;
}

template <class Probing, int kBucketSlots>
RaceRow race_scheme(const std::string& name, RaceKeys<std::uint32_t>& input, double load,
                    const Stopwatch& stopwatch) {
  const cuda::stream_ref stream(stopwatch.machine->stream());
  const std::size_t count = input.keys.size();
  PeerMap<Probing, kBucketSlots> map(slots_for(count, load), cuco::empty_key{kEmptyKey},
                                     cuco::empty_value{kMissing<Word>});
  cudaDeviceSynchronize();
  const auto pairs = pairs_of(input.keys, input.values);
  const Timing build = stopwatch.time(name + ": build", count, "keys", [&] {
    map.clear_async(stream);
    map.insert_async(pairs, pairs + count, stream);
  });
  return input.row(name, load, map.capacity() * 2 * sizeof(Word), build,
                   [&](std::span<const Word> queries, std::span<Word> answers) {
                     map.find_async(queries.data(), queries.data() + queries.size(), answers.data(), stream);
                   });
}

/// Each figure is the best of the settings tried.
template <class... Rows>
RaceRow best_of(RaceRow best, const Rows&... others) {
  for (const RaceRow& other : {others...}) {
    keep_faster(best.build, other.build);
    keep_faster(best.hit, other.hit);
    keep_faster(best.miss, other.miss);
  }
  return best;
}

template <int kThreads>
using Linear = cuco::linear_probing<kThreads, cuco::default_hash_function<std::uint32_t>>;
template <int kThreads>
using Double = cuco::double_hashing<kThreads, cuco::default_hash_function<std::uint32_t>>;

template <template <int> class Probing>
RaceRow race_settings(const std::string& name, RaceKeys<std::uint32_t>& input, double load,
                      const Stopwatch& stopwatch) {
  return best_of(race_scheme<Probing<1>, 1>(name, input, load, stopwatch),
                 race_scheme<Probing<1>, 2>(name, input, load, stopwatch),
                 race_scheme<Probing<1>, 4>(name, input, load, stopwatch),
                 race_scheme<Probing<2>, 1>(name, input, load, stopwatch),
                 race_scheme<Probing<2>, 2>(name, input, load, stopwatch),
                 race_scheme<Probing<2>, 4>(name, input, load, stopwatch),
                 race_scheme<Probing<4>, 1>(name, input, load, stopwatch),
                 race_scheme<Probing<4>, 2>(name, input, load, stopwatch));
}

/// Its sums are fastest if they start from the value of an empty slot, so that is zero.
template <class Probing, int kBucketSlots>
struct SweptPeer {
  SweepInput* input;
  cuda::stream_ref stream;
  PeerMap<Probing, kBucketSlots> map{slots_for(input->keys.size(), SweepInput::kLoad),
                                     cuco::empty_key{kEmptyKey}, cuco::empty_value{Word{0}},
                                     cuco::erased_key{kErasedKey}};

  void clear() { map.clear_async(stream); }

  void build() {
    clear();
    insert();
  }

  void insert() {
    const auto pairs = pairs_of(input->keys, input->values);
    if (input->spread == Spread::uniform) {
      map.insert_async(pairs, pairs + input->keys.size(), stream);
    } else {
      map.insert_or_apply_async(pairs, pairs + input->keys.size(), Word{0}, cuco::reduce::plus{}, stream);
    }
  }

  void erase() { map.erase_async(input->keys.data(), input->keys.data() + input->keys.size(), stream); }

  void find() {
    map.find_async(input->keys.data(), input->keys.data() + input->keys.size(), input->answers.data(),
                   stream);
  }
};

template <class Probing, int kBucketSlots>
std::vector<Timing> sweep_scheme(SweepInput& input, const Stopwatch& stopwatch) {
  SweptPeer<Probing, kBucketSlots> peer{&input, cuda::stream_ref(stopwatch.machine->stream())};
  cudaDeviceSynchronize();
  return input.time("cuCollections", peer);
}

}  // namespace
#endif

std::vector<Timing> sweep_cuco([[maybe_unused]] SweepInput& input,
                               [[maybe_unused]] const Stopwatch& stopwatch) {
  std::vector<Timing> best;
#ifdef VOXHOOD_WITH_CUCO
  if (stopwatch.machine->backend() != Backend::cuda) return best;
  best = sweep_scheme<Double<2>, 4>(input, stopwatch);
  for (const std::vector<Timing>& tried :
       {sweep_scheme<Double<1>, 1>(input, stopwatch), sweep_scheme<Double<1>, 4>(input, stopwatch),
        sweep_scheme<Double<4>, 1>(input, stopwatch)}) {
    for (std::size_t index = 0; index < best.size(); ++index) keep_faster(best[index], tried[index]);
  }
#endif
  return best;
}

void race_cuco([[maybe_unused]] RaceKeys<std::uint32_t>& input, [[maybe_unused]] double load,
               [[maybe_unused]] const Stopwatch& stopwatch, [[maybe_unused]] std::vector<RaceRow>& rows) {
#ifdef VOXHOOD_WITH_CUCO
  if (stopwatch.machine->backend() != Backend::cuda) return;
  rows.push_back(race_settings<Linear>("cuCollections, linear probing", input, load, stopwatch));
  rows.push_back(race_settings<Double>("cuCollections, double hashing", input, load, stopwatch));
#endif
}

}  // namespace voxhood::bench
