#pragma once

#include <cstdint>

#include "voxhood/field_view.hpp"
#include "voxhood/grid.hpp"

namespace voxhood {
namespace detail {
struct FieldAccess;
}

/// The limits of FieldSettings::band, in voxels. A narrower band would not hold the eight voxel centres
/// around each point of the surface.
inline constexpr double kMinBand = 2;
inline constexpr double kMaxBand = 32;

/// The most bricks that a field can hold, so that each of its voxels has a 32-bit index.
inline constexpr std::uint32_t kMaxFieldCapacity = (1U << 26) - 1;

/// What a field keeps about the triangle that is nearest to each voxel of the band.
struct FieldChannels {
  bool instance_ids = false;
  bool triangle_ids = false;
  bool colors = false;
  bool velocities = false;  ///< From MeshView::velocities; see FieldView::velocities.

  friend bool operator==(const FieldChannels&, const FieldChannels&) = default;
};

struct FieldSettings {
  GridSpace space{};

  /// How far distances are stored on each side of the surface, in voxels.
  double band = 3;

  /// Whether meshes bound a volume. Turn this off for cloth or a terrain: every triangle is then a sheet.
  bool encloses = true;

  /// How thick a sheet is, in voxels, from 0 to kMaxBand. Zero gives the plain unsigned distance. Below 1.75,
  /// a sheet's surface may have holes.
  double sheet_thickness = 2;

  FieldChannels channels{};

  /// Bricks per slot, from 0.25 to 0.99.
  double load_factor = 0.9;

  /// How many bricks of 4x4x4 distances the field can hold before it has to grow. A surface needs about
  /// (2 * band + 5) / 60 for each square voxel.
  std::uint32_t capacity = 1024;

  Backend backend = Backend::automatic;

  /// Null for default_memory(backend). With Backend::automatic, a resource decides the back end.
  MemoryResource* memory = nullptr;
};

/// Owns signed distances at the voxel centres near a surface: negative inside, and positive outside. It is
/// empty until a FieldBuilder builds it. Move-only. Any number of threads and streams may query it at once,
/// but not while it is being built.
class DistanceField {
 public:
  /// Throws if a setting is out of range or the back end cannot be used. Waits for the stream.
  explicit DistanceField(const FieldSettings& settings = {}, Stream stream = nullptr);

  /// The settings that give an empty field like this one, with its present capacity.
  [[nodiscard]] FieldSettings settings() const;

  [[nodiscard]] const GridSpace& space() const { return bricks_.space(); }
  [[nodiscard]] double band() const { return band_; }
  [[nodiscard]] std::uint32_t capacity() const { return bricks_.capacity(); }
  [[nodiscard]] MemoryResource& memory() const { return bricks_.memory(); }
  [[nodiscard]] Backend backend() const { return bricks_.backend(); }
  [[nodiscard]] int device() const { return bricks_.device(); }

  [[nodiscard]] FieldView view() const&;
  void view() const&& = delete;  ///< The view would outlive the field.

  /// The field's table and layers, for statistics, listing and layer queries. Its set voxels are all those of
  /// the bricks that reach into the band, and those deeper inside. The layer "distances" holds a std::int16_t
  /// for each voxel of those bricks: 32767 * distance / band, clamped and rounded.
  [[nodiscard]] const Grid& bricks() const { return bricks_; }

  /// These four work as Grid's do.
  void reserve(std::uint32_t capacity, Stream stream = nullptr);
  [[nodiscard]] BuildStatus status(Stream stream = nullptr) const { return bricks_.status(stream); }
  void status_async(BuildStatus* destination, Stream stream = nullptr) const {
    bricks_.status_async(destination, stream);
  }
  [[nodiscard]] DistanceField copy_to(MemoryResource& memory, Stream stream = nullptr) const;

 private:
  friend struct detail::FieldAccess;

  DistanceField(const FieldSettings& settings, Grid bricks);

  double band_;
  double sheet_thickness_;
  bool encloses_;
  Grid bricks_;
};

}  // namespace voxhood
