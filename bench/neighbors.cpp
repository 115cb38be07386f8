#include "neighbors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "common/audited_memory.hpp"
#include "for_each_index.hpp"
#include "sorted_grid_peer.hpp"
#include "voxhood/neighbor_finder.hpp"

namespace voxhood::bench {
namespace {

/// A point within the radius, found by brute force.
struct TrueNeighbor {
  double squared_distance;
  std::uint32_t number;
};

struct SampledQuery {
  std::size_t number;
  std::vector<TrueNeighbor> neighbors{};
};

/// The answers to a few of the queries. If the cloud has groups, the queries are its own points.
std::vector<SampledQuery> sample_by_brute_force(const PointCloud& cloud, const std::vector<Float3>& queries) {
  std::vector<SampledQuery> samples;
  for (std::size_t query = 0; query < queries.size(); query += queries.size() / 16 + 1) {
    samples.push_back({query});
  }
  const auto squared = [](double length, double period) {
    if (period > 0) length -= period * std::round(length / period);
    return length * length;
  };
#pragma omp parallel for
  for (SampledQuery& sample : samples) {
    const Double3 at = queries[sample.number];
    for (std::uint32_t point = 0; point < cloud.points.size(); ++point) {
      if (!cloud.groups.empty() && cloud.groups[point] != cloud.groups[sample.number]) continue;
      const Float3& other = cloud.points[point];
      const double distance = squared(other.x - at.x, cloud.period.x) +
                              squared(other.y - at.y, cloud.period.y) +
                              squared(other.z - at.z, cloud.period.z);
      if (distance <= PointCloud::kRadius * PointCloud::kRadius) {
        sample.neighbors.push_back({distance, point});
      }
    }
  }
  return samples;
}

/// A search over a cloud, with the arrays and the checks that its timings share.
class TimedSearch {
 public:
  TimedSearch(const PointCloud& cloud, bool builds_grid, const Stopwatch& stopwatch, Section& section)
      : stopwatch_(&stopwatch),
        section_(&section),
        audit_(stopwatch.machine->backend()),
        points_(cloud.points, memory()),
        groups_(cloud.groups, memory()),
        counts_(cloud.points.size(), memory()),
        search_({.radius = PointCloud::kRadius,
                 .memory = &audit_,
                 .period = cloud.period,
                 .builds_grid = builds_grid},
                stream()) {
    groups_.size() > 0 ? search_.build_groups(points_, groups_, stream()) : search_.build(points_, stream());
  }

  [[nodiscard]] Stream stream() const { return stopwatch_->machine->stream(); }
  [[nodiscard]] MemoryResource& memory() const { return stopwatch_->machine->memory(); }
  [[nodiscard]] const Buffer<Float3>& points() const { return points_; }
  [[nodiscard]] NeighborSearch& search() { return search_; }
  [[nodiscard]] NeighborFinder& finder() { return finder_; }
  [[nodiscard]] Buffer<std::uint32_t>& counts() { return counts_; }

  /// With all scratch memory.
  [[nodiscard]] std::string bytes_a_point() const {
    return std::to_string(audit_.live_bytes / points_.size()) + " bytes a point";
  }

  void build() {
    groups_.size() > 0 ? search_.build_groups_async(points_, groups_, stream())
                       : search_.build_async(points_, stream());
  }

  void count() { finder_.count_async(search_, {}, counts_, stream()); }

  void time(const std::string& name, const Work& work) {
    section_->timings.push_back(stopwatch_->time(name, points_.size(), "points", work));
  }

  /// For work that fills counts().
  void time_counts(const std::string& name, const std::vector<SampledQuery>& samples, const Work& work) {
    counts_.upload(std::vector(counts_.size(), kNoId), stream());
    time(name, work);
    const std::vector<std::uint32_t> found = counts_.download(stream());
    require_each(samples,
                 [&](const SampledQuery& sample) { return found[sample.number] == sample.neighbors.size(); });
  }

  template <class IsRight>
  void require_each(const std::vector<SampledQuery>& samples, IsRight is_right) const {
    require_right(std::ranges::all_of(samples, is_right), section_->timings.back());
  }

 private:
  const Stopwatch* stopwatch_;
  Section* section_;
  test::AuditedMemory audit_;
  Buffer<Float3> points_;
  Buffer<std::uint32_t> groups_;
  Buffer<std::uint32_t> counts_;
  NeighborSearch search_;
  NeighborFinder finder_;
};

VOXHOOD_HD float smoothing_weight(float squared_distance) {
  const float rest = PointCloud::kRadius * PointCloud::kRadius - squared_distance;
  return rest * rest * rest;
}

/// The densities of smoothed-particle hydrodynamics. Both arrays are in the sorted order.
struct SumDensity {
  NeighborView view;
  const float* masses;
  float* densities;

  VOXHOOD_HD void operator()(std::size_t rank) const {
    float density = 0;
    view.for_each_near_rank(static_cast<std::uint32_t>(rank), [&](const Neighbor& neighbor) {
      density += masses[neighbor.rank] * smoothing_weight(neighbor.squared_distance);
    });
    densities[rank] = density;
  }
};

void time_densities(TimedSearch& timed, const Machine& machine, const std::vector<SampledQuery>& samples) {
  const std::size_t count = timed.points().size();
  const Buffer<float> masses(std::vector(count, 1.0F), timed.memory());
  Buffer<float> densities(count, timed.memory());
  const SumDensity sum{timed.search().view(), masses.data(), densities.data()};
  timed.time("densities, in a kernel of the user's", [&] { for_each_index(machine, count, sum); });
  const std::vector<float> found = densities.download(timed.stream());
  const std::vector<std::uint32_t> order = sorted_order(timed.search(), timed.stream());
  timed.require_each(samples, [&](const SampledQuery& sample) {
    float error = found[static_cast<std::size_t>(std::ranges::find(order, sample.number) - order.begin())];
    for (const TrueNeighbor& other : sample.neighbors) {
      error -= smoothing_weight(static_cast<float>(other.squared_distance));
    }
    return std::abs(error) < 1e-4F;
  });
}

void time_neighbor_lists(TimedSearch& timed, Numbering numbering, const std::vector<SampledQuery>& samples) {
  Buffer<std::size_t> starts(timed.points().size() + 1, timed.memory());
  Buffer<std::uint64_t> needed(1, timed.memory());
  Buffer<std::uint32_t> lists;
  const auto list = [&] {
    timed.finder().list_async(timed.search(), {.numbering = numbering}, starts, lists, needed.data(),
                              timed.stream());
  };
  list();
  lists = {needed.download(timed.stream()).front(), timed.memory()};
  timed.time(numbering == Numbering::input ? "packed lists, by number" : "packed lists, by rank", list);

  const Neighbors found{starts.download(timed.stream()), lists.download(timed.stream())};
  std::vector<std::uint32_t> numbers = sorted_order(timed.search(), timed.stream());
  if (numbering == Numbering::input) std::iota(numbers.begin(), numbers.end(), 0U);
  timed.require_each(samples, [&](const SampledQuery& sample) {
    const auto row = static_cast<std::size_t>(std::ranges::find(numbers, sample.number) - numbers.begin());
    std::vector<std::uint32_t> listed;
    for (std::size_t next = found.starts[row]; next < found.starts[row + 1]; ++next) {
      listed.push_back(numbers[found.points[next]]);
    }
    std::ranges::sort(listed);
    return std::ranges::equal(listed, sample.neighbors, {}, {}, &TrueNeighbor::number);
  });
}

void time_nearest_neighbors(TimedSearch& timed, std::uint32_t k, const std::vector<SampledQuery>& samples) {
  Buffer<std::uint32_t> nearest(timed.points().size() * k, timed.memory());
  timed.time("the " + std::to_string(k) + " nearest",
             [&] { timed.finder().nearest_async(timed.search(), {}, k, nearest, {}, timed.stream()); });
  const std::vector<std::uint32_t> found = nearest.download(timed.stream());
  timed.require_each(samples, [&](SampledQuery sample) {
    std::ranges::sort(sample.neighbors, {}, &TrueNeighbor::squared_distance);
    sample.neighbors.resize(k, {0, kNoId});
    return std::ranges::equal(std::span(found).subspan(sample.number * k, k), sample.neighbors, {}, {},
                              &TrueNeighbor::number);
  });
}

void time_other_positions(TimedSearch& timed, const PointCloud& cloud) {
  const std::vector<Float3> queries = uniform_cloud(cloud.points.size(), /*seed=*/2).points;
  const std::vector<SampledQuery> samples = sample_by_brute_force(cloud, queries);
  const Buffer<Float3> local(queries, timed.memory());
  timed.finder().reserve(timed.search(), queries.size(), timed.stream());
  const std::string bytes = std::to_string(timed.finder().scratch_bytes() / queries.size());
  timed.time_counts("count at other positions, with " + bytes + " bytes a query", samples, [&] {
    timed.finder().count_async(timed.search(), {.positions = local}, timed.counts(), timed.stream());
  });
  timed.time_counts("find_neighbors_async: count at other positions", samples,
                    [&] { find_neighbors_async(timed.search(), local, timed.counts(), {}, timed.stream()); });
}

}  // namespace

Section time_neighbor_counts(const PointCloud& cloud, const Stopwatch& stopwatch) {
  const std::vector<SampledQuery> samples = sample_by_brute_force(cloud, cloud.points);
  Section section;
  std::vector<std::uint32_t> counts;
  for (const bool builds_grid : {false, true}) {
    TimedSearch timed(cloud, builds_grid, stopwatch, section);
    const std::string prefix = builds_grid ? "with the grid: " : "";
    const Work frame = [&] {
      timed.build();
      timed.count();
    };
    timed.time(prefix + "build, in " + timed.bytes_a_point(), [&] { timed.build(); });
    if (!builds_grid) timed.time_counts("count", samples, [&] { timed.count(); });
    timed.time_counts(prefix + "build and count", samples, frame);
    if (const Work graph = stopwatch.machine->as_graph(frame); graph && !builds_grid) {
      timed.time_counts("build and count, as a graph", samples, graph);
    }
    counts = timed.counts().download(timed.stream());
  }
#ifdef VOXHOOD_WITH_CUDA
  if (stopwatch.machine->backend() == Backend::cuda && cloud.groups.empty() && cloud.period == Double3{}) {
    time_sorted_grid(cloud.points, PointCloud::kRadius, counts, stopwatch, section);
  }
#endif
  const std::size_t pairs = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  section.title = "Neighbours of " + std::to_string(counts.size()) + " points, " + cloud.name + ": " +
                  std::to_string(pairs) + " in all";
  return section;
}

Section time_neighbor_queries(std::size_t count, const Stopwatch& stopwatch) {
  const PointCloud cloud = uniform_cloud(count);
  const std::vector<SampledQuery> samples = sample_by_brute_force(cloud, cloud.points);
  Section section{"Other queries among " + std::to_string(count) + " uniform points"};
  TimedSearch timed(cloud, /*builds_grid=*/false, stopwatch, section);
  time_densities(timed, *stopwatch.machine, samples);
  for (const Numbering numbering : {Numbering::sorted, Numbering::input}) {
    time_neighbor_lists(timed, numbering, samples);
  }
  for (const std::uint32_t k : {8U, 16U, 32U}) time_nearest_neighbors(timed, k, samples);
  timed.time_counts("find_neighbors_async: count at the points", samples, [&] {
    find_neighbors_async(timed.search(), timed.points(), timed.counts(), {}, timed.stream());
  });
  time_other_positions(timed, cloud);

  const Buffer<Double3> doubles(std::vector<Double3>(cloud.points.begin(), cloud.points.end()),
                                timed.memory());
  timed.time_counts("build and count, from doubles", samples, [&] {
    timed.search().build_async(doubles, timed.stream());
    timed.count();
  });
  return section;
}

}  // namespace voxhood::bench
