#include "edits.hpp"

#include <random>

#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

constexpr double kRadius = 16;
constexpr std::size_t kSphereVoxels = 17'157;

class EditTimer {
 public:
  EditTimer(const Subject& subject, Mode mode, const Stopwatch& stopwatch, Section& section)
      : subject_(&subject),
        stopwatch_(&stopwatch),
        section_(&section),
        stream_(stopwatch.machine->stream()),
        settings_{.space = subject.space, .mode = mode, .backend = stopwatch.machine->backend()},
        grid_(settings_, stream_),
        vertices_(subject.vertices, grid_.memory(), stream_),
        indices_(subject.indices, grid_.memory(), stream_) {
    voxelizer_.build(grid_, {vertices_, indices_}, {}, stream_);
    voxels_ = statistics(grid_, stream_).voxels;
  }

  void run() {
    time("rebuild", voxels_, [&] { voxelizer_.build_async(grid_, {vertices_, indices_}, {}, stream_); });
    time_operations();
    time_spheres(/*adds=*/false);
    time_spheres(/*adds=*/true);
    if (settings_.mode == Mode::solid) time_revealing_carves();
  }

 private:
  const Timing& time(const std::string& name, std::size_t voxels, const Work& work) {
    return section_->timings.emplace_back(
        stopwatch_->time(std::string(name_of(settings_.mode)) + ": " + name, voxels, "voxels", work));
  }

  [[nodiscard]] Sphere sphere_on_surface(std::mt19937& random) const {
    return {subject_->vertices[subject_->indices[random() % subject_->indices.size()]],
            kRadius * settings_.space.voxel_size};
  }

  void time_spheres(bool adds) {
    voxelizer_.build(grid_, {vertices_, indices_}, {}, stream_);
    Grid oracle = grid_.copy_to(default_memory(Backend::cpu), stream_);
    if (adds || settings_.mode == Mode::solid) {
      editor_.reserve(grid_, static_cast<std::uint32_t>(500 * (stopwatch_->repeats + 1)), stream_);
    }
    std::mt19937 random(1);
    std::vector<Sphere> spheres;
    const Timing& timing = time(adds ? "add a sphere" : "carve a sphere", kSphereVoxels, [&] {
      const Sphere& sphere = spheres.emplace_back(sphere_on_surface(random));
      if (adds) {
        editor_.add_async(grid_, sphere, {}, stream_);
      } else {
        editor_.carve_async(grid_, sphere, stream_);
      }
    });
    Editor on_cpu;
    for (const Sphere& sphere : spheres) adds ? on_cpu.add(oracle, sphere) : on_cpu.carve(oracle, sphere);
    require_right(
        editor_.take_status(stream_).ok() && statistics(grid_, stream_).digest == statistics(oracle).digest,
        timing);
  }

  void time_revealing_carves() {
    constexpr CarveSettings kReveal{.reveals_material = true};
    GridSettings settings = settings_;
    settings.channels = {.instance_ids = true, .colors = true};
    Grid grid(settings, stream_);
    voxelizer_.build(grid, {vertices_, indices_}, {}, stream_);
    Grid oracle = grid.copy_to(default_memory(Backend::cpu), stream_);
    editor_.reserve(grid, static_cast<std::uint32_t>(500 * (stopwatch_->repeats + 1)), stream_);
    std::mt19937 random(1);
    std::vector<Sphere> spheres;
    const Timing& timing = time("carve, with material", kSphereVoxels, [&] {
      editor_.carve_async(grid, spheres.emplace_back(sphere_on_surface(random)), kReveal, stream_);
    });
    Editor on_cpu;
    for (const Sphere& sphere : spheres) on_cpu.carve(oracle, sphere, kReveal);
    on_cpu.repack(oracle);
    editor_.repack(grid, stream_);
    require_right(editor_.take_status(stream_).ok() &&
                      statistics(grid, stream_).digest == statistics(oracle).digest &&
                      read_attributes(grid, stream_) == read_attributes(oracle),
                  timing);
  }

  /// Each result is checked against the counts of a hash join.
  void time_operations() {
    Grid other(settings_, stream_);
    voxelizer_.build(other, {vertices_, indices_},
                     Transform::translation({10 * settings_.space.voxel_size, 0, 0}), stream_);
    const std::uint64_t shared = count_shared_voxels(grid_, other, stream_);
    const auto time_one = [&](const char* name, const Operation& operation, auto is_right) {
      Grid result(settings_, stream_);
      editor_.build(result, operation, stream_);
      const Timing& timing = time(name, voxels_, [&] { editor_.build_async(result, operation, stream_); });
      require_right(
          is_right(count_shared_voxels(result, result, stream_), count_shared_voxels(result, grid_, stream_)),
          timing);
    };
    const std::uint64_t either = voxels_ + count_shared_voxels(other, other, stream_) - shared;
    time_one("union", Union{grid_, other},
             [&](std::uint64_t all, std::uint64_t own) { return all == either && own == voxels_; });
    time_one("intersection", Intersection{grid_, other},
             [&](std::uint64_t all, std::uint64_t own) { return all == shared && own == all; });
    time_one("dilation", Dilation{grid_},
             [&](std::uint64_t all, std::uint64_t own) { return all > own && own == voxels_; });
  }

  const Subject* subject_;
  const Stopwatch* stopwatch_;
  Section* section_;
  Stream stream_;
  GridSettings settings_;
  Grid grid_;
  Buffer<Float3> vertices_;
  Buffer<std::uint32_t> indices_;
  Voxelizer voxelizer_;
  Editor editor_;
  std::uint64_t voxels_ = 0;
};

}  // namespace

Section time_edits(const Subject& subject, const Stopwatch& stopwatch) {
  Section section{"edits of " + subject.title()};
  for (const Mode mode : {Mode::conservative, Mode::solid}) {
    EditTimer(subject, mode, stopwatch, section).run();
  }
  return section;
}

}  // namespace voxhood::bench
