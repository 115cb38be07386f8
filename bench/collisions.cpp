#include "collisions.hpp"

#include <cmath>
#include <glm/glm.hpp>
#include <random>

#include "common/shapes.hpp"
#include "rays.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

class CollisionRun {
 public:
  CollisionRun(const Subject& subject, std::size_t count, const Stopwatch& stopwatch)
      : subject_(&subject),
        count_(count),
        stopwatch_(stopwatch),
        stream_(stopwatch.machine->stream()),
        grid_(subject.voxelized(stopwatch.machine->backend())),
        host_(grid_.copy_to(default_memory(Backend::cpu))),
        size_(subject.space.voxel_size),
        section_{"collisions with " + subject.title()} {
    const Statistics table = statistics(host_);
    low_ = center_of(table.min_voxel);
    high_ = center_of(table.max_voxel);
  }

  [[nodiscard]] const Section& section() const { return section_; }

  void time_rays() {
    time_rays("camera rays", camera_rays(low_, high_, count_));
    time_rays("random rays", random_rays(low_, high_, count_, random_));
  }

  void time_shapes() {
    const std::vector<Int3> voxels = list_voxels(host_);
    std::vector<Sphere> spheres(count_ / 2 + 1);
    for (Sphere& sphere : spheres) {
      sphere = {center_of(voxels[random_() % voxels.size()]) + any_point(random_, 3 * size_), 2 * size_};
    }
    const Buffer<Sphere> local(spheres, grid_.memory());
    Buffer<Contact> rows(4 * spheres.size(), grid_.memory());
    const auto count_contacts = [&](const Sphere& sphere) {
      return find_contacts(host_.view(), sphere, 0, nullptr, 0);
    };
    time<std::uint32_t>("spheres: contacts", spheres, count_contacts, [&](auto counts) {
      find_contacts_async(grid_, local, 0, counts, rows, {}, stream_);
    });
    time<std::uint8_t>(
        "spheres: any overlap", spheres, [&](const Sphere& sphere) { return overlaps(host_.view(), sphere); },
        [&](auto answers) { overlaps_async(grid_, local, answers, {}, stream_); });
    time<Hit>(
        "spheres: closest point", spheres,
        [&](const Sphere& sphere) { return closest_point(host_.view(), sphere); },
        [&](auto hits) { closest_points_async(grid_, local, hits, {}, stream_); });
    const Double3 motion{0, -8 * size_, 0};
    const Buffer<Double3> motions(std::vector(spheres.size(), motion), grid_.memory());
    time<Hit>(
        "spheres: sweep by 8 voxels", spheres,
        [&](const Sphere& sphere) { return sweep(host_.view(), sphere, motion); },
        [&](auto hits) { sweep_async(grid_, local, motions, hits, {}, stream_); });
    if (grid_.backend() != Backend::cpu) return;

    Voxelizer voxelizer;
    time<std::uint32_t>("spheres: rebuild, then contacts", spheres, count_contacts, [&](auto counts) {
      voxelizer.build(grid_, {subject_->vertices, subject_->indices});
      find_contacts_async(grid_, local, 0, counts, rows);
    });
#ifdef VOXHOOD_WITH_FCL
    time_fcl(*subject_, spheres, stopwatch_, section_);
#endif
  }

  void time_grid_against_grid() {
    const Point middle = (low_ + high_) / 2.0;
    const Double3 turned = test::transformed({{middle}, {}}, test::slanted(0.5)).vertices[0];
    const Transform pose = test::slanted(0.5, 1, middle - Point(turned.x, turned.y, turned.z));
    Buffer<std::uint64_t> count(1, grid_.memory());
    const Timing& timing = section_.timings.emplace_back(
        stopwatch_.time("count overlaps with a turned copy", host_.view().voxel_count(), "voxels",
                        [&] { list_overlaps_async(grid_, grid_, pose, {}, count.data(), {}, stream_); }));
    require_right(
        count.download(stream_).front() == count_overlaps(host_.view(), PlacedGrid{host_.view(), pose}),
        timing);
  }

 private:
  [[nodiscard]] Point center_of(Int3 voxel) const { return point_of(subject_->space.center_of(voxel)); }

  void time_rays(const std::string& name, const std::vector<Ray>& rays) {
    const Buffer<Ray> local(rays, grid_.memory());
    const std::string share = std::to_string(
        100 * static_cast<std::size_t>(std::ranges::count(rays_hit(grid_, local), 1)) / rays.size());
    time<Hit>(
        name + " (" + share + "% hit): closest hit", rays,
        [&](const Ray& ray) { return cast_ray(host_.view(), ray); },
        [&](auto hits) { cast_rays_async(grid_, local, hits, {}, stream_); });
    time<std::uint8_t>(
        name + ": any hit", rays, [&](const Ray& ray) { return ray_hits(host_.view(), ray); },
        [&](auto answers) { rays_hit_async(grid_, local, answers, {}, stream_); });
  }

  template <class Answer, class Query, class AskHost, class Enqueue>
  void time(const std::string& name, const std::vector<Query>& queries, AskHost ask_host, Enqueue enqueue) {
    Buffer<Answer> output(queries.size(), grid_.memory());
    const Timing& timing = section_.timings.emplace_back(
        stopwatch_.time(name, queries.size(), "queries", [&] { enqueue(std::span<Answer>(output)); }));
    const std::vector<Answer> answers = output.download(stream_);
    for (std::size_t index = 0; index < queries.size(); index += 101) {
      const auto expected = ask_host(queries[index]);
      if constexpr (std::is_same_v<Answer, Hit>) {
        require_right(answers[index].is_hit == expected.is_hit &&
                          std::abs(answers[index].distance - expected.distance) < 1e-3 * size_,
                      timing);
      } else {
        require_right(answers[index] == static_cast<Answer>(expected), timing);
      }
    }
  }

  const Subject* subject_;
  std::size_t count_;
  Stopwatch stopwatch_;
  Stream stream_;
  Grid grid_;
  Grid host_;
  double size_;
  Point low_{};
  Point high_{};
  std::mt19937_64 random_{1};
  Section section_;
};

}  // namespace

Section time_collisions(const Subject& subject, std::size_t count, const Stopwatch& stopwatch) {
  CollisionRun run(subject, count, stopwatch);
  run.time_rays();
  run.time_shapes();
  run.time_grid_against_grid();
  return run.section();
}

}  // namespace voxhood::bench
