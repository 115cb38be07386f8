#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxhood::detail::ply {

enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

constexpr std::size_t bytes_of(Type type) {
  return type == Type::float32 ? 4 : std::min(std::size_t{1} << static_cast<int>(type) / 2, std::size_t{8});
}

/// What a property means here.
enum class Role : std::uint8_t { x, y, z, red, green, blue, alpha, corners, none };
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
  std::uint64_t vertex_count = 0;
  std::size_t lines = 0;
  std::size_t bytes = 0;
};

/// Throws unless the elements have the properties that they need, and the file is long enough for their
/// counts.
Header parse_header(std::string_view file);

}  // namespace voxhood::detail::ply
