#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "machine.hpp"

namespace voxhood::bench {

/// The memory of a build.
struct Footprint {
  std::size_t bricks;
  std::size_t bytes;  ///< Those in use: the table and its layers.
  std::size_t scratch_bytes;
};

struct Timing {
  std::string name;
  double median_ms;
  double p99_ms;
  std::size_t runs;
  double amount;     ///< What one run gets through, in `unit`s.
  std::string unit;  ///< "voxels", "bytes", ...
  std::optional<Footprint> footprint{};

  [[nodiscard]] double billions_per_second() const { return amount / median_ms / 1e6; }
};

/// A titled list of timings.
struct Section {
  std::string title;
  std::vector<Timing> timings{};
};

struct Stopwatch {
  /// Slow work stops early, after this long and kFewestRuns.
  static constexpr double kPatienceMs = 3000;
  static constexpr std::size_t kFewestRuns = 5;

  Machine* machine;
  std::size_t repeats;

  /// After one run to warm up. With fewer than 100 runs, p99 is the slowest. `prepare` precedes each run,
  /// untimed.
  [[nodiscard]] Timing time(std::string name, std::size_t amount, std::string unit, const Work& work,
                            const Work& prepare = {}) const {
    const auto run = [&] {
      if (prepare) machine->milliseconds_of(prepare);
      return machine->milliseconds_of(work);
    };
    run();
    std::vector<double> runs;
    for (double total = 0; runs.size() < repeats && (total < kPatienceMs || runs.size() < kFewestRuns);) {
      total += runs.emplace_back(run());
    }
    std::ranges::sort(runs);
    return {std::move(name), runs[runs.size() / 2],       runs[(runs.size() * 99 + 99) / 100 - 1],
            runs.size(),     static_cast<double>(amount), std::move(unit)};
  }

  /// For work that takes seconds.
  [[nodiscard]] Timing time_once(std::string name, std::size_t amount, std::string unit,
                                 const Work& work) const {
    const double milliseconds = machine->milliseconds_of(work);
    return {std::move(name), milliseconds, milliseconds, 1, static_cast<double>(amount), std::move(unit)};
  }
};

/// For heavy work, of which there are many rows.
inline Stopwatch with_few_runs(const Stopwatch& stopwatch) {
  const std::size_t few = stopwatch.machine->backend() == Backend::cpu ? 3 : 25;
  return {stopwatch.machine, std::min(stopwatch.repeats, few)};
}

/// A fast wrong answer is no result.
inline void require_right(bool is_right, const Timing& timing) {
  if (!is_right) throw std::runtime_error("wrong answer in \"" + timing.name + "\"");
}

}  // namespace voxhood::bench
