#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "voxhood/backend.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/build_status.hpp"
#include "voxhood/detail/layers/layer.hpp"
#include "voxhood/detail/moved_from.hpp"
#include "voxhood/grid_view.hpp"
#include "voxhood/layer_view.hpp"

namespace voxhood {
class Grid;

namespace detail {
struct GridAccess;

/// Throws if the grid has been moved from.
Context context_of(const Grid& grid, Stream stream);
}  // namespace detail

/// The most bricks that a grid can hold: some 8 billion voxels of surface.
inline constexpr std::uint32_t kMaxCapacity = 1U << 29;

/// Which voxels a mesh sets.
enum class Mode : std::uint8_t {
  conservative,  ///< Every voxel that a triangle meets.
  thin,          ///< A 6-separating subset: no path through voxel faces crosses the surface.
  solid,         ///< Voxels whose centre the surface encloses, once it is repaired; see docs/modes.md.
  filled,        ///< The union of `solid` and `conservative`.
};

constexpr std::string_view name_of(Mode mode) {
  constexpr std::array<std::string_view, 4> kNames{"conservative", "thin", "solid", "filled"};
  return kNames.at(static_cast<std::size_t>(mode));
}

/// How a build fills the channel `colors`; see docs/colors.md.
enum class Coloring : std::uint8_t {
  first_triangle,  ///< The vertex colours of the voxel's first triangle, at its centre. Materials are
                   ///< ignored.
  mean,            ///< The mean over all surface in the voxel, in linear light, with materials and images.
};

struct GridSettings {
  GridSpace space{};
  Mode mode = Mode::conservative;
  Channels channels{};

  /// Bricks per slot, from 0.25 to 0.99. Each build sizes the table to this, whatever the capacity.
  double load_factor = 0.9;

  /// How many bricks of 4x4x4 voxels the grid can hold before it has to grow. A surface needs about one for
  /// every 15 voxels, and a solid as many as its surface. Each brick of capacity also gives each layer 16
  /// elements.
  std::uint32_t capacity = 1024;

  Backend backend = Backend::automatic;

  /// Null for default_memory(backend). With Backend::automatic, a resource decides the back end.
  MemoryResource* memory = nullptr;

  Coloring coloring = Coloring::first_triangle;

  /// Whether a surface sets no voxel where its material is wholly transparent, as between a fence's wires.
  /// The interior of a solid is not affected.
  bool cuts_out = false;
};

/// Owns a sparse set of voxels, which is empty until a Voxelizer builds it. Move-only. Any number of threads
/// and streams may query it at once, but not while it is being built.
class Grid {
 public:
  /// Throws if a setting is out of range or the back end cannot be used. Waits for the stream.
  explicit Grid(const GridSettings& settings = {}, Stream stream = nullptr);

  [[nodiscard]] const GridSpace& space() const { return space_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] const Channels& channels() const { return channels_; }
  [[nodiscard]] Coloring coloring() const { return coloring_; }
  [[nodiscard]] bool cuts_out() const { return cuts_out_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] MemoryResource& memory() const { return *place_.memory; }

  /// Backend::cpu or Backend::cuda.
  [[nodiscard]] Backend backend() const { return place_.backend(); }

  /// The CUDA device that all work on the grid runs on: the one that was current when the grid was made. -1
  /// on the CPU.
  [[nodiscard]] int device() const { return place_.device; }

  [[nodiscard]] GridView view() const&;
  void view() const&& = delete;  ///< The view would outlive the grid.

  /// Grows the capacity to at least `capacity` bricks, and keeps the contents. If it has to grow, it waits
  /// for the stream, and earlier views and captured graphs become invalid.
  void reserve(std::uint32_t capacity, Stream stream = nullptr);

  /// The last build's status. Waits for the stream.
  [[nodiscard]] BuildStatus status(Stream stream = nullptr) const;

  /// Enqueues a copy of the status. If the destination is in device or page-locked memory, the call does not
  /// wait and can be captured in a graph.
  void status_async(BuildStatus* destination, Stream stream = nullptr) const;

  /// Copies the grid to other memory: for example to default_memory(Backend::cpu), to use a view on the host.
  /// Waits for the stream.
  [[nodiscard]] Grid copy_to(MemoryResource& memory, Stream stream = nullptr) const;

  /// Adds a layer: a value of type T, initially `fill`, for each voxel that has an index. Waits for the
  /// stream.
  ///
  /// A grid without an index gets one, which invalidates its earlier views. Captured graphs that build or
  /// edit the grid always become invalid. If the call throws, as it does for a name that is taken, the grid
  /// is unchanged.
  template <class T>
  void add_layer(std::string_view name, const T& fill = {}, OnRebuild on_rebuild = OnRebuild::reset,
                 Stream stream = nullptr) {
    add_layer(detail::layer_info_for(name, fill, on_rebuild), stream);
  }

  /// The same for a type that is known only at run time.
  void add_layer(const LayerInfo& layer, Stream stream = nullptr);

  /// Frees a layer that add_layer made; the index stays. Captured graphs become invalid. Waits for the
  /// stream.
  void remove_layer(std::string_view name, Stream stream = nullptr);

  [[nodiscard]] bool has_layer(std::string_view name) const;

  /// The grid's channels, followed by the added layers in the order in which they were added.
  [[nodiscard]] std::vector<LayerInfo> layers() const;

  /// A view of a layer. Throws unless the layer exists and its elements are of type T.
  template <class T>
  [[nodiscard]] LayerView<T> layer(std::string_view name) & {
    return view_of<T>(name);
  }

  template <class T>
  [[nodiscard]] LayerView<const T> layer(std::string_view name) const& {
    return view_of<const T>(name);
  }

  template <class T>
  void layer(std::string_view name) const&& = delete;

 private:
  friend struct detail::GridAccess;

  Grid(const GridSettings& settings, bool has_blocks, Stream stream);

  void check_not_moved() const;
  [[nodiscard]] const detail::TableHeader* header() const;

  [[nodiscard]] const detail::Layer& checked_layer(const detail::LayerRequest& request) const;

  template <class T>
  [[nodiscard]] LayerView<T> view_of(std::string_view name) const {
    const detail::Layer& found = checked_layer(detail::request_for<T>(name));
    std::array<std::byte, sizeof(T)> fill{};
    std::memcpy(fill.data(), found.info.fill.data(), sizeof(T));
    return {header(), space_, found.elements.data<T>(), std::bit_cast<std::remove_const_t<T>>(fill)};
  }

  GridSpace space_;
  Mode mode_;
  Channels channels_;
  Coloring coloring_;
  bool cuts_out_;
  double load_factor_;
  std::uint32_t capacity_;
  bool has_blocks_;  ///< Whether it holds a DistanceField's bricks.
  detail::Place place_;
  detail::Allocation table_;
  detail::Allocation previous_table_;  ///< The table before the last build, if a layer has OnRebuild::keep.
  std::vector<detail::Layer> layers_;
  detail::Allocation sharers_;  ///< If it keeps instance ids.
  Buffer<BuildStatus> status_;
};

}  // namespace voxhood
