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

GridSettings grid_settings(const Voxelization& wanted, const Placement& placement, const Channels& channels) {
  return {
      .space = placement.space,
      .mode = wanted.grid_mode(),
      .channels = channels,
      .load_factor = std::clamp<double>(wanted.load_factor, 0.25, 0.99),
      .coloring = wanted.takes_first_triangle ? voxhood::Coloring::first_triangle : voxhood::Coloring::mean,
      .cuts_out = wanted.cuts_out};
}

}  // namespace

World::World(const gl::Interop& interop, Contents contents)
    : interop_(interop), has_colors_(contents.has_colors()), deform_program_(deform_program()) {
  MemoryResource& memory = default_memory(interop.backend());
  GLint64 most_bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
  if (contents.voxels) {
    saved_ = std::move(contents.voxels);
    title_ = saved_->name;
    if (saved_->grid.backend() != interop.backend()) saved_->grid = saved_->grid.copy_to(memory);
    // Better to refuse the file now than to fail in each frame.
    Moment trial(interop, {}, saved_->placement, settings_for({.keeps_colors = has_colors_}));
    interop.with_mapped({trial.grid}, [&] { build(trial.grid.grid(), saved_->placement); });
    bind_parts(trial);
  }
  for (Model& model : contents.models) {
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
    has_materials_ = has_materials_ || !model.appearance.materials.empty();
    ResidentAppearance appearance(model.appearance, memory);
    held_ = bodies_.size();
    bodies_.push_back({std::move(model), std::move(rest), std::move(posed), std::move(indices),
                       std::move(mesh), std::move(appearance)});
  }
}

Placement World::placement_for(const Voxelization& wanted) const {
  if (saved_) return saved_->placement;
  return {.space = {.voxel_size = 1.0 / wanted.resolution}, .resolution = wanted.resolution};
}

GridSettings World::settings_for(const Voxelization& wanted) const {
  const Channels had = saved_ ? saved_->grid.channels() : Channels{.instance_ids = true, .normals = true};
  GridSettings settings = grid_settings(wanted, placement_for(wanted),
                                        {.index = true,
                                         .instance_ids = had.instance_ids,
                                         .normals = had.normals && !wanted.has_field(),
                                         .colors = wanted.keeps_colors});
  if (saved_) settings.mode = saved_->grid.mode();
  return settings;
}

std::unique_ptr<Moment> World::make_moment(const Voxelization& wanted) const {
  return std::make_unique<Moment>(interop_, wanted, placement_for(wanted), settings_for(wanted));
}

Bounds World::bounds() const {
  if (saved_) return saved_->bounds;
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

World::Poses World::poses_in(const Placement& placement) const {
  Poses poses;
  for (const Body& body : bodies_) {
    poses.meshes.emplace_back(body.mesh.view()).appearance = body.appearance.view();
    poses.transforms.push_back(Transform::from_columns(placement.to_world(transform_of(body.model))));
  }
  return poses;
}

Paint World::paint() const {
  return {static_cast<std::uint32_t>(std::max<std::size_t>(bodies_.size(), 1)), {235, 170, 110, 255}};
}

void World::build(Grid& grid, const Placement& placement) {
  if (saved_) {
    // A copy that has the load factor and the channels of its destination.
    editor_.build(grid, Union{saved_->grid, saved_->grid});
  } else {
    const auto [meshes, transforms] = poses_in(placement);
    if (!scene_) scene_ = scene_of(meshes, meshes.size(), grid.memory());
    scene_->rebind(meshes);
    scene_->move_async(transforms);
    voxelizer_.build(grid, *scene_);
  }
  sculpture_.apply(grid, placement, paint());
}

void World::build(Moment& moment, StageTimes& times) {
  if (std::exchange(moment.edition, std::nullopt) != sculpture_.edition()) {
    build(moment.grid.grid(), moment.placement);
    times.count(Stage::voxelize);
    if (moment.field) {
      // Strokes and points exist only as voxels.
      const bool has_only_triangles = scene_ && sculpture_.is_empty() && points_ == 0;
      field_maker_.make(has_only_triangles ? &*scene_ : nullptr, moment.field->field(), moment, times);
    }
  }
  if (saved_) moment.edition = sculpture_.edition();
}

Grid World::voxels_to_save(const Voxelization& wanted) {
  if (saved_) {
    Grid grid = saved_->grid.copy_to(saved_->grid.memory());
    sculpture_.apply(grid, saved_->placement, paint());
    return grid;
  }
  const Model& first = bodies_.front().model;
  const Placement placement{
      .space = {.voxel_size = first.scale_in_file / wanted.resolution,
                .origin = first.center_in_file - glm::dvec3(first.place) * first.scale_in_file},
      .resolution = wanted.resolution};
  GridSettings settings =
      grid_settings(wanted, placement, {.instance_ids = bodies_.size() > 1, .colors = has_colors_});
  settings.backend = interop_.backend();
  Grid grid(settings);
  std::vector<std::reference_wrapper<gl::Shared>> meshes;
  meshes.reserve(bodies_.size());
  for (Body& body : bodies_) meshes.emplace_back(body.mesh);
  interop_.with_mapped(meshes, [&] { build(grid, placement); });
  return grid;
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
    const Grid& grid = moment.grid.grid();
    build(moment, times);

    const bool finds_shared = motion.shows_shared_voxels && !moment.field && bodies_.size() > 1;
    moment.shared_voxels = finds_shared ? find_shared_voxels(grid, moment.placement) : Markers();
    pour_.step(seconds, motion.pours, moment);
    times.count(Stage::collide);
    intersections = find_self_intersections(motion.shows_self_intersections, grid.memory());
    times.count(Stage::intersect);
    with_grid(grid);
  });
  highlight(intersections, moment);
  moment.originals = motion.shows_originals ? pose_originals() : std::vector<PosedOriginal>();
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

std::vector<PosedOriginal> World::pose_originals() {
  std::vector<PosedOriginal> originals;
  for (Body& body : bodies_) {
    if (!body.original) body.original = std::make_shared<Original>(body.model);
    originals.push_back({body.original, copy_of(body.posed, body.model.vertices.size() * sizeof(Vertex)),
                         transform_of(body.model)});
  }
  return originals;
}

Markers World::find_shared_voxels(const Grid& whole, const Placement& placement) {
  auto [meshes, transforms] = poses_in(placement);
  const GridSpace& space = whole.space();
  if (!sides_ || sides_->held.space() != space || sides_->held.cuts_out() != whole.cuts_out()) {
    const GridSettings settings{.space = space, .memory = &whole.memory(), .cuts_out = whole.cuts_out()};
    sides_ = {Grid(settings), Grid(settings), scene_of(meshes, held_, whole.memory())};
  }
  voxelizer_.build(sides_->held, meshes[held_], transforms[held_]);
  transforms.erase(transforms.begin() + static_cast<std::ptrdiff_t>(held_));
  sides_->scene_of_others.rebind(meshes);
  sides_->scene_of_others.move_async(transforms);
  voxelizer_.build(sides_->others, sides_->scene_of_others);

  Markers markers;
  for (const Int3& voxel : list_shared_voxels(sides_->held, sides_->others)) {
    markers.emplace_back(placement.to_scene(space.center_of(voxel)), 0.7 / placement.resolution);
  }
  return markers;
}

}  // namespace voxhood::view
