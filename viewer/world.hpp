#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/gl/objects.hpp"
#include "field_maker.hpp"
#include "intersection_finder.hpp"
#include "models.hpp"
#include "moment.hpp"
#include "pour.hpp"
#include "sculpture.hpp"
#include "stage_times.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::view {

/// The meshes, in GL buffers as a renderer has them. A shader deforms them, and voxhood reads them there.
class World {
 public:
  /// There must be a model.
  World(const gl::Interop& interop, std::vector<Model> models);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::size_t triangle_count() const { return triangles_; }
  [[nodiscard]] std::size_t point_count() const { return points_; }
  [[nodiscard]] std::size_t mesh_count() const { return bodies_.size(); }

  [[nodiscard]] std::size_t held_mesh() const { return held_; }

  [[nodiscard]] const Sculpture& sculpture() const { return sculpture_; }
  [[nodiscard]] Sculpture& sculpture() { return sculpture_; }

  /// Approximate bounds of the meshes' motion.
  [[nodiscard]] Bounds bounds() const;

  /// The mesh that was dragged last is the one whose shared voxels are found.
  void drag(std::size_t mesh, glm::vec3 offset);

  /// Advances the time and builds a moment. `with_grid` is called while its grid is mapped.
  void step(double seconds, const Motion& motion, Moment& moment, StageTimes& times,
            const std::function<void(const Grid&)>& with_grid);

 private:
  struct Body {
    Model model;
    Name rest;
    Name posed;
    Name indices;
    gl::SharedMesh mesh;
    std::optional<IntersectionFinder> intersection_finder{};  ///< Only while self-intersections are shown.
  };

  /// The held mesh and the others, each in a grid of their own.
  struct Sides {
    Grid held;
    Grid others;
    Scene scene_of_others;
  };

  void deform(float amount);
  [[nodiscard]] glm::dmat4 transform_of(const Model& model) const;
  [[nodiscard]] Markers find_shared_voxels(const Grid& whole, const std::vector<MeshView>& meshes,
                                           std::vector<Transform> transforms);

  /// One result for each body, or none if they are not wanted. The meshes must be mapped.
  [[nodiscard]] std::vector<IntersectionFinder::Found> find_self_intersections(bool are_wanted,
                                                                               MemoryResource& memory);

  /// The meshes must be back with GL.
  void highlight(const std::vector<IntersectionFinder::Found>& intersections, Moment& moment) const;

  gl::Interop interop_;
  std::vector<Body> bodies_;
  std::string title_;
  std::size_t triangles_ = 0;
  std::size_t points_ = 0;
  Program deform_program_;
  Voxelizer voxelizer_;
  FieldMaker field_maker_;
  std::optional<Scene> scene_;
  std::optional<Sides> sides_;
  Pour pour_;
  Sculpture sculpture_;
  std::size_t held_;
  double time_ = 0;
};

}  // namespace voxhood::view
