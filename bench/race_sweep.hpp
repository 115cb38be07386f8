// Times a map's batches on keys that repeat in different ways. The map sums the values of a key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "race_keys.hpp"

namespace voxhood::bench {

enum class Spread : std::uint8_t { uniform, zipf, all_equal };

/// Pairs in the back end's memory, and the right answers.
class SweepInput {
 public:
  static constexpr double kLoad = 0.9;

  Spread spread;
  Buffer<std::uint32_t> keys;
  Buffer<std::uint32_t> values;
  Buffer<std::uint32_t> answers;

  SweepInput(std::size_t count, Spread key_spread, const Stopwatch& stopwatch);

  /// Whether `answers` has the sum of each key's values, or zero for all. It then spoils them.
  [[nodiscard]] bool has_answers(bool are_present);

  /// Times and checks a map that has clear, build, insert, erase and find for these pairs.
  template <class Subject>
  std::vector<Timing> time(const std::string& method, Subject& subject) {
    std::vector<Timing> timings;
    const auto time_one = [&](const char* name, const Work& work, const Work& prepare, bool are_present) {
      timings.push_back(stopwatch_.time(method + name, keys.size(), "keys", work, prepare));
      subject.find();
      require_right(has_answers(are_present), timings.back());
    };
    time_one(": build", [&] { subject.build(); }, {}, /*are_present=*/true);
    time_one(": insert", [&] { subject.insert(); }, [&] { subject.clear(); }, /*are_present=*/true);
    time_one(": find", [&] { subject.find(); }, {}, /*are_present=*/true);
    time_one(": erase", [&] { subject.erase(); }, [&] { subject.build(); }, /*are_present=*/false);
    return timings;
  }

 private:
  Stopwatch stopwatch_;
  Buffer<std::uint32_t> sums_;
};

/// cuCollections' static_map, if it is installed.
std::vector<Timing> sweep_cuco(SweepInput& input, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
