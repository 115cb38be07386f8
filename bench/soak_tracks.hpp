// The structures that a soak rebuilds, behind one interface.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "voxhood/voxhood.hpp"

namespace voxhood::bench {

/// A structure with its builder.
class Rebuilt {
 public:
  Rebuilt() = default;
  Rebuilt(const Rebuilt&) = delete;
  Rebuilt& operator=(const Rebuilt&) = delete;
  virtual ~Rebuilt() = default;

  /// Grows as needed, and returns the capacity that is enough.
  virtual std::uint32_t build(const Scene& scene) = 0;

  /// Returns false if it has overflowed. Throws unless it is then empty.
  virtual bool build_within_capacity(const Scene& scene) = 0;

  /// A hash of its contents, which is the same on both back ends.
  [[nodiscard]] virtual std::uint64_t digest() const = 0;
};

using MakeRebuilt = std::function<std::unique_ptr<Rebuilt>(std::uint32_t capacity, MemoryResource&, Stream)>;

MakeRebuilt rebuilt_grid(const GridSpace& space, Mode mode, const Channels& channels);
MakeRebuilt rebuilt_field(const GridSpace& space);

/// Its digest is that of the closest points to the probes.
MakeRebuilt rebuilt_index(std::span<const Float3> probes);

}  // namespace voxhood::bench
