#include "voxhood/io/mesh.hpp"

#include <algorithm>
#include <string>

#include "voxhood/error.hpp"

namespace voxhood::io {

Box Mesh::bounds() const {
  if (vertices.empty()) throw Error("the mesh has no vertices, and so no bounds");
  if (const std::uint32_t last = indices.empty() ? 0 : std::ranges::max(indices); last >= vertices.size()) {
    throw Error("index " + std::to_string(last) + " is past the last vertex");
  }
  const auto used = [&](std::size_t number) { return vertices[indices.empty() ? number : indices[number]]; };
  Box box{used(0), used(0)};
  for (std::size_t number = 0; number < (indices.empty() ? vertices.size() : indices.size()); ++number) {
    const Double3 vertex = used(number);
    box.min = {std::min(box.min.x, vertex.x), std::min(box.min.y, vertex.y), std::min(box.min.z, vertex.z)};
    box.max = {std::max(box.max.x, vertex.x), std::max(box.max.y, vertex.y), std::max(box.max.z, vertex.z)};
  }
  return box;
}

}  // namespace voxhood::io
