// Batches that are sorted, and writers that share a key. nvcc compiles this file if it is there.
#include <cmath>
#include <numeric>

#include "common/audited_memory.hpp"
#include "support/map_model.hpp"

namespace voxhood::test {
namespace {

/// Half of the pairs have one of two keys, and the rest follow Zipf's law.
template <class Key>
std::vector<Key> skewed_keys(std::uint32_t count, std::mt19937& random) {
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    const double rank = std::pow(count, std::uniform_real_distribution(0.0, 1.0)(random));
    key = nth_key<Key>(random() % 2 == 0 ? 1 + random() % 2 : static_cast<std::uint32_t>(rank) - 1);
  }
  return keys;
}

/// A build, an insert and an erase, each against a plain loop. Only `is_insert_exact` reductions are
/// compared after the insert.
template <class Key, class Value, class Reduce, class MakeValue>
void check_skewed_batches(bool is_insert_exact, MakeValue make_value) {
  // A GPU groups more than 1.3 million pairs in another way.
  const std::uint32_t count = GENERATE(3000U, backend() == Backend::cuda ? 1'400'000U : 20'000U);
  CAPTURE(count);
  std::mt19937 random(count);
  std::unordered_map<Key, Value, Mixer> model;
  Map<Key, Value, Reduce> map({count, 0.9, backend()});
  const auto has_model = [&](bool compares_values) {
    const auto listed = map.list();
    return listed.size() == model.size() && std::ranges::all_of(listed, [&](const auto& entry) {
             return model.contains(entry.first) && (!compares_values || model[entry.first] == entry.second);
           });
  };
  for (const bool builds : {true, false}) {
    const std::vector<Key> keys = skewed_keys<Key>(count, random);
    std::vector<Value> values;
    for (const Key& key : keys) {
      const auto [entry, is_new] = model.emplace(key, values.emplace_back(make_value(random())));
      if (!is_new) entry->second = Reduce{}(entry->second, values.back());
    }
    builds ? map.build(keys, values) : map.insert(keys, values);
    CHECK(has_model(builds || is_insert_exact));
  }
  const std::vector<Key> keys = skewed_keys<Key>(count, random);
  map.erase(keys);
  for (const Key& key : keys) model.erase(key);
  CHECK(has_model(is_insert_exact));
}

template <class Key, class Value, class Reduce>
struct WriteOrErase {
  MapWriter<Key, Value, Reduce> writer;
  const Key* keys;
  Value value;
  bool erases;
  std::uint8_t* were_first;

  VOXHOOD_HD void operator()(std::size_t thread) const {
    const Key key = keys[thread];
    were_first[thread] = erases ? writer.erase(key) : writer.insert(key, value) == InsertResult::inserted;
  }
};

/// Threads write `value` to a few keys, while others shift those keys by adding new ones beside them.
template <class Key, class Value, class Reduce>
void check_writers_of_few_keys(Value value) {
  constexpr std::uint32_t kThreads = 20'000;
  std::vector<Key> keys;
  std::unordered_map<Key, Value, Mixer> model;
  for (std::uint32_t thread = 0; thread < kThreads; ++thread) {
    keys.push_back(nth_key<Key>(thread % 11 == 0 ? thread : thread % 5));
    const auto [entry, is_new] = model.emplace(keys.back(), value);
    if (!is_new) entry->second = Reduce{}(entry->second, value);
  }
  Map<Key, Value, Reduce> map({model.size(), 0.95, backend()});
  const Buffer<Key> local(keys, map.memory());
  Buffer<std::uint8_t> were_first(kThreads, map.memory());
  for (const bool erases : {false, true}) {
    const WriteOrErase<Key, Value, Reduce> step{map.writer(), local.data(), value, erases, were_first.data()};
    detail::for_each(default_context(), kThreads, step);
    CHECK(std::ranges::count(were_first.download(), 1) == std::ssize(model));
    const auto listed = map.list();
    CHECK((decltype(model)(listed.begin(), listed.end()) == (erases ? decltype(model){} : model)));
  }
}

std::vector<std::uint32_t> keys_with_hashes(std::uint32_t count, std::uint32_t first, std::uint32_t range) {
  std::vector<std::uint32_t> keys(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    keys[index] =
        Mixer::inverse(first + static_cast<std::uint32_t>(std::uint64_t{index} * 1'000'003 % range));
  }
  return keys;
}

}  // namespace

TEST_CASE("Batches with a few very frequent keys agree with a plain loop", "[map]") {
  using Word = std::uint32_t;
  const auto whole = [](std::size_t bits) { return static_cast<Word>(bits); };
  SECTION("integer sums") { check_skewed_batches<Word, Word, Sum>(true, whole); }
  SECTION("the last value") { check_skewed_batches<Int3, std::uint64_t, Replace>(false, whole); }
  SECTION("float sums") {
    check_skewed_batches<Word, float, Sum>(
        false, [](std::size_t bits) { return 1e9F / static_cast<float>(bits | 1); });
  }
  SECTION("a reduction that is not associative") {
    check_skewed_batches<std::uint64_t, Word, AddLowByte>(
        true, [](std::size_t bits) { return static_cast<Word>(bits % 256); });
  }
}

TEST_CASE("Writers that share keys lose no value, and one of them inserts or erases each key", "[map]") {
  check_writers_of_few_keys<std::uint32_t, std::uint32_t, Sum>(3);
  check_writers_of_few_keys<std::uint32_t, float, Sum>(0.5F);
  check_writers_of_few_keys<std::uint32_t, float, Sum>(0x1p-149F);
  check_writers_of_few_keys<std::uint64_t, std::uint32_t, AddLowByte>(200);
  check_writers_of_few_keys<std::int64_t, double, Min>(-2);
  check_writers_of_few_keys<Int3, std::uint64_t, Replace>(7);
}

TEST_CASE("An update gives a fresh build's bytes, whatever scratch memory it gets", "[map]") {
  constexpr std::uint32_t kCapacity = 500'000;
  constexpr std::uint32_t kChanged = 17'000;
  const int scratch = GENERATE(0, 1, 2);
  CAPTURE(scratch);
  // A narrow range of hashes gives long runs of entries, which span the stretches of several teams.
  std::vector<std::uint32_t> keys(40'000);
  for (std::uint32_t index = 0; index < keys.size(); ++index) {
    keys[index] = Mixer::inverse(static_cast<std::uint32_t>(detail::mix64(index) % 4900) << 16 | index);
  }
  AuditedMemory memory(backend());
  Map<std::uint32_t, std::uint32_t, Sum> map({.capacity = kCapacity, .memory = &memory});
  const Buffer<std::uint32_t> changed(std::span<const std::uint32_t>(keys).first(kChanged), memory);
  map.build(keys, keys);
  const std::uint64_t with_all = map.statistics().digest;
  map.erase(changed);
  const auto rest = map.list();
  const std::uint64_t with_rest = map.statistics().digest;
  CHECK(std::ranges::count(map.contains(changed), 1) == 0);

  if (scratch == 1) map.resize_scratch(2 * changed.size());
  if (scratch == 2) map.reserve_scratch(kChanged);
  const std::size_t scratch_bytes = map.scratch_bytes();
  memory.limit = memory.allocations;
  map.insert_async(changed, changed);
  CHECK(map.statistics().digest == with_all);
  map.erase_async(changed);
  CHECK(map.statistics().digest == with_rest);
  CHECK(map.status().size == rest.size());
  CHECK(map.scratch_bytes() == scratch_bytes);
}

TEST_CASE("An insert that crowds the map keeps the entries that it had", "[map]") {
  Map<std::uint32_t, std::uint32_t, Sum> map({40'000, 0.9, backend()});
  std::vector<std::uint32_t> old(5000);
  std::iota(old.begin(), old.end(), 0U);
  map.build(old, old);
  const Buffer<std::uint32_t> crowd(keys_with_hashes(17'000, 0x4000'0000, 1 << 20), map.memory());
  Buffer<std::uint8_t> rejected(crowd.size(), map.memory());
  map.insert_async(crowd, crowd, rejected);
  CHECK(std::ranges::equal(map.find(old), old));
  const MapStatus status = map.status();
  CHECK(status.crowded);
  CHECK(status.size > old.size() + 1024);
  CHECK(status.size + status.rejected == old.size() + crowd.size());
  CHECK(std::ranges::equal(map.contains(crowd), rejected.download(), std::not_equal_to{}));
}

TEST_CASE("A batch with too many keys fills the map, and does not crowd it", "[map]") {
  Map<std::uint32_t, std::uint32_t, Sum> map({5000, 0.9, backend()});
  const Buffer<std::uint32_t> keys(keys_with_hashes(40'000, 0, ~0U), map.memory());
  GENERATE(false, true) ? map.build_async(keys, keys) : map.insert_async(keys, keys);
  const MapStatus status = map.status();
  CHECK(status.size == 5000);
  CHECK(status.rejected == 35'000);
  CHECK_FALSE(status.crowded);
}

TEST_CASE("Long batches of lookups in a large sparse map tell hits from misses in any mixture", "[map]") {
  // A GPU's warps change their way only if they take several turns.
  const std::uint32_t count = backend() == Backend::cuda ? 7'000'000 : 7000;
  const auto check = [&]<class Key, class Value, class Reduce>(Map<Key, Value, Reduce> map) {
    const auto present = static_cast<std::uint32_t>(std::min<std::size_t>(map.capacity(), count));
    std::vector<Key> keys(present);
    for (std::uint32_t number = 0; number < present; ++number) keys[number] = nth_key<Key>(number);
    std::vector<Value> values(present);
    std::iota(values.begin(), values.end(), Value{1});
    map.build(keys, values);
    keys.clear();
    std::vector<std::optional<Value>> expected;
    for (std::uint32_t index = 0; index < count; ++index) {
      const bool is_there = detail::mix(index) % 8 < index / 1000 % 9;
      keys.push_back(nth_key<Key>(is_there ? index % present : present + index));
      expected.push_back(is_there ? std::optional(values[index % present]) : std::nullopt);
    }
    CHECK((map.find(keys) == expected));
  };
  check(Map<std::uint32_t, std::uint32_t, Sum>({2'400'000, 0.75, backend()}));
  check(Map<std::int64_t, double, Min>({1'200'000, 0.75, backend()}));
}

TEST_CASE("A hit takes one read at a low load, and about two at a high one", "[map]") {
  // Tables that fit a cache, and ones that do not. Keys in a small range of hashes load a part of them.
  const auto [capacity, load, most_reads] = GENERATE(
      table<std::size_t, double, double>({{20'000, 0.5, 1.1}, {1'600'000, 0.5, 1.25}, {20'000, 0.9, 2.1}}));
  Map<std::uint32_t, std::uint32_t, Sum> map({capacity, load, Backend::cpu});
  std::vector<std::uint32_t> keys(20'000);
  for (std::uint32_t index = 0; index < keys.size(); ++index) {
    keys[index] =
        Mixer::inverse(static_cast<std::uint32_t>(detail::mix64(index) % ((keys.size() << 32) / capacity)));
  }
  map.build(keys, keys);
  double reads = 0;
  for (const std::uint32_t key : keys) reads += map.view().find(key).reads;
  CHECK(reads / 20'000 < most_reads);
}

}  // namespace voxhood::test
