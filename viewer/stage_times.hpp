#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <vector>

#include "common/gl/objects.hpp"
#include "settings.hpp"

namespace voxhood::view {

enum class Stage : std::uint8_t {
  deform,
  hand_over,
  voxelize,
  build_field,
  extract,
  collide,
  intersect,
  measure,
  cast_rays,
  shade,
  panels
};

inline constexpr std::array kStageNames{"deform",    "hand over", "voxelise",  "build field",
                                        "extract",   "collide",   "intersect", "measure",
                                        "cast rays", "shade",     "panels"};

constexpr bool has_stage(const Settings& settings, std::size_t stage) {
  const View view = settings.voxelization.view;
  if (static_cast<Stage>(stage) == Stage::intersect) return settings.motion.shows_self_intersections;
  if (static_cast<Stage>(stage) == Stage::build_field) return view != View::voxels;
  return static_cast<Stage>(stage) != Stage::extract || view == View::mesh;
}

/// Wall-clock times of the last frames, in ms. Each stage waits for GL to finish it, so they add up.
class StageTimes {
 public:
  explicit StageTimes(std::size_t frames_kept) : frames_kept_(frames_kept) {}

  void start_frame() {
    current_ = {};
    last_ = Clock::now();
  }

  /// Adds the time since the last call to a stage, and returns it. This form does not wait for GL.
  double count(Stage stage) {
    const Clock::time_point now = Clock::now();
    const double time = std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
    current_.at(static_cast<std::size_t>(stage)) += time;
    current_.back() += time;
    return time;
  }

  double finish(Stage stage) {
    glFinish();
    return count(stage);
  }

  void keep_frame() {
    frames_.push_back(current_);
    if (frames_.size() > frames_kept_) frames_.pop_front();
  }

  void forget() { frames_.clear(); }

  /// Of a stage; one past the last is the whole frame.
  [[nodiscard]] double median(std::size_t stage) const {
    std::vector<double> times;
    times.reserve(frames_.size());
    for (const Times& frame : frames_) times.push_back(frame.at(stage));
    std::ranges::sort(times);
    return times.empty() ? 0 : times[times.size() / 2];
  }

  [[nodiscard]] double frame_median() const { return median(kStageNames.size()); }

 private:
  using Clock = std::chrono::steady_clock;
  using Times = std::array<double, kStageNames.size() + 1>;

  std::size_t frames_kept_;
  std::deque<Times> frames_;
  Times current_{};
  Clock::time_point last_;
};

}  // namespace voxhood::view
