#include "raster/mesh_input.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "voxhood/detail/exec/staging.hpp"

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

MeshUpload::MeshUpload(const Context& context, const MeshView& mesh)
    : arrays_{array_of(mesh.vertices), array_of(mesh.indices), array_of(mesh.colors)} {
  constexpr std::array kNames{"the array of vertices", "the array of indices", "the array of colours"};
  for (std::size_t part = 0; part < 3; ++part) {
    offsets_[part + 1] =
        offsets_[part] +
        divide_up(staging_bytes(context, arrays_[part], kNames[part]), sizeof(double)) * sizeof(double);
  }
}

MeshArrays MeshUpload::arrays_in(const std::byte* scratch) const {
  const auto placed = [&](std::size_t part) {
    StridedArray array = arrays_[part];
    if (offsets_[part + 1] > offsets_[part]) array.first = scratch + offsets_[part];
    return array;
  };
  return {placed(0), placed(1), placed(2)};
}

void MeshUpload::enqueue(const Context& context, std::byte* scratch, bool with_colors) const {
  for (std::size_t part = 0; part < (with_colors ? 3U : 2U); ++part) {
    if (offsets_[part + 1] > offsets_[part]) {
      context.copy(scratch + offsets_[part], arrays_[part].first, arrays_[part].bytes());
    }
  }
}

}  // namespace voxhood::detail
