// What the user chooses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "voxhood/grid.hpp"

namespace voxhood::view {

enum class TableKind : std::uint8_t { robin_hood, perfect, linear };
enum class Coloring : std::uint8_t { probe, steps, instance, normal, color };
enum class Clip : std::uint8_t { off, x, y, z };
enum class Tool : std::uint8_t { off, add, carve };
enum class ShaderStage : std::uint8_t { automatic, fragment, compute };

template <class Choice, class... Names>
constexpr std::string_view name_among(Choice choice, Names... names) {
  return std::array{names...}.at(static_cast<std::size_t>(choice));
}

constexpr std::string_view name_of(TableKind kind) {
  return name_among(kind, "robin-hood", "perfect", "linear");
}
constexpr std::string_view name_of(Tool tool) { return name_among(tool, "off", "add", "carve"); }
constexpr std::string_view name_of(Clip clip) { return name_among(clip, "off", "x", "y", "z"); }
constexpr std::string_view name_of(ShaderStage stage) {
  return name_among(stage, "auto", "fragment", "compute");
}
constexpr std::string_view name_of(Coloring coloring) {
  return name_among(coloring, "probe", "steps", "instance", "normal", "color");
}

inline constexpr int kLeastResolution = 8;
inline constexpr int kMostResolution = 4096;

/// Changing these needs a new grid.
struct Voxelization {
  int resolution = 0;  ///< Voxels along a mesh's longest side, which is one world unit.
  Mode mode = Mode::conservative;
  float load_factor = 0.9F;
  bool keeps_colors = false;  ///< Only while they are shown, since they are the slowest channel.

  [[nodiscard]] GridSpace space() const { return {.voxel_size = 1.0 / resolution}; }

  friend bool operator==(const Voxelization&, const Voxelization&) = default;
};

/// Changing these needs a new build.
struct Motion {
  float deformation = 1;
  bool shows_shared_voxels = true;
  bool pours = false;

  friend bool operator==(const Motion&, const Motion&) = default;
};

/// Changing these needs only a new picture.
struct Look {
  Coloring coloring = Coloring::probe;
  bool has_shadows = true;
  bool has_occlusion = true;
  Clip clip = Clip::off;
  float clip_share = 0.5F;  ///< Of the way through the scene.
  std::optional<Int3> selected;

  friend bool operator==(const Look&, const Look&) = default;
};

struct Settings {
  Voxelization voxelization;
  Motion motion;
  Look look;
  TableKind table = TableKind::robin_hood;
  Tool brush = Tool::off;
  float brush_radius = 0.06F;  ///< In world units.
  bool is_paused = false;
  bool shows_panels = true;

  /// Which slots are listed, from 0 to 1. Without it, those around the selected voxel's.
  std::optional<float> scroll = 0.5F;
};

}  // namespace voxhood::view
