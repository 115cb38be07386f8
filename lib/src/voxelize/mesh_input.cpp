#include "voxelize/mesh_input.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "voxhood/detail/staging.hpp"

namespace voxhood::detail {

void check_mesh(const MeshView& mesh) {
  if (mesh.indices.size() % 3 != 0) {
    throw Error("the mesh has " + std::to_string(mesh.indices.size()) +
                " indices, which is not three to a triangle");
  }
  if (mesh.colors.size() != 0 && mesh.colors.size() != mesh.vertices.size()) {
    throw Error("the mesh has " + std::to_string(mesh.colors.size()) + " colours for " +
                std::to_string(mesh.vertices.size()) + " vertices");
  }
}

void check_transform(const Transform& transform) {
  for (const auto& row : transform.rows) {
    if (!std::ranges::all_of(row, [](double value) { return std::isfinite(value); })) {
      throw Error("the transform holds a number that is not finite");
    }
  }
}

MeshUpload::MeshUpload(Device& device, const MeshView& mesh)
    : device_(&device), arrays_{array_of(mesh.vertices), array_of(mesh.indices), array_of(mesh.colors)} {
  for (std::size_t part = 0; part < 3; ++part) {
    offsets_[part + 1] =
        offsets_[part] + divide_up(staging_bytes(device, arrays_[part]), sizeof(double)) * sizeof(double);
  }
}

MeshArrays MeshUpload::arrays_in(const std::byte* room) const {
  const auto placed = [&](std::size_t part) {
    StridedArray array = arrays_[part];
    if (offsets_[part + 1] > offsets_[part]) array.first = room + offsets_[part];
    return array;
  };
  return {placed(0), placed(1), placed(2)};
}

void MeshUpload::enqueue(std::byte* room, bool with_colors, Stream stream) const {
  for (std::size_t part = 0; part < (with_colors ? 3U : 2U); ++part) {
    if (offsets_[part + 1] > offsets_[part]) {
      device_->copy(room + offsets_[part], arrays_[part].first, arrays_[part].bytes(), stream);
    }
  }
}

}  // namespace voxhood::detail
