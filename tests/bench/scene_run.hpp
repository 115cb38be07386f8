#pragma once

#include <cstddef>
#include <vector>

#include "scene.hpp"
#include "timing.hpp"
#include "voxhood/statistics.hpp"

namespace voxhood::bench {

struct SceneSettings {
  double load_factor = GridSettings{}.load_factor;
  std::size_t queries = 1 << 24;  ///< Zero to time the rebuild alone.
};

struct SceneResult {
  Statistics table;
  std::size_t scratch_bytes = 0;
  std::vector<Timing> timings;
};

/// Times the rebuild and every query, and throws if an answer is wrong.
SceneResult run_scene(const Scene& scene, const SceneSettings& settings, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
