#include "world.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "shaders.hpp"
#include "voxhood/queries.hpp"

namespace voxhood::view {
namespace {

/// One instance of each mesh but `except`, with the mesh's number as its id.
Scene scene_of(const std::vector<MeshView>& meshes, std::size_t except, MemoryResource& memory) {
  std::vector<Instance> instances;
  for (std::uint32_t mesh = 0; mesh < meshes.size(); ++mesh) {
    if (mesh != except) instances.push_back({.mesh = mesh, .id = mesh});
  }
  return {meshes, instances, memory};
}

Name copy_of(GLuint buffer, std::size_t bytes) {
  Name copy = make_buffer();
  glNamedBufferData(copy, static_cast<GLsizeiptr>(bytes), nullptr, GL_STREAM_COPY);
  glCopyNamedBufferSubData(buffer, copy, 0, 0, static_cast<GLsizeiptr>(bytes));
  return copy;
}

}  // namespace

World::World(const gl::Interop& interop, std::vector<Model> models)
    : interop_(interop), deform_program_(deform_program()), held_(models.size() - 1) {
  GLint64 most_bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
  for (Model& model : models) {
    if (std::cmp_greater(model.vertices.size() * sizeof(Vertex), most_bytes)) {
      throw Error(model.name + ": it has " + std::to_string(model.vertices.size()) +
                  " vertices, more than a storage block of " + renderer_name() + " holds");
    }
    title_ += (title_.empty() ? "" : ", ") + model.name;
    (model.is_cloud ? points_ : triangles_) += model.indices.size() / 3;
    Name rest = make_buffer(model.vertices);
    Name posed = make_buffer(model.vertices);
    Name indices = make_buffer(model.indices);
    gl::SharedMesh mesh(interop, {.vertex_count = model.vertices.size(),
                                  .positions = {posed, offsetof(Vertex, position), sizeof(Vertex)},
                                  .indices = {.buffer = indices, .count = model.indices.size()},
                                  .colors = {posed, offsetof(Vertex, color), sizeof(Vertex)}});
    bodies_.push_back(
        {std::move(model), std::move(rest), std::move(posed), std::move(indices), std::move(mesh)});
  }
}

Bounds World::bounds() const {
  Bounds bounds{glm::vec3(HUGE_VALF), glm::vec3(-HUGE_VALF)};
  for (const Body& body : bodies_) {
    const Model& model = body.model;
    const glm::vec3 half = model.half_size;
    const glm::vec3 extent =
        model.sway + (model.spin == 0 ? half : glm::vec3(0.82F * std::max({half.x, half.y, half.z})));
    bounds = {glm::min(bounds.low, model.place - extent), glm::max(bounds.high, model.place + extent)};
  }
  return bounds;
}

void World::drag(std::size_t mesh, glm::vec3 offset) {
  if (mesh >= bodies_.size()) return;
  glm::vec3& place = bodies_[mesh].model.place;
  place = glm::clamp(place + offset, -200.0F, 200.0F);
  if (std::exchange(held_, mesh) != mesh) sides_.reset();
}

void World::deform(float amount) {
  deform_program_.set("time", static_cast<float>(time_));
  deform_program_.set("amount", amount);
  for (Body& body : bodies_) {
    if (body.model.animate) {
      body.model.animate(time_, body.model.vertices);
      fill(body.rest, body.model.vertices);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kSourceBinding, body.rest);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kResultBinding, body.posed);
    deform_program_.dispatch({std::min<std::size_t>(body.model.vertices.size() / 64 + 1, 4096), 1});
  }
}

glm::dmat4 World::transform_of(const Model& model) const {
  const glm::dvec3 place = glm::dvec3(model.place) + glm::dvec3(model.sway) * std::sin(0.6 * time_);
  return glm::rotate(glm::translate(glm::dmat4(1), place), model.spin * time_, glm::dvec3(model.axis));
}

void World::step(double seconds, const Motion& motion, Moment& moment, StageTimes& times,
                 const std::function<void(const Grid&)>& with_grid) {
  time_ += seconds;
  moment.bounds = bounds();
  deform(motion.deformation);
  times.finish(Stage::deform);

  std::vector<std::reference_wrapper<gl::Shared>> objects{moment.grid};
  if (moment.field) objects.emplace_back(*moment.field);
  for (Body& body : bodies_) objects.emplace_back(body.mesh);
  std::vector<IntersectionFinder::Found> intersections;
  interop_.with_mapped(objects, [&] {
    times.count(Stage::hand_over);
    Grid& grid = moment.grid.grid();
    std::vector<MeshView> meshes;
    std::vector<Transform> transforms;
    for (const Body& body : bodies_) {
      meshes.push_back(body.mesh.view());
      transforms.push_back(Transform::from_columns(transform_of(body.model)));
    }
    if (!scene_) scene_ = scene_of(meshes, meshes.size(), grid.memory());
    scene_->rebind(meshes);
    scene_->move_async(transforms);
    voxelizer_.build(grid, *scene_);
    sculpture_.apply(grid, {static_cast<std::uint32_t>(bodies_.size()), {235, 170, 110, 255}});
    times.count(Stage::voxelize);
    if (moment.field) {
      // Strokes and points exist only as voxels.
      const bool has_only_triangles = sculpture_.is_empty() && points_ == 0;
      field_maker_.make(has_only_triangles ? &*scene_ : nullptr, moment.field->field(), moment, times);
    }

    const bool finds_shared = motion.shows_shared_voxels && !moment.field && bodies_.size() > 1;
    moment.shared_voxels = finds_shared ? find_shared_voxels(grid, meshes, transforms) : Markers();
    pour_.step(seconds, motion.pours, moment);
    times.count(Stage::collide);
    intersections = find_self_intersections(motion.shows_self_intersections, grid.memory());
    times.count(Stage::intersect);
    with_grid(grid);
  });
  highlight(intersections, moment);
  times.finish(Stage::hand_over);
}

std::vector<IntersectionFinder::Found> World::find_self_intersections(bool are_wanted,
                                                                      MemoryResource& memory) {
  std::vector<IntersectionFinder::Found> found(are_wanted ? bodies_.size() : 0);
  for (std::size_t number = 0; number < bodies_.size(); ++number) {
    Body& body = bodies_[number];
    std::optional<IntersectionFinder>& finder = body.intersection_finder;
    if (!are_wanted || body.model.is_cloud) {
      finder.reset();
      continue;
    }
    if (!finder) finder.emplace(memory);
    found[number] = finder->find(body.model, body.mesh.view().vertices);
  }
  return found;
}

void World::highlight(const std::vector<IntersectionFinder::Found>& intersections, Moment& moment) const {
  moment.highlights.clear();
  std::uint64_t pairs = 0;
  for (std::size_t number = 0; number < intersections.size(); ++number) {
    const IntersectionFinder::Found& found = intersections[number];
    if (found.pairs == 0) continue;
    pairs += found.pairs;
    const Body& body = bodies_[number];
    moment.highlights.push_back({copy_of(body.posed, body.model.vertices.size() * sizeof(Vertex)),
                                 make_buffer(found.indices), found.indices.size(), transform_of(body.model)});
  }
  moment.self_intersections = intersections.empty() ? std::nullopt : std::optional(pairs);
}

Markers World::find_shared_voxels(const Grid& whole, const std::vector<MeshView>& meshes,
                                  std::vector<Transform> transforms) {
  const GridSpace& space = whole.space();
  if (!sides_ || sides_->held.space() != space) {
    const GridSettings settings{.space = space, .memory = &whole.memory()};
    sides_ = {Grid(settings), Grid(settings), scene_of(meshes, held_, whole.memory())};
  }
  voxelizer_.build(sides_->held, meshes[held_], transforms[held_]);
  transforms.erase(transforms.begin() + static_cast<std::ptrdiff_t>(held_));
  sides_->scene_of_others.rebind(meshes);
  sides_->scene_of_others.move_async(transforms);
  voxelizer_.build(sides_->others, sides_->scene_of_others);

  Markers markers;
  for (const Int3& voxel : list_shared_voxels(sides_->held, sides_->others)) {
    const Double3 center = space.center_of(voxel);
    markers.emplace_back(center.x, center.y, center.z, 0.7 * space.voxel_size);
  }
  return markers;
}

}  // namespace voxhood::view
