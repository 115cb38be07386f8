#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <future>
#include <vector>

#include "voxhood/grid.hpp"

namespace voxhood::view {

struct BuiltTable {
  double build_ms = 0;
  std::size_t bytes = 0;
  std::vector<std::uint32_t> block;  ///< For voxhood.glsl. Robin Hood has none: the grid is its own.
};

/// In the order of TableKind.
using BuiltTables = std::array<BuiltTable, 3>;

/// Puts a copy of a grid's bricks into each kind of table, on the CPU and on a thread of its own.
class BaselineJob {
 public:
  /// Throws if the grid is too large for that.
  BaselineJob(const Grid& grid, double load_factor);
  BaselineJob(const BaselineJob&) = delete;
  BaselineJob& operator=(const BaselineJob&) = delete;

  /// Cancels it, and waits for the table that it is building.
  ~BaselineJob();

  void cancel() { is_cancelled_ = true; }

  /// Of the perfect hash's current attempt, from 0 to 1.
  [[nodiscard]] float progress() const { return progress_; }

  [[nodiscard]] bool is_done() const;

  /// Waits, and throws what the thread threw.
  [[nodiscard]] BuiltTables take() { return result_.get(); }

 private:
  [[nodiscard]] BuiltTables build(const Grid& grid, double load_factor);

  std::atomic<float> progress_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  std::future<BuiltTables> result_;
};

}  // namespace voxhood::view
