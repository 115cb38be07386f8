#include "model_files.hpp"

#include <algorithm>
#include <cmath>

#include "settings.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::view {
namespace {

/// A storage block of the least size that GL allows holds this many vertices.
constexpr std::uint64_t kMostPoints = (1U << 27) / sizeof(Vertex);

/// How many poses are sampled for an animation's bounds.
constexpr int kPosesForBounds = 16;

glm::ivec3 vector_of(Int3 voxel) { return {voxel.x, voxel.y, voxel.z}; }

Model model_of_meshes(const std::string& name, io::Model file) {
  if (file.duration() == 0) {
    io::Mesh mesh = std::move(file).merged();
    const Box box = mesh.bounds();
    return model_of(name, std::move(mesh), box, 1);
  }
  io::Mesh corners;
  for (int pose = kPosesForBounds; pose >= 0; --pose) {
    file.pose(file.duration() * pose / kPosesForBounds);
    const Box box = file.merged().bounds();
    corners.vertices.insert(corners.vertices.end(), {box.min, box.max});
  }
  const Box box = corners.bounds();
  Model model = model_of(name, file.merged(), box, 1);
  model.animate = [name, box, own = std::move(file)](double seconds, std::vector<Vertex>& vertices) mutable {
    own.pose(std::fmod(seconds, own.duration()));
    const Model posed = model_of(name, own.merged(), box, 1);
    for (std::size_t number = 0; number < vertices.size(); ++number) {
      vertices[number].position = posed.vertices[number].position;
    }
  };
  return model;
}

/// The centres of a grid's voxels, relative to the lowest corner. If there are too many, only the visible
/// ones.
io::Mesh points_of(const Grid& grid, const Statistics& table) {
  std::vector<Int3> voxels;
  if (table.voxels <= kMostPoints) {
    voxels = list_voxels(grid);
  } else {
    const io::Mesh faces = io::visible_faces(grid);
    std::vector<glm::dvec3> behind;
    for (std::size_t first = 0; first < faces.indices.size(); first += 6) {
      const auto corner = [&](std::size_t number) {
        const Double3& at = faces.vertices[faces.indices[first + number]];
        return glm::dvec3(at.x, at.y, at.z);
      };
      const glm::dvec3 outward = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
      behind.push_back((corner(0) + corner(1) + corner(2)) / 3.0 - outward * (grid.space().voxel_size / 2));
    }
    Grid outermost({.space = grid.space(), .backend = Backend::cpu});
    Voxelizer().build_points(outermost, behind);
    voxels = list_voxels(outermost);
  }
  io::Mesh points;
  const GridView view = grid.view();
  for (const Int3& voxel : voxels) {
    points.vertices.emplace_back(glm::dvec3(vector_of(voxel) - vector_of(table.min_voxel)) + 0.5);
    if (!grid.channels().colors) continue;
    const std::uint32_t index = view.index_of_voxel(voxel);
    const Color color = index == kNoIndex ? Color{} : view.attributes().colors[index];
    points.colors.push_back(color == Color{} ? Color{200, 200, 200, 255} : color);
  }
  return points;
}

Statistics measured(const std::string& name, const Grid& grid) {
  Statistics table = statistics(grid);
  if (table.voxels == 0) throw Error(name + ": it has no voxels");
  return table;
}

SavedVoxels saved_voxels(const std::string& name, Grid grid) {
  const Statistics table = measured(name, grid);
  const glm::ivec3 low = vector_of(table.min_voxel);
  const glm::ivec3 size = vector_of(table.max_voxel) - low + 1;
  const Placement placement{
      .space = grid.space(),
      .base = low + glm::ivec3(size.x / 2, 0, size.z / 2),
      .resolution = std::clamp(std::max({size.x, size.y, size.z}), kLeastResolution, kMostResolution)};
  const auto in_scene = [&](glm::ivec3 corner) {
    return glm::vec3(corner - placement.base) / static_cast<float>(placement.resolution);
  };
  return {name, std::move(grid), placement, {in_scene(low), in_scene(low + size)}};
}

/// In units of its voxels.
Model model_of_voxels(const std::string& name, const Grid& grid) {
  const Statistics table = measured(name, grid);
  const glm::ivec3 size = vector_of(table.max_voxel) - vector_of(table.min_voxel) + 1;
  // Even sides put its centre between voxels.
  const glm::dvec3 sides = (size + 1) / 2 * 2;
  Model model = model_of(name, points_of(grid, table), {{}, sides}, std::max({sides.x, sides.y, sides.z}));
  const Placement of_points{.space = grid.space(), .base = vector_of(table.min_voxel)};
  model.center_in_file = of_points.to_world(model.center_in_file);
  model.scale_in_file = of_points.scale();
  model.own_resolution = std::max({size.x, size.y, size.z, kLeastResolution});
  return model;
}

Model model_in(const std::string& name, io::Contents contents) {
  if (const Grid* const grid = std::get_if<Grid>(&contents)) return model_of_voxels(name, *grid);
  if (const DistanceField* const field = std::get_if<DistanceField>(&contents)) {
    ExtractedMesh surface = extract_mesh(*field);
    if (surface.indices.empty()) throw Error(name + ": its field has no surface");
    return model_of_meshes(name, io::Model({std::move(surface.vertices), std::move(surface.indices),
                                            std::move(surface.colors)}));
  }
  return model_of_meshes(name, std::get<io::Model>(std::move(contents)));
}

void place_in_a_row(std::vector<Model>& models) {
  const int resolution = std::ranges::max_element(models, {}, &Model::own_resolution)->own_resolution;
  const auto voxels_a_unit = static_cast<float>(resolution);
  float end = 0;
  for (Model& model : models) {
    if (model.own_resolution != 0) {
      model.own_resolution = std::min(resolution, kMostResolution);
      model.half_size /= voxels_a_unit;
      model.scale_in_file *= resolution;
      for (Vertex& vertex : model.vertices) vertex.position /= voxels_a_unit;
    }
    model.place = {end + model.half_size.x, model.half_size.y, 0};
    end += 2 * model.half_size.x;
  }
  for (Model& model : models) {
    model.place.x -= end / 2;
    if (model.own_resolution != 0) model.place = glm::round(model.place * voxels_a_unit) / voxels_a_unit;
  }
}

}  // namespace

bool Contents::has_colors() const {
  return voxels ? voxels->grid.channels().colors : std::ranges::any_of(models, &Model::has_colors);
}

Contents read_contents(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) return {.models = built_in_models()};
  Contents contents{.paths = paths};
  const io::ReadSettings settings{.backend = Backend::cpu, .on_warning = [&](const std::string& warning) {
                                    contents.warnings.push_back(warning);
                                  }};
  for (const std::filesystem::path& path : paths) {
    io::Contents file = io::read_any(path, settings);
    const std::string name = path.filename().string();
    // Several grids share no space, so only a lone one can stay as it is.
    if (Grid* const grid = std::get_if<Grid>(&file); grid != nullptr && paths.size() == 1) {
      contents.voxels = saved_voxels(name, std::move(*grid));
    } else {
      contents.models.push_back(model_in(name, std::move(file)));
    }
  }
  if (!contents.voxels) place_in_a_row(contents.models);
  return contents;
}

}  // namespace voxhood::view
