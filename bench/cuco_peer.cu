#include "race_keys.hpp"

#ifdef VOXHOOD_WITH_CUCO
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuco/static_map.cuh>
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

template <class Probing, int kBucketSlots>
RaceRow race_scheme(const std::string& name, RaceKeys<std::uint32_t>& input, double load,
                    const Stopwatch& stopwatch) {
  using Word = std::uint32_t;
  const cuda::stream_ref stream(stopwatch.machine->stream());
  const std::size_t count = input.keys.size();
  // cuCollections reserves one key for empty slots. The benchmark never uses that key.
  cuco::static_map<Word, Word, cuco::extent<std::size_t>, cuda::thread_scope_device, thrust::equal_to<Word>,
                   Probing, cuco::cuda_allocator<cuco::pair<Word, Word>>, cuco::storage<kBucketSlots>>
      map(static_cast<std::size_t>(static_cast<double>(count) / load), cuco::empty_key{~0U},
          cuco::empty_value{kMissing<Word>});
  cudaDeviceSynchronize();
  const auto pairs = thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0),
                                                     PairAt{input.keys.data(), input.values.data()});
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
    const auto keep_faster = [](Timing& kept, const Timing& tried) {
      kept = tried.median_ms < kept.median_ms ? tried : kept;
    };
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
  return best_of(race_scheme<Probing<1>, 2>(name, input, load, stopwatch),
                 race_scheme<Probing<2>, 2>(name, input, load, stopwatch),
                 race_scheme<Probing<4>, 2>(name, input, load, stopwatch),
                 race_scheme<Probing<8>, 1>(name, input, load, stopwatch));
}

}  // namespace
#endif

void race_cuco([[maybe_unused]] RaceKeys<std::uint32_t>& input, [[maybe_unused]] double load,
               [[maybe_unused]] const Stopwatch& stopwatch, [[maybe_unused]] std::vector<RaceRow>& rows) {
#ifdef VOXHOOD_WITH_CUCO
  if (stopwatch.machine->backend() != Backend::cuda) return;
  rows.push_back(race_settings<Linear>("cuCollections, linear probing", input, load, stopwatch));
  rows.push_back(race_settings<Double>("cuCollections, double hashing", input, load, stopwatch));
#endif
}

}  // namespace voxhood::bench
