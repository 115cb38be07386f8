#include "precision.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "point_clouds.hpp"
#include "rays.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

Ray in_doubles(const FloatRay& ray) { return {ray.origin, ray.direction, ray.max_distance}; }
Sphere in_doubles(const FloatSphere& sphere) { return {sphere.center, sphere.radius}; }
Capsule in_doubles(const FloatCapsule& capsule) { return {capsule.start, capsule.end, capsule.radius}; }
Box in_doubles(const FloatBox& box) { return {box.min, box.max}; }
OrientedBox in_doubles(const FloatOrientedBox& box) {
  return {box.center, box.half_size, {box.rotation.x, box.rotation.y, box.rotation.z, box.rotation.w}};
}
Double3 in_doubles(const Float3& point) { return point; }

/// What a query's answers are compared by.
double measure_of(float distance) { return distance < HUGE_VALF ? distance : -1; }
double measure_of(const FieldSample& sample) { return sample.distance; }

template <class AnyHit>
  requires requires(AnyHit hit) { hit.point; }
double measure_of(const AnyHit& hit) {
  return hit ? hit.distance : -1;
}

class PrecisionRun {
 public:
  PrecisionRun(const Subject& subject, std::size_t count, const Stopwatch& stopwatch)
      : subject_(&subject),
        count_(count),
        stopwatch_(stopwatch),
        stream_(stopwatch.machine->stream()),
        host_(subject.voxelized(Backend::cpu)),
        grid_(host_.copy_to(stopwatch.machine->memory())),
        voxels_(list_voxels(host_)),
        vertices_(subject.vertices, grid_.memory()),
        indices_(subject.indices, grid_.memory()),
        size_(subject.space.voxel_size),
        low_(point_of(subject.space.center_of(statistics(host_).min_voxel))),
        high_(point_of(subject.space.center_of(statistics(host_).max_voxel))),
        section_{"floats and doubles on " + subject.title()} {}

  [[nodiscard]] const Section& section() const { return section_; }

  void time_grid() {
    Voxelizer voxelizer;
    voxelizer.build(grid_, {vertices_, indices_}, {}, stream_);
    require_right(statistics(grid_, stream_).digest == statistics(host_).digest,
                  time("grid: build", subject_->indices.size() / 3,
                       [&] { voxelizer.build_async(grid_, {vertices_, indices_}, {}, stream_); }));
    time_both<std::uint8_t, std::uint8_t>(
        "grid: points", points_near(3), [&](const auto& point) { return host_.view().contains_point(point); },
        [&](const auto& points, auto answers) { contains_points_async(grid_, points, answers, stream_); });
    time_rays("grid: camera rays", camera_rays(low_, high_, count_));
    time_rays("grid: random rays", random_rays(low_, high_, count_, random_));
    time_overlaps("spheres", spheres_near(3, 2));
    time_other_shapes();
    time_closest("radius 5", spheres_near(3, 5));
    time_closest("radius 32", spheres_near(30, 32));
    std::vector<FloatSphere> anywhere(count_ / 16 + 1);
    for (FloatSphere& sphere : anywhere) {
      sphere = {rounded(glm::mix(low_, high_, any_point(random_, 0.5) + 0.5)), HUGE_VALF};
    }
    time_closest("unbounded", anywhere);

    const std::vector<Sphere> spheres = all_in_doubles(spheres_near(3, 2));
    Buffer<Contact> rows(4 * spheres.size(), grid_.memory());
    time_queries<std::uint32_t>(
        "grid: contacts of spheres, doubles", spheres,
        [&](const Sphere& sphere) { return find_contacts(host_.view(), sphere, 0, nullptr, 0); },
        [&](const auto& local, auto counts) {
          find_contacts_async(grid_, local, 0, counts, rows, {}, stream_);
        });
  }

  void time_field() {
    const DistanceField host = subject_->field(Backend::cpu);
    FieldBuilder builder;
    DistanceField field({.space = subject_->space, .backend = grid_.backend()});
    builder.build(field, {vertices_, indices_}, {}, stream_);
    const Timing& build = time("field: build", subject_->indices.size() / 3,
                               [&] { builder.build_async(field, {vertices_, indices_}, {}, stream_); });
    require_right(statistics(field.bricks(), stream_).digest == statistics(host.bricks()).digest, build);
    time_both<FieldSample, FieldSample>(
        "field: samples", points_near(3), [&](const auto& point) { return host.view().sample(point); },
        [&](const auto& points, auto samples) { sample_async(field, points, samples, stream_); });
    time_queries<FieldHit>(
        "field: closest points", points_near(1),
        [&](Float3 point) { return closest_point(host.view(), point); },
        [&](const auto& points, auto hits) { closest_points_async(field, points, hits, stream_); });
    time_queries<FieldHit>(
        "field: camera rays", camera_rays(low_, high_, count_),
        [&](const Ray& ray) { return cast_ray(host.view(), ray); },
        [&](const auto& rays, auto hits) { cast_rays_async(field, rays, hits, stream_); });
  }

  void time_triangles() {
    TriangleIndex host({.backend = Backend::cpu});
    host.build({subject_->vertices, subject_->indices});
    TriangleIndex index({.backend = grid_.backend()});
    index.build({vertices_, indices_}, {}, stream_);
    time("triangles: build", host.size(), [&] { index.build_async({vertices_, indices_}, {}, stream_); });
    time_queries<TriangleHit>(
        "triangles: camera rays", camera_rays(low_, high_, count_),
        [&](const Ray& ray) { return cast_ray(host.view(), ray); },
        [&](const auto& rays, auto hits) { cast_rays_async(index, rays, hits, {}, stream_); });
    time_queries<TriangleHit>(
        "triangles: closest points", points_near(3),
        [&](Float3 point) { return closest_point(host.view(), Sphere{point, 5 * size_}); },
        [&](const auto& points, auto hits) {
          closest_points_async(index, points, 5 * size_, hits, {}, stream_);
        });
  }

  void time_neighbors(bool is_periodic) {
    const std::vector<Float3> points = uniform_cloud(count_ / 2 + 100).points;
    const double side = is_periodic ? std::ranges::max(points, {}, &Float3::x).x : 0;
    NeighborSettings settings{
        .radius = PointCloud::kRadius, .backend = Backend::cpu, .period = {side, side, side}};
    NeighborSearch host(settings);
    host.build(points);
    settings.backend = grid_.backend();
    settings.builds_grid = false;
    NeighborSearch search(settings);
    NeighborFinder finder;
    search.build(points, stream_);
    time_queries<std::uint32_t>(
        is_periodic ? "neighbours, periodic: build and count" : "neighbours: build and count", points,
        [&](const Double3& point) {
          std::uint32_t count = 0;
          host.view().for_each_neighbor(point,
                                        [&](std::uint32_t /*number*/, double /*squared*/) { ++count; });
          return count;
        },
        [&](const auto& local, auto counts) {
          search.build_async(local, stream_);
          finder.count_async(search, {}, counts, stream_);
        });
  }

 private:
  template <class Query>
  static auto all_in_doubles(const std::vector<Query>& queries)
      -> std::vector<decltype(in_doubles(queries[0]))> {
    std::vector<decltype(in_doubles(queries[0]))> doubles(queries.size());
    std::ranges::transform(queries, doubles.begin(), [](const Query& query) { return in_doubles(query); });
    return doubles;
  }

  /// Shuffled, and up to `spread` voxels from the surface along each axis.
  std::vector<Float3> points_near(double spread) {
    std::vector<Float3> points(count_ / 2 + 1);
    for (Float3& point : points) {
      point = rounded(point_of(subject_->space.center_of(voxels_[random_() % voxels_.size()])) +
                      any_point(random_, spread * size_));
    }
    return points;
  }

  std::vector<FloatSphere> spheres_near(double spread, double radius) {
    std::vector<FloatSphere> spheres;
    for (const Float3& center : points_near(spread)) {
      spheres.push_back({center, static_cast<float>(radius * size_)});
    }
    return spheres;
  }

  void time_rays(const std::string& name, const std::vector<Ray>& given) {
    std::vector<FloatRay> rays(given.size());
    std::ranges::transform(given, rays.begin(), [](const Ray& ray) {
      return FloatRay{rounded(ray.origin), rounded(ray.direction)};
    });
    const auto cast = [&](const auto& ray) { return cast_ray(host_.view(), ray); };
    time_both<FloatHit, Hit>(name, rays, cast, [&](const auto& local, auto hits) {
      cast_rays_async(grid_, local, hits, {}, stream_);
    });
    time_queries<float>(name + ", distances only, floats", rays, cast,
                        [&](const auto& local, auto distances) {
                          cast_rays_async(grid_, local, {.distances = distances}, {}, stream_);
                        });
  }

  void time_other_shapes() {
    std::vector<FloatCapsule> capsules;
    std::vector<FloatBox> boxes;
    std::vector<FloatOrientedBox> turned;
    for (const Float3& center : points_near(3)) {
      const Point half = glm::abs(any_point(random_, 2 * size_));
      const Float3 axis = rounded(any_point(random_, 1));
      capsules.push_back(
          {center, rounded(point_of(center) + any_point(random_, 4 * size_)), static_cast<float>(size_)});
      boxes.push_back({rounded(point_of(center) - half), rounded(point_of(center) + half)});
      turned.push_back({center, rounded(half), {axis.x, axis.y, axis.z, 1}});
    }
    time_overlaps("capsules", capsules);
    time_overlaps("boxes", boxes);
    time_overlaps("oriented boxes", turned);
  }

  template <class Shape>
  void time_overlaps(const std::string& name, const std::vector<Shape>& shapes) {
    time_both<std::uint8_t, std::uint8_t>(
        "grid: overlaps of " + name, shapes, [&](const auto& shape) { return overlaps(host_.view(), shape); },
        [&](const auto& local, auto answers) { overlaps_async(grid_, local, answers, {}, stream_); });
  }

  void time_closest(const std::string& name, const std::vector<FloatSphere>& spheres) {
    time_both<FloatHit, Hit>(
        "grid: closest points, " + name, spheres,
        [&](const auto& sphere) { return closest_point(host_.view(), sphere); },
        [&](const auto& local, auto hits) { closest_points_async(grid_, local, hits, {}, stream_); });
  }

  /// Both are checked against the host's answers in doubles.
  template <class FloatAnswer, class Answer, class Query, class AskHost, class Enqueue>
  void time_both(const std::string& name, const std::vector<Query>& queries, AskHost ask_host,
                 Enqueue enqueue) {
    time_queries<FloatAnswer>(
        name + ", floats", queries, [&](const Query& query) { return ask_host(in_doubles(query)); }, enqueue);
    time_queries<Answer>(name + ", doubles", all_in_doubles(queries), ask_host, enqueue);
  }

  template <class Answer, class Query, class AskHost, class Enqueue>
  void time_queries(const std::string& name, const std::vector<Query>& queries, AskHost ask_host,
                    Enqueue enqueue) {
    constexpr std::size_t kCheckedEvery = 101;
    const Buffer<Query> local(queries, grid_.memory());
    Buffer<Answer> output(std::vector<Answer>(queries.size()), grid_.memory());
    const Timing& timing = time(name, queries.size(), [&] { enqueue(local, std::span<Answer>(output)); });
    const std::vector<Answer> answers = output.download(stream_);
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < queries.size(); index += kCheckedEvery) {
      const auto expected = ask_host(queries[index]);
      if constexpr (std::is_integral_v<Answer>) {
        wrong += answers[index] != static_cast<Answer>(expected) ? 1U : 0U;
      } else {
        wrong += std::abs(measure_of(answers[index]) - measure_of(expected)) < 0.02 * size_ ? 0U : 1U;
      }
    }
    // Within its tolerance, a query in floats may graze a voxel that one in doubles misses.
    require_right(wrong <= (name.ends_with("floats") ? queries.size() / kCheckedEvery / 500 : 0), timing);
  }

  const Timing& time(const std::string& name, std::size_t amount, const Work& work) {
    stopwatch_.machine->mark_for_profiler();
    work();
    stopwatch_.machine->mark_for_profiler();
    return section_.timings.emplace_back(stopwatch_.time(name, amount, "elements", work));
  }

  const Subject* subject_;
  std::size_t count_;
  Stopwatch stopwatch_;
  Stream stream_;
  Grid host_;
  Grid grid_;
  std::vector<Int3> voxels_;
  Buffer<Float3> vertices_;
  Buffer<std::uint32_t> indices_;
  double size_;
  Point low_;
  Point high_;
  std::mt19937_64 random_{1};
  Section section_;
};

}  // namespace

Section time_precision(const Subject& subject, std::size_t count, const Stopwatch& stopwatch) {
  PrecisionRun run(subject, count, stopwatch);
  run.time_grid();
  run.time_field();
  run.time_triangles();
  run.time_neighbors(/*is_periodic=*/false);
  run.time_neighbors(/*is_periodic=*/true);
  return run.section();
}

}  // namespace voxhood::bench
