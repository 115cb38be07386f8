#include "voxhood/io/mesh.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "io/obj.hpp"
#include "voxhood/error.hpp"

namespace voxhood::io {
namespace {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) throw Error("cannot read it: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace

Box Mesh::bounds() const {
  if (indices.empty()) throw Error("the mesh has no triangles, and so no bounds");
  if (const std::uint32_t last = std::ranges::max(indices); last >= vertices.size()) {
    throw Error("index " + std::to_string(last) + " is past the last vertex");
  }
  Box box{vertices[indices.front()], vertices[indices.front()]};
  for (const std::uint32_t index : indices) {
    const Double3& vertex = vertices[index];
    box.min = {std::min(box.min.x, vertex.x), std::min(box.min.y, vertex.y), std::min(box.min.z, vertex.z)};
    box.max = {std::max(box.max.x, vertex.x), std::max(box.max.y, vertex.y), std::max(box.max.z, vertex.z)};
  }
  return box;
}

Mesh read_mesh(const std::filesystem::path& path) {
  try {
    return detail::parse_obj(read_file(path));
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace voxhood::io
