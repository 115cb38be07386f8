#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "voxhood/io/progress.hpp"

namespace voxhood::detail {

/// Throttles progress reports, so that a loop can report in every iteration.
class Progress {
 public:
  Progress() = default;
  explicit Progress(io::OnProgress on_progress) : on_progress_(std::move(on_progress)) {}

  void at(std::uint64_t done, std::uint64_t total) {
    if (++reports_ % 16384 != 0 || !on_progress_) return;
    on_progress_(first_ +
                 (last_.value_or(1) - first_) * static_cast<double>(done) / static_cast<double>(total));
  }

  /// Starts the job's next part, which ends at this fraction of the job.
  void start_part(double end) { first_ = std::exchange(last_, end).value_or(0); }

 private:
  io::OnProgress on_progress_;
  std::uint64_t reports_ = 0;
  double first_ = 0;
  std::optional<double> last_;  ///< None until a part starts.
};

}  // namespace voxhood::detail
