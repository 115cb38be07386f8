// What a MagicaVoxel file holds, in its own axes: z points up. The voxels' bytes stay in the file.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "voxhood/attributes.hpp"

namespace voxhood::detail::vox {

using Point = std::array<std::int64_t, 3>;

/// A turn or mirror that maps axes to axes, and then a translation.
struct Placement {
  std::array<std::size_t, 3> source_axes{0, 1, 2};
  Point signs{1, 1, 1};
  Point translation{};

  [[nodiscard]] Point of_corner(const Point& corner) const {
    Point placed = translation;
    for (std::size_t axis = 0; axis < 3; ++axis) placed[axis] += signs[axis] * corner[source_axes[axis]];
    return placed;
  }

  /// A voxel is named by its lowest corner, which a mirror makes its highest.
  [[nodiscard]] Point of_voxel(const Point& voxel) const {
    Point placed = of_corner(voxel);
    for (std::size_t axis = 0; axis < 3; ++axis) placed[axis] -= signs[axis] < 0 ? 1 : 0;
    return placed;
  }

  [[nodiscard]] Placement after(const Placement& inner) const {
    Placement both{.translation = of_corner(inner.translation)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      both.source_axes[axis] = inner.source_axes[source_axes[axis]];
      both.signs[axis] = signs[axis] * inner.signs[source_axes[axis]];
    }
    return both;
  }
};

struct Model {
  Point size;
  std::string_view voxels;  ///< Four bytes each: x, y, z and a palette index.
  std::size_t offset;
};

/// A transform, a group or a shape, as it is in the first frame.
struct Node {
  std::size_t offset;
  bool is_hidden = false;
  std::optional<std::int32_t> layer{};
  Placement placement{};
  std::vector<std::int32_t> children{};
  std::optional<std::int32_t> model{};
};

struct Document {
  std::vector<Model> models;
  std::map<std::int32_t, Node> nodes;  ///< By id. The root's is 0.
  std::set<std::int32_t> hidden_layers;
  std::array<Color, 256> palette;  ///< By palette index. Index 0 is an empty voxel.
  bool is_animated = false;
};

Document parse_document(std::string_view file);

}  // namespace voxhood::detail::vox
