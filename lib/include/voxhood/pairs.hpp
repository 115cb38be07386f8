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

  friend auto operator<=>(const InstancePair&, const InstancePair&) = default;
};

/// Each in ascending order.
struct Pairs {
  std::vector<InstancePair> touching;
  std::vector<InstancePair> began;  ///< Since the update before.
  std::vector<InstancePair> ended;
};

/// The same in the back end's memory, each in no particular order.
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

/// Two instances touch if their ids differ and their conservative shells share a voxel. So one that lies
/// wholly inside another does not touch it. Move-only.
class PairTracker {
 public:
  /// The settings are those of its grid, whose mode must be conservative, without channels. The capacity also
  /// limits the pairs. Waits for the stream.
  explicit PairTracker(const GridSettings& settings, Stream stream = nullptr);
  PairTracker(PairTracker&& other) noexcept;
  PairTracker& operator=(PairTracker&& other) noexcept;
  ~PairTracker();

  /// Builds the grid and finds the pairs, as Voxelizer::build and build_async would build it. The scene may
  /// be another each time. An update that overflows gives no pairs, and the next one compares with the last
  /// whole.
  void update(const Scene& scene, Stream stream = nullptr);
  void update_async(const Scene& scene, Stream stream = nullptr);

  /// Makes room for a scene, and for `capacity` bricks. If it has to grow, it waits for the stream, and
  /// earlier arrays, views and captured graphs become invalid.
  void reserve(const Scene& scene, std::uint32_t capacity, Stream stream = nullptr);

  /// All instances' shells, and the last update's status.
  [[nodiscard]] const Grid& grid() const;

  /// Of the last update. The first waits for the stream, and throws if that overflowed.
  [[nodiscard]] Pairs read(Stream stream = nullptr) const;
  [[nodiscard]] PairArrays arrays() const;

 private:
  struct State;

  [[nodiscard]] State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace voxhood
