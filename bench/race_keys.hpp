#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "for_each_index.hpp"
#include "race.hpp"
#include "voxhood/buffer.hpp"

namespace voxhood::bench {

/// Different keys for different numbers, by a bijection that none of the tables hashes with.
VOXHOOD_HD constexpr std::uint32_t nth_random_key(std::uint32_t number) {
  number = (number + 1) * 0x2545f491U;
  number = (number ^ number >> 14) * 0x9fb21c65U;
  return number ^ number >> 17;
}

inline std::vector<std::uint32_t> random_keys(std::size_t first, std::size_t count) {
  std::vector<std::uint32_t> keys(count);
  for (std::size_t index = 0; index < count; ++index) {
    keys[index] = nth_random_key(static_cast<std::uint32_t>(first + index));
  }
  return keys;
}

/// A key's value is computed from the key, so that answers can be checked in place. No value is all ones.
template <class Value>
VOXHOOD_HD constexpr Value value_of(std::uint32_t key) {
  return static_cast<Value>(key * Value{0x0100'0193}) >> 1;
}

template <class Value>
inline constexpr Value kMissing = ~Value{0};

/// Overwrites answers with a value that no lookup gives.
template <class Value>
struct Spoil {
  Value* answers;

  VOXHOOD_HD void operator()(std::size_t index) const { answers[index] = kMissing<Value> - 1; }
};

template <class Value>
struct MarkWrong {
  const std::uint32_t* queries;
  const Value* answers;
  bool are_present;
  std::uint32_t* wrong;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (answers[index] != (are_present ? value_of<Value>(queries[index]) : kMissing<Value>)) *wrong = 1;
  }
};

/// A race's input, in the back end's memory.
template <class Value>
class RaceKeys {
 public:
  /// Short batches would time the launch, so there are at least this many lookups.
  static constexpr std::size_t kFewestLookups = 1 << 22;

  Buffer<std::uint32_t> keys;
  Buffer<Value> values;
  Buffer<std::uint32_t> hits;
  Buffer<std::uint32_t> misses;

  RaceKeys(const std::vector<std::uint32_t>& present, const std::vector<std::uint32_t>& absent,
           const Stopwatch& stopwatch)
      : keys(present, stopwatch.machine->memory()), stopwatch_(stopwatch) {
    MemoryResource& memory = stopwatch.machine->memory();
    std::vector<Value> host_values(present.size());
    std::ranges::transform(present, host_values.begin(), value_of<Value>);
    values = Buffer<Value>(host_values, memory);
    std::vector<std::uint32_t> drawn(std::max(present.size(), std::min(kFewestLookups, 16 * present.size())));
    const auto draw_from = [&](const std::vector<std::uint32_t>& source) {
#pragma omp parallel for
      for (std::size_t index = 0; index < drawn.size(); ++index) {
        drawn[index] = source[random_index(index, source.size())];
      }
      return Buffer<std::uint32_t>(drawn, memory);
    };
    hits = draw_from(present);
    misses = draw_from(absent);
    answers_ = Buffer<Value>(drawn.size(), memory);
  }

  /// Runs find(queries, answers), and tells whether all were found with their values, or all were not.
  template <class Find>
  bool finds(Find find, std::span<const std::uint32_t> queries, bool are_present) {
    const Machine& machine = *stopwatch_.machine;

    Buffer<std::uint32_t> wrong(std::vector{0U}, machine.memory());
    for_each_index(machine, queries.size(), Spoil<Value>{answers_.data()});
    find(queries, std::span<Value>(answers_));
    for_each_index(machine, queries.size(),
                   MarkWrong<Value>{queries.data(), answers_.data(), are_present, wrong.data()});
    return wrong.download(machine.stream()).front() == 0;
  }

  /// Times and checks the lookups of a table that has been built.
  template <class Find>
  RaceRow row(std::string method, double load, std::size_t bytes, Timing build, Find find) {
    const auto time = [&](const char* name, std::span<const std::uint32_t> queries, bool are_present) {
      Timing timing = stopwatch_.time(method + name, queries.size(), "lookups",
                                      [&] { find(queries, std::span<Value>(answers_)); });
      require_right(finds(find, queries, are_present), timing);
      return timing;
    };
    Timing hit = time(": hit", hits, /*are_present=*/true);
    Timing miss = time(": miss", misses, /*are_present=*/false);
    return {std::move(method), load, bytes, std::move(build), std::move(hit), std::move(miss)};
  }

 private:
  Stopwatch stopwatch_;
  Buffer<Value> answers_;
};

/// Adds cuCollections' static_map with linear probing and with double hashing, if it is installed.
void race_cuco(RaceKeys<std::uint32_t>& input, double load, const Stopwatch& stopwatch,
               std::vector<RaceRow>& rows);

}  // namespace voxhood::bench
