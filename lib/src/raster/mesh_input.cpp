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
  const auto check_count = [&](std::size_t count, const char* noun) {
    if (count == 0 || count == mesh.vertices.size()) return;
    throw Error("the mesh has " + std::to_string(count) + " " + noun + " for " +
                std::to_string(mesh.vertices.size()) + " vertices");
  };
  check_count(mesh.colors.size(), "colours");
  check_count(mesh.velocities.size(), "velocities");
}

void check_transform(const Transform& transform) {
  for (const auto& row : transform.rows) {
    if (!std::ranges::all_of(row, [](double value) { return std::isfinite(value); })) {
      throw Error("the transform holds a number that is not finite");
    }
  }
}

MeshUpload::MeshUpload(const Context& context, const MeshView& mesh, bool with_velocities)
    : arrays_{array_of(mesh.vertices), array_of(mesh.indices), array_of(mesh.colors),
              with_velocities ? array_of(mesh.velocities) : StridedArray{}} {
  constexpr std::array kNames{"the array of vertices", "the array of indices", "the array of colours",
                              "the array of velocities"};
  for (std::size_t part = 0; part < kParts; ++part) {
    offsets_[part + 1] =
        offsets_[part] +
        divide_up(staging_bytes(context, arrays_[part], kNames[part]), sizeof(double)) * sizeof(double);
  }
}

StridedArray MeshUpload::placed(Part part, const std::byte* scratch) const {
  StridedArray array = arrays_[part];
  if (offsets_[part + 1] > offsets_[part]) array.first = scratch + offsets_[part];
  return array;
}

MeshArrays MeshUpload::arrays_in(const std::byte* scratch) const {
  return {placed(kVertices, scratch), placed(kIndices, scratch), placed(kColors, scratch)};
}

StridedArray MeshUpload::velocities_in(const std::byte* scratch) const {
  return placed(kVelocities, scratch);
}

void MeshUpload::enqueue(const Context& context, std::byte* scratch, bool with_colors,
                         bool with_velocities) const {
  const std::array<bool, kParts> is_wanted{true, true, with_colors, with_velocities};
  for (std::size_t part = 0; part < kParts; ++part) {
    if (is_wanted[part] && offsets_[part + 1] > offsets_[part]) {
      context.copy(scratch + offsets_[part], arrays_[part].first, arrays_[part].bytes());
    }
  }
}

}  // namespace voxhood::detail
