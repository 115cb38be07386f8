#include "voxhood/io/model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/gltf/rig.hpp"
#include "io/loose_colors.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood::io {
namespace {

void append(const Mesh& mesh, const Transform& transform, Mesh& whole) {
  glm::dmat4x3 matrix(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) matrix[column][row] = transform.rows[row][column];
  }
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  for (const Double3& vertex : mesh.vertices) {
    whole.vertices.emplace_back(matrix * glm::dvec4(vertex.x, vertex.y, vertex.z, 1));
  }
  // A mirror would turn the triangles inside out.
  const std::size_t second = glm::determinant(glm::dmat3(matrix)) < 0 ? 2 : 1;
  for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
    for (const std::size_t turn : {std::size_t{0}, second, 3 - second}) {
      whole.indices.push_back(first + mesh.indices[corner + turn]);
    }
  }
  if (mesh.colors.empty()) return;
  whole.colors.resize(first, detail::kWhite);
  whole.colors.insert(whole.colors.end(), mesh.colors.begin(), mesh.colors.end());
}

}  // namespace

Model::Model(Mesh mesh) : instances_{{.id = 0}} {
  if (mesh.vertices.empty()) throw Error("the mesh has no vertices");
  meshes_.push_back(std::move(mesh));
}

double Model::duration() const { return rig_ ? rig_->duration() : 0; }

void Model::pose(double seconds) {
  check_not_moved();
  if (std::isnan(seconds)) throw Error("the time of a pose is not a number");
  if (rig_) rig_->pose(seconds, *this);
}

Mesh Model::merged() const& {
  check_not_moved();
  if (!rig_) return meshes_.at(0);
  std::uint64_t vertices = 0;
  std::uint64_t indices = 0;
  for (const Instance& instance : instances_) {
    vertices += meshes_[instance.mesh].vertices.size();
    indices += meshes_[instance.mesh].indices.size();
  }
  Mesh whole;
  whole.vertices.reserve(vertices);
  whole.indices.reserve(indices);
  for (const Instance& instance : instances_) append(meshes_[instance.mesh], instance.transform, whole);
  if (!whole.colors.empty()) whole.colors.resize(vertices, detail::kWhite);
  return whole;
}

Mesh Model::merged() && {
  check_not_moved();
  return rig_ ? std::as_const(*this).merged() : std::move(meshes_.front());
}

void Model::check_not_moved() const {
  if (meshes_.empty()) detail::refuse_moved_from("the model");
}

}  // namespace voxhood::io
