#pragma once

#include <cstdint>
#include <utility>

#include "voxhood/io/progress.hpp"

namespace voxhood::detail {

/// Passes on one report in many, so that a loop can make one in every round.
class Progress {
 public:
  Progress() = default;
  explicit Progress(io::OnProgress on_progress) : on_progress_(std::move(on_progress)) {}

  void at(std::uint64_t done, std::uint64_t total) {
    if (++reports_ % 16384 != 0 || !on_progress_) return;
    on_progress_(first_ + (last_ - first_) * static_cast<double>(done) / static_cast<double>(total));
  }

  /// Later reports are of the job's next part, which ends at this share of the whole.
  void start_part(double end) { first_ = std::exchange(last_, end); }

  /// The same for its first part.
  void start_parts(double end) { last_ = end; }

 private:
  io::OnProgress on_progress_;
  std::uint64_t reports_ = 0;
  double first_ = 0;
  double last_ = 1;
};

}  // namespace voxhood::detail
