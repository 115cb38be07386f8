// Races the Robin Hood map against the baselines on the same keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "subject.hpp"
#include "timing.hpp"
#include "voxhood/baselines/table.hpp"

namespace voxhood::bench {

struct RaceSettings {
  std::vector<int> key_bits{20, 24, 26};
  std::vector<double> loads{0.5, 0.7, 0.9, 0.95};

  /// The perfect hash is built on the CPU, which takes minutes for more keys than this.
  std::size_t most_perfect_keys = 1 << 22;
};

inline bool is_perfect(baselines::Method method) {
  return method == baselines::Method::perfect || method == baselines::Method::perfect_compact;
}

/// The compact construction runs the fast one some twenty times.
inline bool takes_part(baselines::Method method, std::size_t keys, const RaceSettings& settings) {
  return !is_perfect(method) ||
         keys <= settings.most_perfect_keys / (method == baselines::Method::perfect ? 1 : 16);
}

struct RaceRow {
  std::string method;
  double load;  ///< Zero if the method fixes its own.
  std::size_t bytes;
  Timing build;
  Timing hit;
  Timing miss;

  /// Element n counts the sampled lookups that took n reads. Empty for a peer.
  std::vector<std::uint32_t> hit_reads{};
  std::vector<std::uint32_t> miss_reads{};
};

struct Race {
  std::string keys;
  std::size_t count;
  std::size_t pair_bytes;
  std::vector<RaceRow> rows{};
};

/// 2^bits random keys with 32-bit values.
Race race_random_keys(int bits, const RaceSettings& settings, const Stopwatch& stopwatch);

/// A subject's voxels with 32-bit values, or its bricks with 64-bit ones. Misses lie next to the surface.
Race race_subject_keys(const Subject& subject, bool as_bricks, const RaceSettings& settings,
                       const Stopwatch& stopwatch);

/// Times changing 1% of 2^bits random keys against building all of them, at load 0.9.
Section race_update(int bits, const Stopwatch& stopwatch);

/// Times builds, inserts, lookups and erases of 2^bits pairs, with a section for each way that keys repeat.
std::vector<Section> race_sweep(int bits, const Stopwatch& stopwatch);

/// Times growth, ordered sums, writers on one key, load 1 and a constant hash, on up to 2^bits keys.
Section race_hard_input(int bits, const Stopwatch& stopwatch);

/// Times the grid's own lookups against the same voxels in each baseline.
Section race_voxel_lookups(const Subject& subject, std::size_t queries, const RaceSettings& settings,
                           const Stopwatch& stopwatch);

}  // namespace voxhood::bench
