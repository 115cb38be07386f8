#pragma once

#include <cstddef>
#include <vector>

#include "subject.hpp"
#include "timing.hpp"
#include "voxhood/statistics.hpp"

namespace voxhood::bench {

struct SubjectSettings {
  double load_factor = GridSettings{}.load_factor;
  std::size_t queries = 1 << 24;  ///< Zero to time the rebuild alone.
};

struct SubjectResult {
  Statistics table;
  std::size_t scratch_bytes = 0;
  std::vector<Timing> timings;
};

/// Times the rebuild and every query, and throws if an answer is wrong.
SubjectResult run_subject(const Subject& subject, const SubjectSettings& settings,
                          const Stopwatch& stopwatch);

}  // namespace voxhood::bench
