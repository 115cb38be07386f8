#include <algorithm>
#include <array>
#include <string>

#include "exec/buffers.hpp"
#include "raster/build_job.hpp"
#include "voxelize/scene_tables.hpp"

namespace voxhood {
namespace detail {
namespace {

/// Says which element of a list an error is about.
template <class Check>
void check_element(const char* kind, std::size_t position, Check check) {
  try {
    check();
  } catch (const Error& error) {
    throw Error(std::string(kind) + " " + std::to_string(position) + ": " + error.what());
  }
}

std::array<StridedArray, 7> arrays_of(const MeshView& mesh) {
  const AppearanceView& appearance = mesh.appearance;
  return {array_of(mesh.vertices),
          array_of(mesh.indices),
          array_of(mesh.colors),
          array_of(mesh.velocities),
          array_of(appearance.triangle_materials),
          array_of(appearance.tex_coords),
          array_of(appearance.tex_coord_indices)};
}

}  // namespace

SceneTables::SceneTables(const Context& context, std::span<const MeshView> meshes,
                         std::span<const Instance> instances)
    : place_(context.place()) {
  bind(context, meshes);
  std::vector<Placement> placements;
  std::vector<Transform> transforms;
  for (const Instance& instance : instances) {
    check_element("instance", placements.size(), [&] {
      if (instance.mesh >= meshes.size()) {
        throw Error("it names mesh " + std::to_string(instance.mesh) + ", but there are only " +
                    std::to_string(meshes.size()));
      }
      check_transform(instance.transform);
    });
    const auto id = instance.id == kNoId ? static_cast<std::uint32_t>(placements.size()) : instance.id;
    placements.push_back({triangles_, instance.mesh, id, instance.encloses});
    transforms.push_back(instance.transform);
    mesh_of_instance_.push_back(instance.mesh);
    const std::size_t total = triangles_ + meshes[instance.mesh].indices.size() / 3;
    if (total > kMaxColumns || placements.size() > kMaxColumns) {
      throw Error("the scene has more than the limit of " + std::to_string(kMaxColumns) +
                  " triangles or instances");
    }
    triangles_ = static_cast<std::uint32_t>(total);
  }

  placements_ = Buffer<Placement>(placements, context.memory(), context.stream());
  transforms_ = Buffer<Transform>(transforms, context.memory(), context.stream());
}

void SceneTables::bind(const Context& context, std::span<const MeshView> meshes) {
  std::vector<MeshUpload> uploads;
  std::vector<std::vector<Material>> materials;
  std::size_t upload_bytes = 0;
  for (const MeshView& mesh : meshes) {
    check_element("mesh", uploads.size(), [&] {
      check_mesh(mesh);
      materials.push_back(materials_of(context, mesh));
      upload_bytes += uploads.emplace_back(context, mesh, /*with_velocities=*/true).bytes();
    });
  }
  Buffer<std::byte> upload_scratch(upload_bytes, context.memory(), context.stream());
  std::vector<MeshArrays> arrays;
  std::vector<StridedArray> velocities;
  const std::byte* next = upload_scratch.data();
  for (const MeshUpload& upload : uploads) {
    arrays.push_back(upload.arrays_in(next));
    velocities.push_back(upload.velocities_in(next));
    next += upload.bytes();
  }
  Buffer<StridedArray> velocity_arrays(velocities, context.memory(), context.stream());
  meshes_ = Buffer<MeshArrays>(arrays, context.memory(), context.stream());
  velocities_ = std::move(velocity_arrays);
  upload_scratch_ = std::move(upload_scratch);
  uploads_ = std::move(uploads);
  materials_ = std::move(materials);
  has_appearance_ = false;
  views_.assign(meshes.begin(), meshes.end());
}

void SceneTables::rebind(std::span<const MeshView> meshes, Stream stream) {
  if (meshes.size() != views_.size()) {
    throw Error("there are " + std::to_string(meshes.size()) + " meshes for a scene of " +
                std::to_string(views_.size()));
  }
  const Context context(place_, stream);
  bool has_moved = false;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    const MeshView& now = meshes[mesh];
    const MeshView& before = views_[mesh];
    if (now.indices.size() != before.indices.size()) {
      throw Error("mesh " + std::to_string(mesh) + " has " + std::to_string(now.indices.size()) +
                  " indices, but had " + std::to_string(before.indices.size()) + "; make a new Scene");
    }
    has_moved =
        has_moved || arrays_of(now) != arrays_of(before) || materials_of(context, now) != materials_[mesh];
  }
  if (has_moved) bind(context, meshes);
}

void SceneTables::check_place(const Context& context, const std::string& target) const {
  if (context.backend() != place_.backend()) {
    throw Error("the scene is in " + std::string(name_of(place_.backend())) + " memory, but the " + target +
                "'s back end is " + std::string(name_of(context.backend())));
  }
  if (context.place().device != place_.device) {
    throw Error("the scene is on " + name_of_device(place_.device) + ", but the " + target + " is on " +
                name_of_device(context.place().device));
  }
}

void SceneTables::move(std::span<const Transform> transforms, Stream stream) {
  if (transforms.size() != transforms_.size()) {
    throw Error("there are " + std::to_string(transforms.size()) + " transforms for " +
                std::to_string(transforms_.size()) + " instances");
  }
  Context(place_, stream).copy(transforms_.data(), transforms.data(), transforms.size_bytes());
}

bool SceneTables::has_instances_of(const SceneTables& other) const {
  return std::ranges::equal(mesh_of_instance_, other.mesh_of_instance_,
                            [&](std::uint32_t own, std::uint32_t theirs) {
                              return views_[own].indices.size() == other.views_[theirs].indices.size() &&
                                     views_[own].vertices.size() == other.views_[theirs].vertices.size();
                            });
}

SceneArrays SceneTables::stage_arrays(const Context& context, bool with_colors, bool with_velocities) {
  std::byte* next = upload_scratch_.data();
  for (const MeshUpload& upload : uploads_) {
    upload.enqueue(context, next, with_colors, with_velocities);
    next += upload.bytes();
  }
  return {meshes_.data(), placements_.data(), transforms_.data(),
          static_cast<std::uint32_t>(placements_.size())};
}

TriangleSource SceneTables::stage(const Context& context, const Grid& grid, bool with_velocities) {
  return {stage_arrays(context, reads_vertex_colors(grid), with_velocities), triangles_, grid.space()};
}

void SceneTables::reserve_appearance(const Context& context) {
  if (has_appearance_) return;
  AppearanceUpload upload;
  for (std::size_t mesh = 0; mesh < views_.size(); ++mesh) {
    check_element("mesh", mesh, [&] { upload.add(context, views_[mesh], materials_[mesh]); });
  }
  if (upload.bytes() > 0) {
    const Context own(place_, context.stream());
    own.wait_to("prepare a scene's materials (call Voxelizer::reserve first)");
    grow(own, appearance_scratch_, upload.bytes());
    upload.enqueue_tables(own, appearance_scratch_.data());
    own.synchronize();  // The next build may be on another stream.
  }
  appearance_ = std::move(upload);
  has_appearance_ = true;
}

AppearanceSource SceneTables::stage_appearance(const Context& context) {
  reserve_appearance(context);
  AppearanceSource source = appearance_.enqueue_contents(context, appearance_scratch_.data());
  source.placements = placements_.data();
  return source;
}

}  // namespace detail

Scene::Scene(std::span<const MeshView> meshes, std::span<const Instance> instances, MemoryResource& memory,
             Stream stream)
    : tables_(std::make_unique<detail::SceneTables>(detail::Context(detail::place_of(memory), stream), meshes,
                                                    instances)) {}

Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

void Scene::move_async(std::span<const Transform> transforms, Stream stream) {
  tables().move(transforms, stream);
}

void Scene::rebind(std::span<const MeshView> meshes, Stream stream) { tables().rebind(meshes, stream); }

detail::SceneTables& Scene::tables() const { return detail::state_of(tables_, "the scene"); }

}  // namespace voxhood
