// What the user chooses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "voxhood/distance_field.hpp"

namespace voxhood::view {

enum class View : std::uint8_t { voxels, smooth, slice, mesh };
enum class TableKind : std::uint8_t { robin_hood, perfect, linear };
enum class Coloring : std::uint8_t { probe, steps, instance, normal, color };
enum class Clip : std::uint8_t { off, x, y, z };
enum class Tool : std::uint8_t { off, add, carve };
enum class ShaderStage : std::uint8_t { automatic, fragment, compute };

template <class Choice, class... Names>
constexpr std::string_view name_among(Choice choice, Names... names) {
  return std::array{names...}.at(static_cast<std::size_t>(choice));
}

constexpr std::string_view name_of(View view) {
  return name_among(view, "voxels", "smooth", "slice", "mesh");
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

/// Changing these needs a new grid and a new field.
struct Voxelization {
  int resolution = 0;  ///< Voxels along a mesh's longest side, which is a unit of the scene.
  Mode mode = Mode::conservative;
  float load_factor = 0.9F;
  bool keeps_colors = false;          ///< Only while they are shown, since they are the slowest channel.
  bool takes_first_triangle = false;  ///< For a voxel's colour, and not the mean of its surface.
  bool cuts_out = false;

  View view = View::voxels;
  float band = 3;    ///< In voxels.
  float offset = 0;  ///< Of the extracted mesh, in voxels.

  [[nodiscard]] bool has_field() const { return view != View::voxels; }

  /// The mesh's normals and shadows need a voxel of the band beyond it.
  [[nodiscard]] float most_offset() const { return band - 1; }

  /// The grid of a field's view may become the field's source, so it needs an inside.
  [[nodiscard]] Mode grid_mode() const { return has_field() && mode != Mode::solid ? Mode::filled : mode; }

  friend bool operator==(const Voxelization&, const Voxelization&) = default;
};

/// Changing these needs a new build.
struct Motion {
  float deformation = 1;
  bool shows_shared_voxels = true;
  bool shows_self_intersections = false;
  bool shows_originals = false;  ///< The models' own triangles, beside their voxels.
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

  [[nodiscard]] Clip slice_axis() const { return clip == Clip::off ? Clip::z : clip; }

  friend bool operator==(const Look&, const Look&) = default;
};

struct Settings {
  Voxelization voxelization;
  Motion motion;
  Look look;
  TableKind table = TableKind::robin_hood;
  Tool brush = Tool::off;
  float brush_radius = 0.06F;  ///< In the scene's units.
  bool is_paused = false;
  bool shows_panels = true;

  /// Which slots are listed, from 0 to 1. Without it, those around the selected voxel's.
  std::optional<float> scroll = 0.5F;
};

}  // namespace voxhood::view
