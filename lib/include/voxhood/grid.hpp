#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "voxhood/backend.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/build_status.hpp"
#include "voxhood/grid_view.hpp"

namespace voxhood {
namespace detail {
struct GridAccess;
}

/// The most bricks that a grid can hold: some 8 billion voxels of surface.
inline constexpr std::uint32_t kMaxCapacity = 1U << 29;

/// Which voxels a mesh sets.
enum class Mode : std::uint8_t {
  conservative,  ///< Those that its triangles meet.
  thin,          ///< Fewer of those: enough that no path through the faces of voxels crosses the surface.
  solid,         ///< Those whose centre is inside, by non-zero winding, once its holes are capped.
  filled,        ///< Those of `solid` and of `conservative` together.
};

constexpr std::string_view name_of(Mode mode) {
  constexpr std::array<std::string_view, 4> kNames{"conservative", "thin", "solid", "filled"};
  return kNames.at(static_cast<std::size_t>(mode));
}

struct GridSettings {
  GridSpace space{};
  Mode mode = Mode::conservative;
  Channels channels{};

  /// Bricks per slot, from 0.25 to 0.99. Each build sizes the table to this, whatever the capacity.
  double load_factor = 0.9;

  /// Room for this many bricks of 4x4x4 voxels. A surface needs about one for every 15 voxels, and a solid
  /// as many as its surface. Each also gives room for the attributes of 16 voxels.
  std::uint32_t capacity = 1024;

  Backend backend = Backend::automatic;

  /// Null for default_memory(backend). With Backend::automatic, a resource decides the back end.
  MemoryResource* memory = nullptr;
};

/// Owns a sparse set of voxels, empty until a Voxelizer builds it. Move-only.
/// Any number of threads and streams may query it at once, but not while it is being built.
class Grid {
 public:
  /// Throws if a setting is out of range or the back end cannot be used. Waits for the stream.
  explicit Grid(const GridSettings& settings = {}, Stream stream = nullptr);

  [[nodiscard]] const GridSpace& space() const { return space_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] const Channels& channels() const { return channels_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] MemoryResource& memory() const { return *memory_; }

  /// Backend::cpu or Backend::cuda.
  [[nodiscard]] Backend backend() const { return memory_->backend(); }

  [[nodiscard]] GridView view() const&;
  void view() const&& = delete;  ///< It would outlive the grid.

  /// Makes room for `capacity` bricks and keeps the contents. If it has to grow, it waits for the stream, and
  /// earlier views and captured graphs become invalid.
  void reserve(std::uint32_t capacity, Stream stream = nullptr);

  /// The last build's status. Waits for the stream.
  [[nodiscard]] BuildStatus status(Stream stream = nullptr) const;

  /// Enqueues a copy of the status. With a destination in device or page-locked memory it does not wait,
  /// and can be captured in a graph.
  void status_async(BuildStatus* destination, Stream stream = nullptr) const;

  /// A copy in other memory; for example in default_memory(Backend::cpu), to use its view on the host.
  /// Waits for the stream.
  [[nodiscard]] Grid copy_to(MemoryResource& memory, Stream stream = nullptr) const;

 private:
  friend struct detail::GridAccess;

  [[nodiscard]] const detail::TableHeader* header() const { return table_.data<detail::TableHeader>(); }

  /// A copy with this much room.
  [[nodiscard]] Grid copied(MemoryResource& memory, std::uint32_t capacity, Stream stream) const;

  GridSpace space_;
  Mode mode_;
  Channels channels_;
  double load_factor_;
  std::uint32_t capacity_;
  MemoryResource* memory_;
  detail::Allocation table_;
  std::array<detail::Allocation, 5> attributes_;  ///< In the order of AttributeArrays.
  Buffer<BuildStatus> status_;
};

}  // namespace voxhood
