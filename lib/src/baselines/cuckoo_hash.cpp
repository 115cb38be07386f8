// Splits the keys into buckets, then builds each bucket's cuckoo table separately (on a GPU, in shared
// memory). In each round, all of a bucket's unplaced keys write themselves into one sub-table. A key that
// then finds another in its slot is unplaced in the next round.
#include <array>

#include "baselines/table_builder.hpp"
#include "exec/buffers.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {
namespace {

using Function = CuckooHashFunction;

constexpr std::uint32_t kRounds = 25 * Function::kSubTables;
constexpr std::uint32_t kSeeds = 200;
constexpr std::uint32_t kSplits = 20;
constexpr std::uint32_t kHomeless = ~0U;

/// The worse outcome is the larger.
enum Outcome : std::uint8_t { built, needs_other_split, has_duplicates };

template <class Value>
struct CuckooJob {
  Function function;
  const std::uint32_t* keys;
  const Value* values;
  KeyValue<Value>* staged;  ///< Function::kMaxKeys for each bucket.
  std::uint32_t* sizes;
  std::uint32_t* seeds;
  KeyValue<Value>* slots;
  std::uint32_t* outcome;

  /// Puts one key into its bucket.
  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::uint32_t bucket = function.bucket_of(keys[index]);
    const std::uint32_t rank = atomic_add(sizes[bucket], 1U);
    if (rank < Function::kMaxKeys) staged_in(bucket)[rank] = {keys[index], values[index]};
    if (rank == Function::kMaxKeys) report(needs_other_split);
  }

  VOXHOOD_HD void report(Outcome what) const { atomic_max(*outcome, std::uint32_t{what}); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t size_of(std::uint32_t bucket) const {
    return smaller(sizes[bucket], Function::kMaxKeys);
  }
  [[nodiscard]] VOXHOOD_HD KeyValue<Value>* staged_in(std::size_t bucket) const {
    return staged + bucket * Function::kMaxKeys;
  }

  /// Whether an item has lost its slot. Equal keys move in lockstep, so one of them loses to the other.
  VOXHOOD_HD bool has_lost(const KeyValue<Value>* items, std::uint32_t item, std::uint32_t owner) const {
    if (owner == item) return false;
    const bool is_duplicate = items[owner].key == items[item].key;
    if (is_duplicate) report(has_duplicates);
    return !is_duplicate;
  }

  VOXHOOD_HD void write_slot(std::size_t bucket, std::uint32_t slot, const KeyValue<Value>* items,
                             std::uint32_t owner) const {
    slots[bucket * Function::kBucketSlots + slot] =
        owner == kHomeless ? KeyValue<Value>{keys[0], values[0]} : items[owner];
  }
};

template <class Value>
bool try_seed_on_host(const CuckooJob<Value>& job, std::uint32_t bucket, std::uint32_t seed) {
  const KeyValue<Value>* const items = job.staged_in(bucket);
  const std::uint32_t size = job.size_of(bucket);
  std::array<std::uint32_t, Function::kBucketSlots> owners{};
  std::array<std::uint32_t, Function::kMaxKeys> places{};
  owners.fill(kHomeless);
  places.fill(kHomeless);
  for (std::uint32_t round = 0; round < kRounds; ++round) {
    for (std::uint32_t item = 0; item < size; ++item) {
      if (places[item] != kHomeless) continue;
      places[item] =
          Function::slot_of(static_cast<std::uint32_t>(items[item].key), seed, round % Function::kSubTables);
      owners[places[item]] = item;
    }
    bool is_done = true;
    for (std::uint32_t item = 0; item < size; ++item) {
      if (!job.has_lost(items, item, owners[places[item]])) continue;
      places[item] = kHomeless;
      is_done = false;
    }
    if (!is_done) continue;
    for (std::uint32_t slot = 0; slot < Function::kBucketSlots; ++slot) {
      job.write_slot(bucket, slot, items, owners[slot]);
    }
    job.seeds[bucket] = seed;
    return true;
  }
  return false;
}

#ifdef __CUDACC__
/// A block for a bucket, and a thread for a key.
template <class Value>
__global__ __launch_bounds__(Function::kMaxKeys) void cuckoo_kernel(const CuckooJob<Value> job) {
  __shared__ KeyValue<Value> items[Function::kMaxKeys];
  __shared__ std::uint32_t owners[Function::kBucketSlots];
  const std::uint32_t item = threadIdx.x;
  const bool has_key = item < job.size_of(blockIdx.x);
  if (has_key) items[item] = job.staged_in(blockIdx.x)[item];
  const auto key = static_cast<std::uint32_t>(has_key ? items[item].key : 0);

  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    for (std::uint32_t slot = item; slot < Function::kBucketSlots; slot += blockDim.x) {
      owners[slot] = kHomeless;
    }
    __syncthreads();
    std::uint32_t place = kHomeless;
    bool is_homeless = has_key;
    for (std::uint32_t round = 0; round < kRounds; ++round) {
      if (is_homeless) {
        place = Function::slot_of(key, seed, round % Function::kSubTables);
        atomicExch(&owners[place], item);
      }
      __syncthreads();
      is_homeless = has_key && job.has_lost(items, item, owners[place]);
      if (__syncthreads_or(static_cast<int>(is_homeless)) != 0) continue;
      for (std::uint32_t slot = item; slot < Function::kBucketSlots; slot += blockDim.x) {
        job.write_slot(blockIdx.x, slot, items, owners[slot]);
      }
      if (item == 0) job.seeds[blockIdx.x] = seed;
      return;
    }
  }
  job.report(needs_other_split);
}

template <class Value>
void build_buckets(Gpu on, const CuckooJob<Value>& job) {
  gpu::launch("build the cuckoo tables", cuckoo_kernel<Value>, {job.function.buckets, Function::kMaxKeys},
              on.stream, job);
}
#endif

template <class Value>
void build_buckets(Cpu /*cpu*/, const CuckooJob<Value>& job) {
  parallel_for(job.function.buckets, 16, [&](std::size_t bucket) {
    for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
      if (try_seed_on_host(job, static_cast<std::uint32_t>(bucket), seed)) return;
    }
    job.report(needs_other_split);
  });
}

template <class Value>
class CuckooBuilder final : public TableBuilder<Value> {
 public:
  void build(const Context& context, std::span<const std::uint32_t> keys,
             std::span<const Value> values) override {
    view_ = {};
    if (keys.empty()) return;
    const std::size_t buckets = divide_up<std::size_t>(keys.size(), Function::kMeanKeys);
    grow(context, staged_, buckets * Function::kMaxKeys);
    grow(context, slots_, buckets * Function::kBucketSlots);
    grow(context, sizes_, buckets);
    grow(context, seeds_, buckets);
    grow(context, outcome_, 1);

    for (std::uint32_t split = 0; split < kSplits; ++split) {
      const CuckooJob<Value> job{{static_cast<std::uint32_t>(buckets), mix(split)},
                                 keys.data(),
                                 values.data(),
                                 staged_.data(),
                                 sizes_.data(),
                                 seeds_.data(),
                                 slots_.data(),
                                 outcome_.data()};
      context.fill(job.sizes, 0, buckets * sizeof(std::uint32_t));
      context.fill(job.outcome, 0, sizeof(std::uint32_t));
      for_each(context, keys.size(), job);
      on_backend(context, [&](auto backend) { build_buckets(backend, job); });
      const std::uint32_t outcome = download_one(context, outcome_.data());
      if (outcome == has_duplicates) refuse_duplicates();
      if (outcome != built) continue;
      view_ = {job.function, job.seeds, job.slots};
      return;
    }
    throw Error("no split of the keys gave cuckoo buckets that could be built");
  }

  [[nodiscard]] baselines::AnyView<Value> view() const override { return view_; }

  [[nodiscard]] std::size_t bytes() const override {
    return view_.function.buckets *
           (Function::kBucketSlots * sizeof(KeyValue<Value>) + sizeof(std::uint32_t));
  }

 private:
  Buffer<KeyValue<Value>> staged_;
  Buffer<KeyValue<Value>> slots_;
  Buffer<std::uint32_t> sizes_;
  Buffer<std::uint32_t> seeds_;
  Buffer<std::uint32_t> outcome_;
  CuckooHashView<Value> view_;
};

}  // namespace

template <class Value>
OwnedBuilder<Value> cuckoo_hash_builder() {
  return std::make_unique<CuckooBuilder<Value>>();
}

template OwnedBuilder<std::uint32_t> cuckoo_hash_builder();
template OwnedBuilder<std::uint64_t> cuckoo_hash_builder();

}  // namespace voxhood::detail
