// A Map beside a std::unordered_map that gets the same operations.
#pragma once

#include <algorithm>
#include <random>
#include <unordered_map>
#include <vector>

#include "support/catch.hpp"
#include "support/environment.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/map.hpp"

namespace voxhood::test {

/// Not associative. On values below 256 it is a sum.
struct AddLowByte {
  VOXHOOD_HD std::uint32_t operator()(std::uint32_t held, std::uint32_t incoming) const {
    return held + incoming % 256;
  }
};

/// Different keys for different numbers. The first few are values that hash tables often reserve.
template <class Key>
Key nth_key(std::uint32_t number) {
  const std::uint32_t special[] = {0, ~0U, Mixer::inverse(~0U), 0x8000'0000, 0x7fff'ffff};
  if constexpr (std::is_same_v<Key, Int3>) {
    const auto along = [&](std::uint32_t bits) { return static_cast<std::int32_t>(bits) - 20; };
    if (number >= 5) return {along(number % 40), along(number / 40 % 40), along(number / 1600) - 100};
    const auto same = static_cast<std::int32_t>(special[number]);
    return {same, same, same};
  } else {
    if (number < 5) return static_cast<Key>(static_cast<std::int32_t>(special[number]));
    // Wide keys differ in their high words only.
    return static_cast<Key>(static_cast<Key>(number) << (sizeof(Key) == 8 ? 32 : 0));
  }
}

template <class Key, class Value, class Reduce, class Hash = Mixer>
class MapModel {
 public:
  using Subject = Map<Key, Value, Reduce, Hash>;

  /// Keys are drawn from the first `pool`.
  MapModel(std::size_t capacity, double load_factor, std::uint32_t pool)
      : map_({capacity, load_factor, backend()}), load_factor_(load_factor), pool_(pool), random_(pool) {}

  /// Does one random operation to both.
  void step() {
    const std::size_t count = between(0, 3) == 0 ? between(0, 5) : between(0, 2 * map_.capacity());
    const std::size_t choice = between(0, 19);
    if (choice < 9) {
      put(count, /*replaces_contents=*/false);
    } else if (choice < 15) {
      erase(count / 2);
    } else if (choice < 18) {
      put(count * between(1, 3), /*replaces_contents=*/true);
    } else if (choice == 18) {
      map_.rehash(std::max(model_.size(), map_.capacity() + between(0, 2)), load_factor_);
    } else {
      map_.clear_async();
      model_.clear();
    }
  }

  void check() {
    REQUIRE(map_.status().size == model_.size());
    std::vector<Key> keys;
    std::vector<std::optional<Value>> expected;
    for (std::uint32_t number = 0; number < pool_ + 100; ++number) {
      const auto entry = model_.find(keys.emplace_back(nth_key<Key>(number)));
      expected.push_back(entry == model_.end() ? std::nullopt : std::optional(entry->second));
    }
    REQUIRE((map_.find(keys) == expected));

    std::vector<std::pair<Key, Value>> listed = map_.list();
    REQUIRE(listed.size() == model_.size());
    REQUIRE((Model(listed.begin(), listed.end()) == model_));

    // A fresh build, on the CPU and in another order, has the same bytes.
    std::shuffle(listed.begin(), listed.end(), random_);
    keys.clear();
    std::vector<Value> values;
    for (const auto& [key, value] : listed) {
      keys.push_back(key);
      values.push_back(value);
    }
    Subject fresh({map_.capacity(), load_factor_, Backend::cpu});
    fresh.build(keys, values);
    REQUIRE(map_.statistics().digest == fresh.statistics().digest);
  }

 private:
  using Model = std::unordered_map<Key, Value, Mixer>;

  std::size_t between(std::size_t low, std::size_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }

  /// Sometimes from a few keys only, so that duplicates are heavy.
  std::vector<Key> draw_keys(std::size_t count) {
    const std::size_t choices = between(0, 3) == 0 ? between(1, 12) : pool_;
    std::vector<Key> keys(count);
    for (Key& key : keys) key = nth_key<Key>(static_cast<std::uint32_t>(between(0, choices - 1)));
    return keys;
  }

  void put(std::size_t count, bool replaces_contents) {
    const std::vector<Key> keys = draw_keys(count);
    const std::size_t salt = random_();
    std::vector<Value> values;
    values.reserve(count);
    for (const Key& key : keys) {
      // Which of a batch's duplicates replaces the others is not defined, so they agree.
      const std::size_t bits = std::is_same_v<Reduce, Replace> ? Mixer{}(key)*salt : random_();
      constexpr bool kIsAny = std::is_integral_v<Value> && !std::is_same_v<Reduce, AddLowByte>;
      constexpr std::size_t kSmallValues = std::is_same_v<Reduce, AddLowByte> ? 256 : 1000;
      values.push_back(static_cast<Value>(kIsAny ? bits : bits % kSmallValues));
    }
    const Buffer<Key> local_keys(keys, map_.memory());
    const Buffer<Value> local_values(values, map_.memory());
    Buffer<std::uint8_t> flags(std::vector<std::uint8_t>(count, 7), map_.memory());
    const std::size_t rejected_before = replaces_contents ? 0 : map_.status().rejected;
    if (replaces_contents) {
      model_.clear();
      map_.build_async(local_keys, local_values, flags);
    } else {
      map_.insert_async(local_keys, local_values, flags);
    }

    const std::vector<std::uint8_t> rejected = flags.download();
    for (std::size_t index = 0; index < count; ++index) {
      if (rejected[index] != 0) continue;
      const auto [entry, is_new] = model_.emplace(keys[index], values[index]);
      if (!is_new) entry->second = Reduce{}(entry->second, values[index]);
    }
    const auto rejections = static_cast<std::size_t>(std::ranges::count(rejected, 1));
    REQUIRE(map_.status().rejected == rejected_before + rejections);
    if (rejections > 0) REQUIRE(model_.size() == map_.capacity());
  }

  void erase(std::size_t count) {
    const std::vector<Key> keys = draw_keys(count);
    map_.erase(keys);
    for (const Key& key : keys) model_.erase(key);
  }

  Subject map_;
  Model model_;
  double load_factor_;
  std::uint32_t pool_;
  std::mt19937_64 random_;
};

/// From maps that never fill to ones that are full most of the time, with and without spare slots.
template <class Model>
void check_random_operations() {
  const auto [capacity, load_factor, pool] = GENERATE(table<std::size_t, double, std::uint32_t>(
      {{0, 0.9, 10}, {1, 1, 6}, {37, 0.5, 60}, {1000, 0.9, 900}, {1001, 1, 4000}, {4999, 0.97, 8000}}));
  CAPTURE(capacity, load_factor, pool);
  Model model(capacity, load_factor, pool);
  for (int step = 0; step < 40; ++step) {
    CAPTURE(step);
    model.step();
    model.check();
  }
}

}  // namespace voxhood::test
