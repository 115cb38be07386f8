#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/scalar_type.hpp"

namespace voxhood::detail::ply {

using Type = ScalarType;

/// What a property means here.
// clang-format off
enum class Role : std::uint8_t {
  x, y, z, red, green, blue, alpha,
  splat_red, splat_green, splat_blue,  ///< The constant terms of a Gaussian splat's spherical harmonics.
  u, v, image,
  corners, tex_coords,  ///< These two are lists.
  none
};
// clang-format on

enum class Kind : std::uint8_t { vertices, faces, strips, other };

struct Property {
  Role role = Role::none;
  Type type{};
  std::optional<Type> count_type;  ///< Of a list.
};

struct Element {
  std::string name;
  Kind kind = Kind::other;
  std::uint64_t count = 0;
  std::size_t line = 0;
  std::vector<Property> properties;

  /// Null if it has none.
  [[nodiscard]] const Property* find(Role role) const;
};

struct Header {
  bool is_text = false;
  bool is_big_endian = false;
  std::vector<Element> elements;
  std::vector<std::string> images;  ///< From MeshLab's `comment TextureFile`.
  std::uint64_t vertex_count = 0;
  std::size_t lines = 0;
  std::size_t bytes = 0;
};

/// Throws unless the elements have the properties that they need, and the file is long enough for their
/// counts.
Header parse_header(std::string_view file);

}  // namespace voxhood::detail::ply
