// Which instances of a scene touch, and how that changes from frame to frame.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/scene.hpp"

namespace voxhood {

/// Two instances' ids, the lower first.
struct InstancePair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  // nvcc does not define the == that <=> implies.
  friend bool operator==(const InstancePair&, const InstancePair&) = default;
  friend auto operator<=>(const InstancePair&, const InstancePair&) = default;
};

/// Each list is in ascending order.
struct Pairs {
  std::vector<InstancePair> touching;
  std::vector<InstancePair> began;  ///< Since the previous update.
  std::vector<InstancePair> ended;
};

/// The lists of Pairs in the back end's memory, each in no particular order.
struct PairArrays {
  struct Counts {
    std::uint32_t touching;
    std::uint32_t began;
    std::uint32_t ended;
  };

  const Counts* counts;
  const InstancePair* touching;
  const InstancePair* began;
  const InstancePair* ended;
};

/// Tracks which instances touch. Two instances touch if their ids differ and their conservative surfaces
/// share a voxel, so an instance that lies entirely inside another does not touch it. Move-only.
class PairTracker {
 public:
  /// The settings are for the tracker's grid: the mode must be conservative, without channels. The capacity
  /// also limits the number of pairs. Waits for the stream.
  explicit PairTracker(const GridSettings& settings, Stream stream = nullptr);
  PairTracker(PairTracker&& other) noexcept;
  PairTracker& operator=(PairTracker&& other) noexcept;
  ~PairTracker();

  /// Builds the grid as Voxelizer::build and build_async do, and finds the pairs. Each update may take a
  /// different scene. An update that overflows gives no pairs, and the next one compares with the last update
  /// that did not overflow.
  void update(const Scene& scene, Stream stream = nullptr);
  void update_async(const Scene& scene, Stream stream = nullptr);

  /// Reserves memory for a scene and for `capacity` bricks. If it has to grow, it waits for the stream, and
  /// earlier arrays, views and captured graphs become invalid.
  void reserve(const Scene& scene, std::uint32_t capacity, Stream stream = nullptr);

  /// The grid of all instances' surfaces. Its status is that of the last update.
  [[nodiscard]] const Grid& grid() const;

  /// The pairs of the last update. `read` waits for the stream, and throws if that update overflowed.
  [[nodiscard]] Pairs read(Stream stream = nullptr) const;
  [[nodiscard]] PairArrays arrays() const;

 private:
  struct State;

  [[nodiscard]] State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace voxhood
