#include "triangles.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "rays.hpp"
#include "timed_index.hpp"

namespace voxhood::bench {
namespace {

constexpr std::size_t kPixels = std::size_t{1920} * 1080;

/// If a row takes longer, the next size could take hours.
constexpr double kSlowMs = 1000;

/// The CPU gets a sixteenth of the GPU's queries.
std::size_t batch_size(std::size_t on_gpu, std::size_t most_queries, const Stopwatch& stopwatch) {
  return std::min(most_queries, stopwatch.machine->backend() == Backend::cpu ? on_gpu / 16 : on_gpu);
}

void time_rays_and_points(TimedIndex& timed, const TriangleInput& input, std::size_t most_queries,
                          const Stopwatch& stopwatch) {
  std::mt19937_64 random(1);
  const auto [low, high] = input.mesh.bounds();
  const std::size_t rays = batch_size(kPixels, most_queries, stopwatch);
  timed.time_rays(std::to_string(rays) + " camera rays", camera_rays(point_of(low), point_of(high), rays));
  timed.time_rays(std::to_string(rays) + " random rays",
                  random_rays(point_of(low), point_of(high), rays, random));

  const double unit = input.longest_side() / 1024;
  const std::size_t points = batch_size(1 << 20, most_queries, stopwatch);
  const std::string name = std::to_string(points) + " closest points, ";
  timed.time_closest_points(name + "radius 5/1024", input.points_near(points, 3 * unit, random), 5 * unit);
  timed.time_closest_points(name + "radius 32/1024", input.points_near(points, 30 * unit, random), 32 * unit);
  // Each of these takes tens of times as long.
  const std::size_t far =
      stopwatch.machine->backend() == Backend::cpu ? std::max<std::size_t>(points / 16, 1) : points;
  timed.time_closest_points(std::to_string(far) + " closest points, unbounded",
                            input.points_in_bounds(far, random), HUGE_VAL);
}

void time_margin_and_twist(const TriangleInput& input, const Stopwatch& stopwatch, Section& section) {
  const double margin = input.edge / 4;
  TimedIndex near(input, {.margin = margin, .prefix = "with a margin: "}, stopwatch, section);
  near.time_build();
  near.time_near_pairs();
  for (const double step_margin : {0.0, margin}) {
    const std::string prefix = step_margin > 0 ? "twist with a margin: " : "twist: ";
    TimedIndex step(input, {step_margin, input.twisted(2 * input.edge), prefix}, stopwatch, section);
    step.time_build();
    step.time_impacts();
  }
}

/// They start near the triangles, because the bounds of some hard inputs are nearly empty.
void time_nearby_queries(TimedIndex& timed, const TriangleInput& input, std::size_t count) {
  std::mt19937_64 random(1);
  const std::vector<Double3> points = input.points_near(count, 4 * input.edge, random);
  std::vector<Ray> rays(count);
  std::ranges::transform(points, rays.begin(),
                         [&](const Double3& point) { return Ray{point, any_point(random, 1)}; });
  timed.time_rays(std::to_string(count) + " rays", rays);
  timed.time_closest_points(std::to_string(count) + " closest points", points, HUGE_VAL);
}

}  // namespace

Section time_triangle_index(const Subject& subject, std::size_t most_queries, const Stopwatch& stopwatch) {
  const TriangleInput input({{subject.vertices.begin(), subject.vertices.end()}, subject.indices},
                            /*in_doubles=*/false);
  Section section{"triangle index of " + subject.name + ": " + std::to_string(input.size()) + " triangles"};
  const Stopwatch brief = stopwatch.machine->backend() == Backend::cpu ? with_few_runs(stopwatch) : stopwatch;
  TimedIndex timed(input, {}, brief, section);
  timed.time_build();
  timed.time_candidates(/*is_thorough=*/true);
  [[maybe_unused]] const std::size_t intersections = timed.time_intersections();
#ifdef VOXHOOD_WITH_FCL
  // FCL stores every pair of neighbours, at more than a kilobyte a triangle.
  if (stopwatch.machine->backend() == Backend::cpu && input.size() <= 1 << 17) {
    section.timings.push_back(time_fcl_intersections(subject, intersections, brief));
  }
#endif
  time_margin_and_twist(input, brief, section);
  if (most_queries > 0) time_rays_and_points(timed, input, most_queries, brief);
  return section;
}

Section time_hard_triangles(const HardTriangles& kind, std::span<const int> triangle_bits,
                            std::size_t most_queries, const Stopwatch& stopwatch) {
  Section section{"triangle index of " + kind.name};
  const auto is_slow = [](const Timing& timing) { return timing.median_ms > kSlowMs; };
  for (const int bits : triangle_bits) {
    if (std::ranges::any_of(section.timings, is_slow)) {
      section.title += "; too slow to go on to 2^" + std::to_string(bits);
      break;
    }
    const TriangleInput input(kind.make(std::size_t{1} << bits), kind.needs_doubles);
    TimedIndex timed(input, {.margin = input.edge / 50, .prefix = std::to_string(input.size()) + ": "},
                     with_few_runs(stopwatch), section);
    timed.time_build();
    timed.time_candidates(/*is_thorough=*/false);
    timed.time_intersections();
    timed.time_near_pairs();
    if (most_queries > 0) time_nearby_queries(timed, input, batch_size(1 << 16, most_queries, stopwatch));
  }
  return section;
}

}  // namespace voxhood::bench
