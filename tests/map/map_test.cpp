// nvcc compiles this file if it is there.
#include <numeric>

#include "support/map_model.hpp"

namespace voxhood::test {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Counts = Map<std::uint32_t, std::uint32_t, Sum>;

/// Keeps only some bits of a good hash.
struct PoorHash {
  std::uint32_t kept = 0xffc0'0000;

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t key) const { return Mixer{}(key)&kept; }
};

/// Inherits an inverse that is not its own.
struct SeededMixer : Mixer {
  VOXHOOD_HD std::uint32_t operator()(std::uint32_t key) const { return Mixer::operator()(key ^ 12345); }
};

static_assert(detail::MapTable<std::uint32_t, float, Mixer>::kStoresHashes &&
              !detail::MapTable<std::uint32_t, float, SeededMixer>::kStoresHashes);

using PoorCounts = Map<std::uint32_t, std::uint32_t, Sum, PoorHash>;

Numbers numbers(std::uint32_t first, std::size_t count) {
  Numbers all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

/// Each thread counts one key, and erases another.
struct CountAndErase {
  MapWriter<std::uint32_t, std::uint32_t, Sum> writer;
  std::uint32_t distinct;
  InsertResult* results;

  VOXHOOD_HD void operator()(std::size_t thread) const {
    const auto number = static_cast<std::uint32_t>(thread);
    results[thread] = writer.insert(number % distinct, 1);
    writer.erase(1'000'000 + number);
  }
};

struct Look {
  MapView<std::uint32_t, std::uint32_t> view;
  std::uint32_t* answers;

  VOXHOOD_HD void operator()(std::size_t thread) const {
    const auto key = static_cast<std::uint32_t>(thread);
    const Lookup<std::uint32_t> lookup = view.find(key);
    answers[thread] = lookup.value * 4 + (view.contains(key) ? 2 : 0) + (view.may_contain(key) ? 1 : 0);
  }
};

/// One thread of the back end for each index, as in a user's kernel.
template <class Step>
void run_threads(std::size_t count, const Step& step) {
  detail::for_each(default_context(), count, step);
}

}  // namespace

TEST_CASE("Random operations agree with std::unordered_map: 32-bit pairs", "[map]") {
  check_random_operations<MapModel<std::uint32_t, std::uint32_t, Sum>>();
}

TEST_CASE("Random operations agree with std::unordered_map: a hash of ten bits", "[map]") {
  check_random_operations<MapModel<std::uint32_t, std::uint32_t, Sum, PoorHash>>();
}

TEST_CASE("The whole capacity is usable with no slot to spare, and misses end", "[map]") {
  constexpr std::uint32_t kCapacity = 300'007;
  const Numbers keys = numbers(0, kCapacity);
  Counts map({kCapacity, 1, backend()});
  map.build(keys, keys);
  const MapStatistics full = map.statistics();
  REQUIRE(full.probe_histogram.size() > 255);  // So guide words saturate.
  CHECK(map.capacity() == kCapacity);
  CHECK(std::ranges::count(map.contains(numbers(0, kCapacity + 50'000)), 1) == kCapacity);

  const Buffer<std::uint32_t> some(numbers(5000, 600), map.memory());
  map.erase_async(some);
  Counts fresh({kCapacity, 1, Backend::cpu});
  Numbers rest = keys;
  rest.erase(rest.begin() + 5000, rest.begin() + 5600);
  fresh.build(rest, rest);
  CHECK(map.statistics().digest == fresh.statistics().digest);

  map.insert_async(some, some);
  CHECK(map.statistics().digest == full.digest);
  const Buffer<std::uint32_t> one_more(numbers(kCapacity - 1, 2), map.memory());
  Buffer<std::uint8_t> rejected(2, map.memory());
  map.insert_async(one_more, one_more, rejected);
  CHECK(rejected.download() == std::vector<std::uint8_t>{0, 1});
  CHECK_FALSE(map.status().crowded);
}

TEST_CASE("A constant hash never hangs, and hands back what it cannot place", "[map]") {
  const bool builds = GENERATE(false, true);
  constexpr std::size_t kCount = 20'000;
  const Numbers keys = numbers(1, kCount);
  PoorCounts map({kCount, 0.9, backend()}, {}, {0});
  const Buffer<std::uint32_t> local(keys, map.memory());
  Buffer<std::uint8_t> flags(kCount, map.memory());
  if (builds) {
    map.build_async(local, local, flags);
  } else {
    map.insert_async(local, local, flags);
  }
  const MapStatus status = map.status();
  CHECK(status.crowded);
  CHECK(status.size > 1024);
  CHECK(status.size + status.rejected == kCount);
  std::vector<std::uint8_t> absent = map.contains(keys);
  for (std::uint8_t& flag : absent) flag ^= 1U;
  CHECK((flags.download() == absent));

  const std::uint64_t digest = map.statistics().digest;
  CHECK_THROWS_WITH(map.insert(numbers(0x1000'0000, 9), Numbers(9)), says("the hash"));
  CHECK_THROWS_WITH(map.rehash(status.size, 1), says("the hash"));
  CHECK(map.statistics().digest == digest);
}

TEST_CASE("Blocking calls grow the map", "[map]") {
  const Numbers keys = numbers(0, 30'000);
  Counts inserted({10, 0.9, backend()});
  inserted.insert(keys, keys);
  inserted.insert(keys, Numbers(keys.size(), 1));
  CHECK(inserted.status().size == keys.size());
  CHECK((inserted.find(Numbers{0, 29'999, 30'000}) ==
         std::vector<std::optional<std::uint32_t>>{1, 30'000, {}}));

  Counts built({10, 0.9, backend()});
  built.build(keys, numbers(1, keys.size()));
  CHECK(built.capacity() == keys.size());
  inserted.rehash(keys.size(), 0.9);
  CHECK(built.statistics().digest == inserted.statistics().digest);
  built.reserve(5);
  built.reserve(100'000);
  CHECK(built.capacity() == 100'000);
  CHECK(built.status().size == keys.size());
}

TEST_CASE("Tables too large for a cache, with wider buckets, find and edit alike", "[map]") {
  // These have 8, 4, 6 and 10 slots a bucket.
  const auto [slots, load] = GENERATE(table<std::size_t, double>(
      {{4'000'000, 0.25}, {4'000'000, 0.8}, {16'000'000, 0.8}, {30'000'000, 0.8}}));
  Counts map({static_cast<std::size_t>(static_cast<double>(slots) * load), load, backend()});
  // A narrow range of hashes makes the runs as long as at a high load.
  Numbers keys = numbers(0, 20'000);
  for (std::uint32_t& key : keys) {
    key = Mixer::inverse(static_cast<std::uint32_t>(detail::mix64(key) % (22'000 * (1ULL << 32) / slots)));
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const auto half = static_cast<std::ptrdiff_t>(keys.size() / 2);
  const Numbers early(keys.begin(), keys.begin() + half);
  const Numbers late(keys.begin() + half, keys.end());
  map.build(early, early);
  map.insert(late, late);
  CHECK(std::ranges::equal(map.find(keys), keys));
  map.erase(early);
  CHECK(std::ranges::count(map.contains(early), 1) == 0);
  CHECK(std::ranges::equal(map.find(late), late));
}

TEST_CASE("Growth follows the keys, not their duplicates", "[map]") {
  Numbers keys = numbers(0, 60'000);
  for (std::uint32_t& key : keys) key %= 2000;
  Counts map({100, 0.9, backend()});
  map.insert(keys, Numbers(keys.size(), 1));
  CHECK(map.capacity() < 8100);
  CHECK(map.find(Numbers{1999}).front() == 30U);
}

TEST_CASE("One map's listing, or keys in hash order, fill another", "[map]") {
  Counts source({100'000, 0.9, backend()});
  source.build(numbers(0, 100'000), Numbers(100'000));
  Numbers keys;
  for (const auto& entry : source.list()) keys.push_back(entry.first);
  Counts part({10'000, 0.9, backend()});
  part.build(std::span(keys).first(10'000), Numbers(10'000));
  CHECK(part.capacity() == 10'000);
  CHECK(part.statistics().probe_histogram.size() < 500);

  keys.resize(12'000);
  std::ranges::sort(keys, {}, Mixer{});
  Counts small({3000, 0.9, backend()});
  small.insert(keys, keys);
  CHECK(small.status().size == keys.size());
}

TEST_CASE("A build reduces duplicates in input order", "[map]") {
  // A GPU sorts a few, many and very many copies of a key in different ways.
  const std::uint32_t distinct = GENERATE(1000U, 5000U, 70'000U);
  const std::uint32_t count = GENERATE(2U, 1500U, 200'000U);
  Numbers keys = numbers(0, count);
  for (std::uint32_t& key : keys) key = key % 3 == 0 ? 7 : key % distinct;
  std::unordered_map<std::uint32_t, std::uint32_t> last;
  for (std::uint32_t index = 0; index < keys.size(); ++index) last[keys[index]] = index;
  Map<std::uint32_t, std::uint32_t> map({distinct, 0.95, backend()});
  map.build(keys, numbers(0, keys.size()));
  const auto listed = map.list();
  CHECK((decltype(last)(listed.begin(), listed.end()) == last));
}

TEST_CASE("Threads insert and erase at once through a writer, and find through a view", "[map]") {
  constexpr std::uint32_t kDistinct = 5000;
  constexpr std::size_t kThreads = 40'000;
  Counts map({kDistinct + kThreads, 0.95, backend()});
  map.build(numbers(1'000'000, kThreads), Numbers(kThreads));
  Buffer<InsertResult> results(kThreads, map.memory());
  run_threads(kThreads, CountAndErase{map.writer(), kDistinct, results.data()});
  CHECK(std::ranges::count(results.download(), InsertResult::inserted) == kDistinct);
  CHECK(std::ranges::count(results.download(), InsertResult::merged) == kThreads - kDistinct);
  Counts fresh({map.capacity(), 0.95, Backend::cpu});
  fresh.build(numbers(0, kDistinct), Numbers(kDistinct, 8));
  CHECK(map.statistics().digest == fresh.statistics().digest);

  map.rehash(kDistinct, 0.9);
  Buffer<std::uint32_t> answers(kThreads, map.memory());
  run_threads(kThreads, Look{map.view(), answers.data()});
  const Numbers seen = answers.download();
  CHECK(std::count(seen.begin(), seen.begin() + kDistinct, 8 * 4 + 3) == kDistinct);
  // 3.6 keys a bucket take 14% of its 24 parts.
  const auto false_alarms = std::ranges::count(seen, 1U);
  CHECK(std::ranges::count(seen, 0U) + false_alarms == kThreads - kDistinct);
  CHECK(false_alarms < 35'000 * 16 / 100);

  map.clear_async();
  run_threads(kThreads, CountAndErase{map.writer(), kThreads, results.data()});
  CHECK(std::ranges::count(results.download(), InsertResult::inserted) == kDistinct);
  CHECK(std::ranges::count(results.download(), InsertResult::full) == kThreads - kDistinct);
  CHECK(map.list().size() == kDistinct);
}

TEST_CASE("A short list of a map is filled, and absent keys get the missing value", "[map]") {
  Counts map({100, 0.9, backend()});
  map.build(numbers(0, 50), numbers(100, 50));
  Buffer<std::uint32_t> keys(Numbers(11, 77), map.memory());
  Buffer<std::uint32_t> values(Numbers(11, 77), map.memory());
  Buffer<std::uint64_t> count(1, map.memory());
  map.list_async(std::span(keys).first(10), values, count.data());
  CHECK(count.download().front() == 50);
  Numbers expected = values.download();
  CHECK(std::ranges::count(expected, 77U) == 1);
  expected.back() = 9;
  map.find_async(keys, values, 9);
  CHECK(values.download() == expected);
}

TEST_CASE("A map refuses bad arguments, and stays as it was", "[map]") {
  CHECK_THROWS_WITH(Counts({10, 1.01}), says("load factor"));
  CHECK_THROWS_WITH(Counts({std::size_t{1} << 31, 0.9}), says("limit"));
  Counts map({10, 0.9, backend()});
  map.build(Numbers{1, 2, 3}, Numbers{4, 5, 6});
  const std::uint64_t digest = map.statistics().digest;
  Buffer<std::uint32_t> keys(Numbers{7, 8}, map.memory());
  Buffer<std::uint8_t> flag(1, map.memory());
  CHECK_THROWS_WITH(map.build(Numbers{1, 2}, Numbers{1}), says("1 values for 2 keys"));
  CHECK_THROWS_WITH(map.insert_async(keys, keys, flag), says("rejections has 1 elements"));
  CHECK_THROWS_WITH(map.contains_async(keys, flag), says("answers has 1 elements"));
  CHECK_THROWS_WITH(map.rehash(2, 0.9), says("below the map's size"));
  CHECK(map.statistics().digest == digest);
}

}  // namespace voxhood::test
