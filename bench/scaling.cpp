#include "scaling.hpp"

#include <array>
#include <cmath>
#include <cstdio>

#include "builds.hpp"
#include "common/shapes.hpp"
#include "subject_run.hpp"

namespace voxhood::bench {
namespace {

/// time(factor) times the work at 1, 10 or 100 times its least size.
template <class Time>
Section in_tenfold_steps(std::string title, Time time) {
  Section section{std::move(title)};
  for (const double factor : {1, 10, 100}) {
    Timing timing = time(factor);
    if (!section.timings.empty()) {
      std::array<char, 64> ratio{};
      std::snprintf(ratio.data(), ratio.size(), ": %.1f times as long",
                    timing.median_ms / section.timings.back().median_ms);
      timing.name += ratio.data();
    }
    section.timings.push_back(timing);
  }
  return section;
}

Timing time_rebuild(const Subject& subject, const Stopwatch& stopwatch) {
  const SubjectResult result = run_subject(subject, {.queries = 0}, stopwatch);
  Timing timing = result.timings.front();
  timing.name = std::to_string(subject.indices.size() / 3) + " triangles, " +
                std::to_string(result.table.voxels) + " voxels";
  return timing;
}

}  // namespace

std::vector<Section> time_scaling(const Subject& subject, const Stopwatch& stopwatch) {
  // The sizes follow the resolution up to 1024: 5 million triangles, 4096 voxels and 4,000 instances.
  const std::int32_t scale = std::min(subject.resolution, 1024);
  const auto side = [&](double most, double factor) {
    return std::max(static_cast<std::int32_t>(most * scale * std::sqrt(factor / 100)), 3);
  };
  const auto more_triangles = [&](double factor) {
    const auto segments = static_cast<std::uint32_t>(side(1.545, factor));
    return time_rebuild(make_subject("ring", test::torus_mesh(3, 1, segments), scale), stopwatch);
  };
  const auto more_voxels = [&](double factor) {
    return time_rebuild(rescaled(subject, side(4, factor)), stopwatch);
  };
  const auto more_instances = [&](double factor) {
    const auto count = static_cast<std::size_t>(factor * std::max(scale / 25, 1));
    Timing timing = time_instances(subject, count, stopwatch).timings.front();
    timing.name = std::to_string(count) + " instances";
    return timing;
  };
  return {in_tenfold_steps("more triangles on a ring at " + std::to_string(scale), more_triangles),
          in_tenfold_steps("more voxels on " + subject.name, more_voxels),
          in_tenfold_steps("more instances of " + subject.name + " at 64", more_instances)};
}

}  // namespace voxhood::bench
