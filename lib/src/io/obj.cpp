#include <tiny_obj_loader.h>

#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "io/mtl.hpp"
#include "io/obj_text.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"
#include "io/triangulate.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

/// An index counts from 1, or back from the face if it is negative. None if it is out of range.
std::optional<std::uint32_t> resolve(int written, std::uint32_t before, std::size_t count) {
  const std::int64_t index = written < 0 ? std::int64_t{before} + written : written - 1;
  if (index < 0 || std::cmp_greater_equal(index, count)) return std::nullopt;
  return static_cast<std::uint32_t>(index);
}

/// Adds the faces to a mesh that has its vertices.
class ObjFaceReader {
 public:
  ObjFaceReader(const CleanObj& clean, io::Mesh& mesh, Progress& progress)
      : clean_(&clean), mesh_(&mesh), progress_(&progress) {}

  void read_tex_coords() {
    for (const std::string_view text : clean_->tex_coords) {
      const std::optional<TexCoord> tex_coord = read_tex_coord(text);
      mesh_->appearance.tex_coords.push_back(tex_coord.value_or(TexCoord{}));
      is_sound_.push_back(tex_coord.has_value());
    }
  }

  /// The callback interface hands over faces whole, of any size, with their indices as written.
  void read_faces(std::string text, bool keeps_materials, const io::ReadSettings& settings) {
    keeps_materials_ = keeps_materials;
    tinyobj::callback_t callbacks;
    callbacks.index_cb = [](void* reader, tinyobj::index_t* corners, int size) {
      static_cast<ObjFaceReader*>(reader)->add({corners, static_cast<std::size_t>(size)});
    };
    std::istringstream stream(std::move(text));
    std::string error;
    if (!tinyobj::LoadObjWithCallback(stream, callbacks, this, nullptr, nullptr, &error)) throw Error(error);
    if (first_faulty_line_ != 0) {
      warn(settings, "line " + std::to_string(first_faulty_line_) +
                         ": the face refers to a `vt` that is missing, or is not made of finite numbers");
    }
  }

 private:
  void add(std::span<const tinyobj::index_t> corners) {
    const ObjFace& face = clean_->faces[next_face_++];
    polygon_.clear();
    tex_polygon_.clear();
    for (const tinyobj::index_t& corner : corners) {
      polygon_.push_back(vertex_of(corner.vertex_index, face));
      if (!is_sound_.empty()) tex_polygon_.push_back(tex_coord_of(corner.texcoord_index, face));
    }
    triangulate(polygon_, tex_polygon_, *mesh_);
    if (keeps_materials_) {
      mesh_->appearance.triangle_materials.resize(mesh_->indices.size() / 3, face.material);
    }
    progress_->at(next_face_, clean_->faces.size());
  }

  [[nodiscard]] std::uint32_t vertex_of(int written, const ObjFace& face) const {
    const std::size_t count = mesh_->vertices.size();
    if (const auto index = resolve(written, face.vertices_before, count)) return *index;
    refuse_line(face.line, "there is no vertex " + std::to_string(written) + " among the " +
                               std::to_string(written < 0 ? face.vertices_before : count) + " vertices");
  }

  std::uint32_t tex_coord_of(int written, const ObjFace& face) {
    const auto index = resolve(written, face.tex_coords_before, is_sound_.size());
    if (index && is_sound_[*index]) return *index;
    if (written != 0 && first_faulty_line_ == 0) first_faulty_line_ = face.line;
    return kNoTexCoord;
  }

  const CleanObj* clean_;
  io::Mesh* mesh_;
  Progress* progress_;
  bool keeps_materials_ = false;
  std::vector<bool> is_sound_;  ///< For each texture coordinate.
  std::size_t first_faulty_line_ = 0;
  std::size_t next_face_ = 0;
  std::vector<std::uint32_t> polygon_;
  std::vector<std::uint32_t> tex_polygon_;
};

}  // namespace

io::Mesh parse_obj(std::string_view text, const std::filesystem::path& folder,
                   const io::ReadSettings& settings) {
  Progress progress(settings.on_progress);
  progress.start_part(0.7);
  CleanObj clean = clean_obj(text, progress);
  io::Mesh mesh{std::move(clean.vertices), {}};
  mesh.colors = clean.colors.finished(mesh.vertices.size());
  clean.omissions.report(mesh.vertices.size(), settings);
  if (clean.faces.empty()) return mesh;

  progress.start_part(1);
  std::vector<FileMaterial> materials;
  if (settings.reads_materials) {
    materials = look_up_materials(clean.material_names, clean.libraries, folder, settings);
  }
  const bool has_materials = settings.reads_materials && !clean.libraries.empty();
  ObjFaceReader reader(clean, mesh, progress);
  if (std::ranges::any_of(materials, &FileMaterial::has_map)) reader.read_tex_coords();
  reader.read_faces(std::move(clean.face_text), has_materials, settings);
  if (has_materials) apply_materials(materials, folder, settings, mesh);
  return mesh;
}

}  // namespace voxhood::detail
