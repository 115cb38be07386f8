#include "voxhood/io/model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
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

/// Merges the appearances of a model's instances. Equal materials become one. The meshes are glTF's, so their
/// texture coordinates go with their vertices, and a mirror does not touch them.
class AppearanceMerger {
 public:
  explicit AppearanceMerger(std::span<const Mesh> meshes) : meshes_(meshes) {
    // What a mesh without materials looks like.
    const std::vector<Material> vertex_colors_only{{.alpha_mode = AlphaMode::blend}};
    std::set<std::shared_ptr<const std::vector<Color>>> texels;
    for (const Mesh& mesh : meshes) {
      const Appearance& own = mesh.appearance;
      std::vector<std::uint32_t>& positions = positions_.emplace_back();
      for (const Material& material : own.materials.empty() ? vertex_colors_only : own.materials) {
        positions.push_back(position_of(material));
      }
      texels.insert(own.texels.begin(), own.texels.end());
    }
    whole_.texels.assign(texels.begin(), texels.end());
  }

  Appearance merge(std::span<const Instance> instances) && {
    std::size_t vertices = 0;
    for (const Instance& instance : instances) {
      const Mesh& mesh = meshes_[instance.mesh];
      const Appearance& own = mesh.appearance;
      for (std::size_t triangle = 0; whole_.materials.size() > 1 && triangle < mesh.indices.size() / 3;
           ++triangle) {
        const std::uint32_t material = own.triangle_materials.empty() ? 0 : own.triangle_materials[triangle];
        whole_.triangle_materials.push_back(positions_[instance.mesh][material]);
      }
      vertices += mesh.vertices.size();
      if (whole_.texels.empty()) continue;
      whole_.tex_coords.insert(whole_.tex_coords.end(), own.tex_coords.begin(), own.tex_coords.end());
      whole_.tex_coords.resize(vertices);
    }
    return std::move(whole_);
  }

 private:
  struct MaterialOrder {
    static auto key_of(const Material& material) {
      return std::tuple(reinterpret_cast<std::uintptr_t>(material.image.texels), material.color,
                        material.wrap_u, material.wrap_v, material.uv_transform, material.alpha_mode,
                        material.alpha_cutoff);
    }

    bool operator()(const Material& a, const Material& b) const { return key_of(a) < key_of(b); }
  };

  std::uint32_t position_of(const Material& material) {
    const auto [entry, is_new] = known_.try_emplace(material, static_cast<std::uint32_t>(known_.size()));
    if (is_new) whole_.materials.push_back(material);
    return entry->second;
  }

  std::span<const Mesh> meshes_;
  Appearance whole_;
  std::map<Material, std::uint32_t, MaterialOrder> known_;
  std::vector<std::vector<std::uint32_t>> positions_;  ///< Of each mesh's materials, in the whole.
};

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
  if (std::ranges::any_of(meshes_, [](const Mesh& mesh) { return !mesh.appearance.materials.empty(); })) {
    whole.appearance = AppearanceMerger(meshes_).merge(instances_);
  }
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
