#include "scene_object.hpp"

#include <utility>

#include "bind.hpp"
#include "voxhood/pairs.hpp"

namespace voxhood::python {
namespace {

/// Converts arrays into memory that lasts beyond the call.
class LastingCall final : public Call {
 public:
  LastingCall(const Call& call, MemoryResource& memory, std::vector<Buffer<std::byte>>& blocks)
      : Call(call.device(), call.stream()), call_(&call), memory_(&memory), blocks_(&blocks) {}

  [[nodiscard]] void* result(const Shape& shape, const std::string& dtype) const override {
    return call_->result(shape, dtype);
  }

 private:
  [[nodiscard]] void* allocate_scratch(std::size_t bytes) const override {
    return blocks_->emplace_back(bytes, *memory_, stream()).data();
  }

  const Call* call_;
  MemoryResource* memory_;
  std::vector<Buffer<std::byte>>* blocks_;
};

using InstanceTuple = std::tuple<std::uint32_t, Matrix, std::uint32_t, bool>;

std::unique_ptr<SceneObject> make_scene(const Call& call, std::vector<Mesh> meshes,
                                        const std::vector<InstanceTuple>& tuples) {
  std::vector<Instance> instances;
  instances.reserve(tuples.size());
  for (const auto& [mesh, matrix, id, encloses] : tuples) {
    instances.push_back({mesh, transform_of(matrix), id, encloses});
  }
  return std::make_unique<SceneObject>(call, std::move(meshes), std::move(instances));
}

void move_instances(SceneObject& self, const Call& call, const Input& transforms) {
  const Owner::Writing lock = self.writing(call);
  self.move(call, transforms);
}

std::vector<Matrix> matrices_of(SceneObject& self, const Call& call) {
  const Owner::Writing lock = self.writing(call);
  std::vector<Matrix> matrices;
  for (const Transform& transform : self.transforms(call)) {
    matrices.push_back(std::bit_cast<Matrix>(transform));
  }
  return matrices;
}

void add_touching(SceneObject& self, const Call& call, double voxel_size,
                  const std::array<double, 3>& origin) {
  const Owner::Writing lock = self.writing(call);
  PairTracker tracker({.space = {voxel_size, std::bit_cast<Double3>(origin)}, .memory = &self.memory()},
                      call.stream());
  tracker.update(self.refreshed(call), call.stream());
  const std::vector<InstancePair> pairs = tracker.read(call.stream()).touching;
  const std::span<std::uint32_t> ids = call.result<std::uint32_t>(followed_by(list_of(pairs.size()), 2));
  call.context().copy_and_wait(ids.data(), pairs.data(), ids.size_bytes());
}

}  // namespace

SceneObject::SceneObject(const Call& call, std::vector<Mesh> meshes, std::vector<Instance> instances)
    : Owner(call), meshes_(std::move(meshes)), instances_(std::move(instances)) {
  const LastingCall lasting(call, memory(), converted_);
  for (const Mesh& mesh : meshes_) views_.push_back(mesh.view(lasting));
  scene_ = std::make_unique<Scene>(views_, instances_, memory(), call.stream());
  std::vector<Transform> transforms;
  transforms.reserve(instances_.size());
  for (const Instance& instance : instances_) transforms.push_back(instance.transform);
  transforms_ = Buffer<Transform>(transforms, memory(), call.stream());
}

const Scene& SceneObject::refreshed(const Call& call) {
  for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
    const Input& own = meshes_[mesh].vertices;
    const detail::StridedArray& read = array_of(views_[mesh].vertices);
    if (read.first == own.first || own.is_literal) continue;
    meshes_[mesh].vertex_batch(call).write(0, const_cast<std::byte*>(read.first), own.scalar, read.stride);
  }
  return *scene_;
}

void SceneObject::move(const Call& call, const Input& transforms) {
  write_transforms(call, transforms, transforms_);
  scene_->move_async(transforms_, call.stream());
}

std::vector<Transform> SceneObject::transforms(const Call& call) const {
  return transforms_.download(call.stream());
}

std::vector<PlacedPoints> SceneObject::placed_vertices(const Call& call) {
  static_cast<void>(refreshed(call));
  std::vector<PlacedPoints> placed;
  for (const Transform& transform : transforms(call)) {
    placed.push_back({views_[instances_[placed.size()].mesh].vertices, transform});
  }
  return placed;
}

void bind_scene(nb::module_& module) {
  nb::class_<SceneObject> scene(module, "Scene");
  define_static(scene, "make", make_scene);
  define(scene, "move", move_instances);
  define(scene, "matrices", matrices_of);
  define(scene, "touching", add_touching);
}

}  // namespace voxhood::python
