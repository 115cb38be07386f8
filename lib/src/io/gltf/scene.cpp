// From a glTF file's nodes to a model.
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "io/gltf/materials.hpp"
#include "io/gltf/nodes.hpp"
#include "io/gltf/parse.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace gltf {
namespace {

class SceneReader {
 public:
  SceneReader(Document& document, const std::filesystem::path& folder, const io::ReadSettings& settings)
      : document_(&document), settings_(&settings), materials_(document, folder) {}

  io::Model read() && {
    read_nodes(document_->model, rig_);
    rig_.tracks = read_tracks(*document_);
    const std::vector<std::size_t> shown = shown_nodes(document_->model, rig_);
    is_cloud_ = total_claim(shown).triangles == 0;
    if (is_cloud_) std::ignore = total_claim(shown);
    decode_meshes(shown);
    for (const std::size_t node : shown) add(node);
    give_warnings();
    if (instances_.empty()) throw Error("its scene has no triangles or points to show");
    return Rig::model_of(std::move(rig_), std::move(meshes_), std::move(instances_));
  }

 private:
  /// Throws past a limit.
  [[nodiscard]] Claim total_claim(const std::vector<std::size_t>& shown) const {
    Claim total;
    std::uint64_t instances = 0;
    for (const std::size_t number : shown) {
      const tinygltf::Node& node = document_->model.nodes[number];
      const std::size_t copies = copy_count(*document_, node);
      check_limit(instances += copies, kMaxFileInstances, "or more instances");
      const Claim own = claim_of(*document_, node.mesh, is_cloud_);
      check_limit(total.vertices += copies * own.vertices, kMaxFileVertices, "or more vertices");
      check_limit(total.triangles += copies * own.triangles, kMaxFileTriangles, "or more triangles");
    }
    return total;
  }

  void decode_meshes(const std::vector<std::size_t>& shown) {
    std::set<int> meshes;
    for (const std::size_t node : shown) meshes.insert(document_->model.nodes[node].mesh);
    for (const int mesh : meshes) decode_primitives(*document_, mesh, is_cloud_);
    // Draco's counts need not be the declared ones.
    std::ignore = total_claim(shown);
  }

  void give_warnings() const {
    for (const std::string& words : materials_.warnings()) warn(*settings_, words);
    const auto warn_of = [&](std::size_t Shape::Skipped::* kind, const char* noun, const char* rest) {
      std::size_t count = 0;
      for (const auto& [mesh, skipped] : skipped_) count += skipped.*kind;
      if (count > 0) warn(*settings_, "skipped " + counted(count, noun) + rest);
    };
    warn_of(&Shape::Skipped::points, "point", " whose position is not finite");
    warn_of(&Shape::Skipped::colors, "colour", " whose value is not finite; white stands in");
    warn_of(&Shape::Skipped::tex_coords, "texture coordinate", " whose value is not finite; zero stands in");
  }

  /// The node's mesh in the model, if it has anything to show.
  std::optional<std::uint32_t> add_mesh(std::size_t number) {
    const tinygltf::Node& node = document_->model.nodes[number];
    if (node.skin < 0 && rigid_.contains(node.mesh)) return rigid_[node.mesh];
    Shape shape =
        read_shape(*document_, node.mesh, is_cloud_, settings_->reads_materials ? &materials_ : nullptr);
    skipped_[node.mesh] = shape.skipped;
    if (is_cloud_ ? shape.mesh.vertices.empty() : shape.mesh.indices.empty()) return std::nullopt;
    const auto mesh = static_cast<std::uint32_t>(meshes_.size());
    const bool is_skinned = node.skin >= 0 && !shape.influences.empty();
    meshes_.push_back(std::exchange(shape.mesh, {}));
    if (!is_skinned && shape.offsets.empty()) return rigid_[node.mesh] = mesh;
    shape.mesh.vertices = meshes_.back().vertices;
    std::vector<Rig::Joint> joints =
        is_skinned ? joints_of(*document_, node.skin, shape) : std::vector<Rig::Joint>();
    rig_.deformed.push_back({mesh, number, std::move(shape), std::move(joints)});
    return mesh;
  }

  void add(std::size_t node) {
    const std::optional<std::uint32_t> mesh = add_mesh(node);
    if (!mesh) return;
    const bool is_skinned =
        !rig_.deformed.empty() && rig_.deformed.back().node == node && !rig_.deformed.back().joints.empty();
    const std::vector<glm::dmat4> copies = copies_of(*document_, document_->model.nodes[node]);

    for (const glm::dmat4& copy : copies) {
      instances_.push_back({.mesh = *mesh, .id = static_cast<std::uint32_t>(node)});
      rig_.placements.push_back({is_skinned ? std::nullopt : std::optional(node), copy});
    }
  }

  Document* document_;
  const io::ReadSettings* settings_;
  MaterialReader materials_;
  Rig rig_;
  bool is_cloud_ = false;
  std::vector<io::Mesh> meshes_;
  std::vector<Instance> instances_;
  /// From the file's meshes to the model's, for those that nodes can share.
  std::map<int, std::uint32_t> rigid_;
  std::map<int, Shape::Skipped> skipped_;  ///< For each of the file's meshes.
};

}  // namespace
}  // namespace gltf

io::Model parse_gltf(std::string_view file, const std::filesystem::path& folder,
                     const io::ReadSettings& settings) {
  gltf::Document document(file, folder);
  return gltf::SceneReader(document, folder, settings).read();
}

}  // namespace voxhood::detail
