#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

#include "fields.hpp"
#include "rays.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

class FieldQueryRun {
 public:
  FieldQueryRun(const Subject& subject, std::size_t count, const Stopwatch& stopwatch)
      : subject_(&subject),
        count_(count),
        stopwatch_(stopwatch),
        stream_(stopwatch.machine->stream()),
        host_(subject.field(Backend::cpu)),
        field_(host_.copy_to(stopwatch.machine->memory())),
        section_{"queries on the field of " + subject.title()} {
    const Statistics table = statistics(subject.voxelized(Backend::cpu));
    low_ = point_of(subject.space.center_of(table.min_voxel));
    high_ = point_of(subject.space.center_of(table.max_voxel));
  }

  [[nodiscard]] const Section& section() const { return section_; }

  void time_points() {
    const GridSpace& space = subject_->space;
    const std::vector<Int3> voxels = list_voxels(subject_->voxelized(Backend::cpu));
    std::vector<Float3> points(count_);
    for (Float3& point : points) {
      point = rounded(point_of(space.center_of(voxels[random_() % voxels.size()])) +
                      any_point(random_, space.voxel_size));
    }
    time_samples("samples near the surface, shuffled", points);
    time<FieldHit>(
        "closest points near the surface, shuffled", points,
        [&](const Float3& point) { return closest_point(host_.view(), point); },
        [&](const auto& local, auto hits) { closest_points_async(field_, local, hits, stream_); });

    std::ranges::sort(points, {}, [&](const Float3& point) {
      const Int3 voxel = space.voxel_at(point);
      return std::tuple(voxel.z, voxel.y, voxel.x);
    });
    time_samples("samples near the surface, in order", points);
    for (Float3& point : points) point = rounded(glm::mix(low_, high_, any_point(random_, 0.5) + 0.5));
    time_samples("samples anywhere in the box", points);
  }

  void time_rays() {
    time_rays("camera rays", camera_rays(low_, high_, count_));
    time_rays("random rays", random_rays(low_, high_, count_, random_));
  }

 private:
  void time_samples(const std::string& name, const std::vector<Float3>& points) {
    time<FieldSample>(
        name, points, [&](const Float3& point) { return host_.view().sample(point); },
        [&](const auto& local, auto samples) { sample_async(field_, local, samples, stream_); });
  }

  void time_rays(const std::string& name, const std::vector<Ray>& rays) {
    const std::vector<FieldHit> all = cast_rays(field_, rays, stream_);
    const auto share = [&](bool FieldHit::* flag) {
      return std::to_string(100 * static_cast<std::size_t>(std::ranges::count(all, true, flag)) / all.size());
    };
    time<FieldHit>(
        name + " (" + share(&FieldHit::is_hit) + "% hit, " + share(&FieldHit::started_inside) +
            "% start inside)",
        rays, [&](const Ray& ray) { return cast_ray(host_.view(), ray); },
        [&](const auto& local, auto hits) { cast_rays_async(field_, local, hits, stream_); });
  }

  [[nodiscard]] bool is_close(float distance, float expected) const {
    return std::abs(distance - expected) < 1e-2 * subject_->space.voxel_size;
  }

  [[nodiscard]] bool agree(const FieldSample& answer, const FieldSample& expected) const {
    return answer.is_in_band == expected.is_in_band && is_close(answer.distance, expected.distance) &&
           glm::distance(point_of(answer.gradient), point_of(expected.gradient)) < 1e-3;
  }

  [[nodiscard]] bool agree(const FieldHit& answer, const FieldHit& expected) const {
    return answer.is_hit == expected.is_hit && is_close(answer.distance, expected.distance);
  }

  template <class Answer, class Query, class AskHost, class Enqueue>
  void time(const std::string& name, const std::vector<Query>& queries, AskHost ask_host, Enqueue enqueue) {
    const Buffer<Query> local(queries, field_.memory());
    Buffer<Answer> output(std::vector(queries.size(), Answer{NAN}), field_.memory());
    const Timing& timing = section_.timings.emplace_back(
        stopwatch_.time(name, queries.size(), "queries", [&] { enqueue(local, std::span<Answer>(output)); }));
    const std::vector<Answer> answers = output.download(stream_);
    for (std::size_t index = 0; index < queries.size(); index += 101) {
      require_right(agree(answers[index], ask_host(queries[index])), timing);
    }
  }

  const Subject* subject_;
  std::size_t count_;
  Stopwatch stopwatch_;
  Stream stream_;
  DistanceField host_;
  DistanceField field_;
  Point low_{};
  Point high_{};
  std::mt19937_64 random_{1};
  Section section_;
};

}  // namespace

Section time_field_queries(const Subject& subject, std::size_t count, const Stopwatch& stopwatch) {
  FieldQueryRun run(subject, count, stopwatch);
  run.time_points();
  run.time_rays();
  return run.section();
}

}  // namespace voxhood::bench
