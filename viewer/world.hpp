#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/gl/objects.hpp"
#include "field_maker.hpp"
#include "intersection_finder.hpp"
#include "model_files.hpp"
#include "moment.hpp"
#include "pour.hpp"
#include "resident_appearance.hpp"
#include "sculpture.hpp"
#include "stage_times.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::view {

/// The meshes, in GL buffers as a renderer has them. A shader deforms them, and voxhood reads them there. Or
/// else saved voxels, which stand still.
class World {
 public:
  World(const gl::Interop& interop, Contents contents);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::size_t triangle_count() const { return triangles_; }
  [[nodiscard]] std::size_t point_count() const { return points_; }
  [[nodiscard]] std::size_t mesh_count() const { return bodies_.size(); }

  [[nodiscard]] bool has_materials() const { return has_materials_; }
  [[nodiscard]] const std::optional<SavedVoxels>& saved_voxels() const { return saved_; }

  [[nodiscard]] std::size_t held_mesh() const { return held_; }

  [[nodiscard]] const Sculpture& sculpture() const { return sculpture_; }
  [[nodiscard]] Sculpture& sculpture() { return sculpture_; }

  /// Approximate bounds of the meshes' motion.
  [[nodiscard]] Bounds bounds() const;

  /// The mesh that was dragged last is the one whose shared voxels are found.
  void drag(std::size_t mesh, glm::vec3 offset);

  /// An empty one, for `step`.
  [[nodiscard]] std::unique_ptr<Moment> make_moment(const Voxelization& wanted) const;

  /// Advances the time and builds a moment. `with_grid` is called while its grid is mapped.
  void step(double seconds, const Motion& motion, Moment& moment, StageTimes& times,
            const std::function<void(const Grid&)>& with_grid);

  /// The voxels of the last step with all strokes, in the world of the first file. Saved voxels keep their
  /// channels and layers, and meshes give colours if they have their own.
  [[nodiscard]] Grid voxels_to_save(const Voxelization& wanted);

 private:
  struct Body {
    Model model;
    Name rest;
    Name posed;
    Name indices;
    gl::SharedMesh mesh;
    ResidentAppearance appearance;
    std::shared_ptr<const Original> original{};               ///< From when it is first shown.
    std::optional<IntersectionFinder> intersection_finder{};  ///< Only while self-intersections are shown.
  };

  /// The held mesh and the others, each in a grid of their own.
  struct Sides {
    Grid held;
    Grid others;
    Scene scene_of_others;
  };

  /// The mapped meshes, in a grid's world.
  struct Poses {
    std::vector<MeshView> meshes;
    std::vector<Transform> transforms;
  };

  [[nodiscard]] Placement placement_for(const Voxelization& wanted) const;
  [[nodiscard]] GridSettings settings_for(const Voxelization& wanted) const;
  void deform(float amount);
  [[nodiscard]] Poses poses_in(const Placement& placement) const;

  /// Builds the grid from the meshes or the saved voxels, and applies the strokes.
  void build(Grid& grid, const Placement& placement);
  void build(Moment& moment, StageTimes& times);
  [[nodiscard]] glm::dmat4 transform_of(const Model& model) const;
  [[nodiscard]] Paint paint() const;
  [[nodiscard]] Markers find_shared_voxels(const Grid& whole, const Placement& placement);

  /// One result for each body, or none if they are not wanted. The meshes must be mapped.
  [[nodiscard]] std::vector<IntersectionFinder::Found> find_self_intersections(bool are_wanted,
                                                                               MemoryResource& memory);

  /// The meshes must be back with GL.
  void highlight(const std::vector<IntersectionFinder::Found>& intersections, Moment& moment) const;
  [[nodiscard]] std::vector<PosedOriginal> pose_originals();

  gl::Interop interop_;
  std::vector<Body> bodies_;
  std::optional<SavedVoxels> saved_;  ///< In the back end's memory.
  std::string title_;
  bool has_colors_;
  bool has_materials_ = false;
  std::size_t triangles_ = 0;
  std::size_t points_ = 0;
  Program deform_program_;
  Voxelizer voxelizer_;
  Editor editor_;
  FieldMaker field_maker_;
  std::optional<Scene> scene_;
  std::optional<Sides> sides_;
  Pour pour_;
  Sculpture sculpture_;
  std::size_t held_ = 0;
  double time_ = 0;
};

}  // namespace voxhood::view
