#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "baseline_job.hpp"
#include "inspector.hpp"
#include "world.hpp"

namespace voxhood::view {

/// The three tables, each with the bricks of one moment.
struct Comparison {
  struct Column {
    double build_ms = 0;
    std::size_t bytes = 0;
    ProbeSummary probes;
  };

  std::optional<std::array<Column, 3>> columns;
  std::optional<float> progress;  ///< While it is being built.
  std::string failure;
};

/// Decides when the world steps, and which moment is shown. A baseline takes many frames to build, so with
/// one chosen, a moment is shown only when its baselines are done.
class Timeline {
 public:
  Timeline(const gl::Interop& interop, Contents contents);

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] const Comparison& comparison() const { return comparison_; }

  /// If this throws, the scene stays.
  void replace(Contents contents);

  void drag(std::size_t mesh, glm::vec3 offset);

  /// For editing. The next moment shows the changes.
  [[nodiscard]] Sculpture& sculpture() {
    has_changed_ = true;
    return world_->sculpture();
  }

  [[nodiscard]] Grid voxels_to_save(const Voxelization& wanted) { return world_->voxels_to_save(wanted); }

  /// Builds the next moment, if time has passed or anything has changed, and returns whether it did. If that
  /// throws, the last moment stays.
  bool advance(double seconds, const Settings& settings, StageTimes& times);

  /// Takes the baselines if they are done.
  void collect(bool waits, Inspector& inspector, const Settings& settings);

  /// The table that is shown: Robin Hood until a baseline is done.
  [[nodiscard]] TableKind table(const Settings& settings) const;

  /// Null before the first build.
  [[nodiscard]] const Moment* shown() const { return shown_.get(); }

  /// Whether a moment is of the present world, and not of one that has been replaced.
  [[nodiscard]] bool is_current(const Moment& moment) const { return moment.number > builds_before_world_; }

  /// `free_width` is the fraction of the picture that no panel covers.
  [[nodiscard]] Sight sight(const Settings& settings, const Camera& camera, glm::ivec2 size,
                            float free_width = 1) const;

 private:
  void start_job(const Grid& grid, const Moment& moment);
  void drop_job();

  gl::Interop interop_;
  std::unique_ptr<World> world_;
  std::unique_ptr<Moment> shown_;
  std::unique_ptr<Moment> spare_;
  std::uint64_t builds_ = 0;
  std::uint64_t builds_before_world_ = 0;
  double seconds_owed_ = 0;
  bool has_changed_ = true;
  Motion built_motion_;

  std::unique_ptr<BaselineJob> job_;
  std::uint64_t job_moment_ = 0;
  std::uint64_t measured_moment_ = 0;
  ProbeSummary job_probes_;  ///< Of the grid that the job copied, which may be gone when that is done.
  std::vector<std::unique_ptr<BaselineJob>> dropped_jobs_;  ///< Until they end, so that nothing waits.
  std::optional<Voxelization> compared_;
  Comparison comparison_;
  std::array<Name, 3> blocks_;
  std::uint64_t blocks_moment_ = 0;
};

}  // namespace voxhood::view
