#pragma once

#include <cstdint>
#include <optional>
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
    on_progress_(first_ +
                 (last_.value_or(1) - first_) * static_cast<double>(done) / static_cast<double>(total));
  }

  /// Later reports are of the job's next part, which ends at this share of the whole.
  void start_part(double end) { first_ = std::exchange(last_, end).value_or(0); }

 private:
  io::OnProgress on_progress_;
  std::uint64_t reports_ = 0;
  double first_ = 0;
  std::optional<double> last_;  ///< None until a part starts.
};

}  // namespace voxhood::detail
