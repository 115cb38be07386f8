#include "timed_index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "count_candidates.hpp"
#include "subject.hpp"
#include "triangle_checks.hpp"
#include "voxhood/triangle_queries.hpp"

namespace voxhood::bench {

TimedIndex::TimedIndex(const TriangleInput& input, Settings settings, const Stopwatch& stopwatch,
                       Section& section)
    : input_(&input),
      settings_(std::move(settings)),
      stopwatch_(stopwatch),
      section_(&section),
      vertices_(uploaded(input.mesh.vertices)),
      next_vertices_(uploaded(settings_.next_vertices)),
      indices_(input.mesh.indices, memory()),
      index_({.margin = settings_.margin, .memory = &memory()}, stream()) {
  settings_.next_vertices.empty() ? index_.build(mesh(), {}, stream())
                                  : index_.build_step(mesh(), next_vertices_.span(), stream());
}

TimedIndex::LocalPoints TimedIndex::uploaded(std::span<const Double3> points) const {
  if (input_->has_doubles) return {{}, {points, memory()}};
  std::vector<Float3> floats(points.size());
  std::ranges::transform(points, floats.begin(), rounded);
  return {{floats, memory()}, {}};
}

void TimedIndex::build_async() {
  settings_.next_vertices.empty() ? index_.build_async(mesh(), {}, stream())
                                  : index_.build_step_async(mesh(), next_vertices_.span(), stream());
}

Timing& TimedIndex::time(const std::string& name, const Work& work, const Work& prepare) {
  return section_->timings.emplace_back(
      stopwatch_.time(settings_.prefix + name, input_->size(), "triangles", work, prepare));
}

void TimedIndex::require(bool is_right) const {
  require_right(is_right && index_.status(stream()).ok(), section_->timings.back());
}

template <class Pair>
std::uint64_t TimedIndex::length_of(ListAsync<Pair> list_async) const {
  TrianglePairFinder finder;
  Buffer<std::uint64_t> needed(1, memory());
  (finder.*list_async)(index_, {}, {}, needed.data(), stream());
  return needed.download(stream()).front();
}

template <class Pair>
std::vector<Pair> TimedIndex::time_list(const std::string& name, ListAsync<Pair> list_async) {
  TrianglePairFinder finder;
  Buffer<std::uint64_t> needed(1, memory());
  Buffer<Pair> pairs(length_of(list_async), memory());
  const Work list = [&] { (finder.*list_async)(index_, {}, pairs, needed.data(), stream()); };
  Timing& timing = time(name + ": " + std::to_string(pairs.size()), list);
  timing.footprint = {0, pairs.size() * sizeof(Pair), finder.scratch_bytes()};
  require(needed.download(stream()).front() == pairs.size());
  return pairs.download(stream());
}

template <class Enqueue>
std::vector<TriangleHit> TimedIndex::time_hits(const std::string& name, std::size_t count, Enqueue enqueue) {
  Buffer<TriangleHit> local(std::vector<TriangleHit>(count), memory());
  Timing timing = stopwatch_.time(settings_.prefix + name, count, "queries",
                                  [&] { enqueue(std::span<TriangleHit>(local)); });
  std::vector<TriangleHit> hits = local.download(stream());
  const auto misses = static_cast<std::size_t>(std::ranges::count(hits, kNoId, &TriangleHit::triangle));
  if (misses > 0) timing.name += " (" + std::to_string(100 * (count - misses) / count) + "% hit)";
  section_->timings.push_back(std::move(timing));
  return hits;
}

void TimedIndex::time_build() {
  Timing& timing = time("build", [&] { build_async(); });
  timing.footprint = {index_.status(stream()).needed_capacity.bricks, index_.total_bytes(), 0};
  // The rows after this one query what it built.
  require(index_.size() == input_->size());
}

void TimedIndex::time_candidates(bool is_thorough) {
  const std::uint64_t total = length_of(&TrianglePairFinder::candidates_async);
  Buffer<std::uint32_t> counts(input_->size(), memory());
  const std::vector<std::uint32_t> zeros(input_->size());
  std::vector<std::uint32_t> expected = zeros;
  const auto time_count = [&](const std::string& name, const Work& work) {
    time(name, work, [&] { counts.upload(zeros, stream()); });
    const std::vector<std::uint32_t> found = counts.download(stream());
    require(is_thorough ? found == expected
                        : std::accumulate(found.begin(), found.end(), std::uint64_t{0}) == total);
  };
  const Work count = [&] { count_candidates_async(index_, counts, stream()); };
  const Work frame = [&] {
    build_async();
    count();
  };

  if (is_thorough) {
    const std::vector<TrianglePair> listed =
        time_list("list candidates", &TrianglePairFinder::candidates_async);
    require(hold_all_near_triangles(*input_, settings_.margin, listed));
    for (const TrianglePair& pair : listed) ++expected[pair.first.triangle];
    time_count("count candidates", count);
    if (const Work graph = stopwatch_.machine->as_graph(frame)) {
      time_count("build and count candidates, as a graph", graph);
    }
  }
  time_count("build and count candidates: " + std::to_string(total), frame);
}

std::size_t TimedIndex::time_intersections() {
  const std::vector<TrianglePair> pairs =
      time_list("intersections", &TrianglePairFinder::intersections_async);
  require(are_intersections(*input_, pairs));
  return pairs.size();
}

void TimedIndex::time_near_pairs() {
  const std::vector<FeaturePair> pairs = time_list("near pairs", &TrianglePairFinder::near_pairs_async);
  require(are_near_pairs(*input_, settings_.margin, pairs));
}

void TimedIndex::time_impacts() {
  const std::vector<FeaturePair> pairs = time_list("impacts", &TrianglePairFinder::impacts_async);
  require(are_impacts(*input_, settings_.next_vertices, settings_.margin, pairs));
  const float earliest = pairs.empty() ? 1 : std::ranges::min(pairs, {}, &FeaturePair::time).time;
  TrianglePairFinder finder;
  Buffer<float> step(std::vector{-1.0F}, memory());
  time("safe step: " + std::to_string(earliest),
       [&] { finder.safe_step_async(index_, {}, step.data(), stream()); });
  require(step.download(stream()).front() == earliest);
}

void TimedIndex::time_rays(const std::string& name, std::span<const Ray> rays) {
  const Buffer<Ray> local(rays, memory());
  const std::vector<TriangleHit> hits = time_hits(name, rays.size(), [&](std::span<TriangleHit> answers) {
    cast_rays_async(index_, local, answers, {}, stream());
  });
  require(are_first_hits(*input_, rays, hits));
}

void TimedIndex::time_closest_points(const std::string& name, std::span<const Double3> points,
                                     double radius) {
  const LocalPoints local = uploaded(points);
  const std::vector<TriangleHit> hits = time_hits(name, points.size(), [&](std::span<TriangleHit> answers) {
    closest_points_async(index_, local.span(), radius, answers, {}, stream());
  });
  require(are_closest_points(*input_, points, radius, hits));
}

}  // namespace voxhood::bench
