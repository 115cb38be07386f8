#include "voxhood/triangle_index.hpp"

#include <algorithm>
#include <sstream>
#include <string>

#include "exec/buffers.hpp"
#include "grid/describe_fault.hpp"
#include "raster/mesh_input.hpp"
#include "triangles/checks.hpp"
#include "triangles/index_state.hpp"
#include "voxelize/scene_tables.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood {
namespace detail::triangles {
namespace {

std::uint32_t checked_size(std::size_t triangles) {
  if (triangles > kMaxIndexedTriangles) {
    throw Error("there are " + std::to_string(triangles) + " triangles; an index takes at most " +
                std::to_string(kMaxIndexedTriangles));
  }
  return static_cast<std::uint32_t>(triangles);
}

bool is_identity(const Transform& transform) {
  return std::ranges::equal(transform.rows, Transform().rows, std::ranges::equal);
}

bool holds_doubles(PointSpan points) { return array_of(points).scalar_bytes == sizeof(double); }

/// `next` is null unless the build is of a step.
void enqueue_mesh(IndexState& state, const MeshView& mesh, const Transform& transform, const PointSpan* next,
                  Stream stream) {
  const Context context(state.place(), stream);
  check_mesh(mesh);
  check_transform(transform);
  if (next != nullptr && next->size() != mesh.vertices.size()) {
    throw Error("there are " + std::to_string(next->size()) + " next vertices for a mesh of " +
                std::to_string(mesh.vertices.size()));
  }
  const MeshView moved{next != nullptr ? *next : PointSpan(), {}};
  const InputKind kind{
      checked_size(mesh.indices.size() / 3),
      holds_doubles(mesh.vertices) || holds_doubles(moved.vertices) || !is_identity(transform),
      next != nullptr};
  const MeshUpload start(context, {mesh.vertices, mesh.indices});
  const MeshUpload end(context, moved);
  std::byte* const scratch = state.uploads(context, start.bytes() + end.bytes());
  start.enqueue(context, scratch, /*with_colors=*/false);
  end.enqueue(context, scratch + start.bytes(), /*with_colors=*/false);
  const MeshArrays arrays = start.arrays_in(scratch);
  state.enqueue_build(context, kind, {arrays, transform, {}},
                      {{end.arrays_in(scratch + start.bytes()).vertices, arrays.indices, {}}, transform, {}});
}

void enqueue_scene(IndexState& state, SceneTables& scene, SceneTables* next, Stream stream) {
  const Context context(state.place(), stream);
  scene.check_place(context, "index");
  if (next != nullptr) {
    next->check_place(context, "index");
    if (!scene.has_instances_of(*next)) {
      throw Error("the two scenes of a step differ in their instances, or in their meshes' sizes");
    }
  }
  const InputKind kind{checked_size(scene.triangle_count()), /*has_remainders=*/true, next != nullptr};
  state.enqueue_build(context, kind, {{}, {}, scene.stage_arrays(context)},
                      {{}, {}, next != nullptr ? next->stage_arrays(context) : SceneArrays{}});
}

template <class Enqueue>
void build_and_wait(TriangleIndex& index, Stream stream, Enqueue enqueue) {
  Context(place_of(index), stream).wait_to("make a blocking build (use the _async form)");
  while (true) {
    enqueue();
    const TriangleIndexStatus status = index.status(stream);
    if (status.ok()) return;
    if (!status.overflowed || status.too_large) throw Error(status.message());
    // The headroom spares a swelling mesh a retry in every frame.
    const auto grown = [&](std::uint32_t TriangleCapacity::* part) {
      const std::uint32_t needed = status.needed_capacity.*part;
      return needed <= index.capacity().*part ? 0 : std::min(needed + needed / 8, kMaxListCapacity.*part);
    };
    index.reserve({grown(&TriangleCapacity::bricks), grown(&TriangleCapacity::entries)}, stream);
  }
}

}  // namespace
}  // namespace detail::triangles

std::string TriangleIndexStatus::message() const {
  std::ostringstream text;
  if (first_fault != InputFault::none) {
    std::ostringstream range;
    range << "no coordinate may be larger than " << kTriangleCoordinateLimit;
    const BuildStatus faults{.skipped_triangles = skipped_triangles,
                             .first_skipped = first_skipped,
                             .first_skipped_instance = first_skipped_instance,
                             .first_fault = first_fault};
    text << detail::describe_fault(faults, range.str()) << (overflowed ? "; and " : "");
  }
  if (too_large) {
    text << "the input is too large: an index holds at most " << detail::triangles::kMaxListCapacity.bricks
         << " bricks and " << detail::triangles::kMaxListCapacity.entries << " entries";
  } else if (overflowed) {
    text << "the index overflowed: it needs a capacity of " << needed_capacity.bricks << " bricks and "
         << needed_capacity.entries << " entries";
  }
  return text.str();
}

TriangleIndex::TriangleIndex(const TriangleIndexSettings& settings, Stream stream) {
  detail::triangles::check_margin(settings.margin, kTriangleCoordinateLimit, "the limit");
  const detail::Context context(detail::place_for(settings.backend, settings.memory), stream);
  state_ = std::make_unique<detail::triangles::IndexState>(context, settings.margin);
}

TriangleIndex::TriangleIndex(TriangleIndex&& other) noexcept = default;
TriangleIndex& TriangleIndex::operator=(TriangleIndex&& other) noexcept = default;
TriangleIndex::~TriangleIndex() = default;

void TriangleIndex::build(const MeshView& mesh, const Transform& transform, Stream stream) {
  detail::triangles::build_and_wait(*this, stream, [&] { build_async(mesh, transform, stream); });
}

void TriangleIndex::build(const Scene& scene, Stream stream) {
  detail::triangles::build_and_wait(*this, stream, [&] { build_async(scene, stream); });
}

void TriangleIndex::build_step(const MeshView& mesh, PointSpan next_vertices, Stream stream) {
  detail::triangles::build_and_wait(*this, stream, [&] { build_step_async(mesh, next_vertices, stream); });
}

void TriangleIndex::build_step(const Scene& scene, const Scene& next, Stream stream) {
  detail::triangles::build_and_wait(*this, stream, [&] { build_step_async(scene, next, stream); });
}

void TriangleIndex::build_async(const MeshView& mesh, const Transform& transform, Stream stream) {
  detail::triangles::enqueue_mesh(state(), mesh, transform, nullptr, stream);
}

void TriangleIndex::build_async(const Scene& scene, Stream stream) {
  detail::triangles::enqueue_scene(state(), scene.tables(), nullptr, stream);
}

void TriangleIndex::build_step_async(const MeshView& mesh, PointSpan next_vertices, Stream stream) {
  detail::triangles::enqueue_mesh(state(), mesh, {}, &next_vertices, stream);
}

void TriangleIndex::build_step_async(const Scene& scene, const Scene& next, Stream stream) {
  detail::triangles::enqueue_scene(state(), scene.tables(), &next.tables(), stream);
}

void TriangleIndex::reserve(TriangleCapacity capacity, Stream stream) {
  state().reserve(detail::Context(state().place(), stream), capacity, {});
}

TriangleIndexStatus TriangleIndex::status(Stream stream) const {
  return detail::download_one(detail::Context(state().place(), stream), state().job().status);
}

void TriangleIndex::status_async(TriangleIndexStatus* destination, Stream stream) const {
  if (destination == nullptr) throw Error("the status's destination is null");
  detail::Context(state().place(), stream).copy(destination, state().job().status, sizeof *destination);
}

TriangleView TriangleIndex::view() const& { return TriangleView(state().job().index); }
std::uint32_t TriangleIndex::size() const { return state().size(); }
TriangleCapacity TriangleIndex::capacity() const { return state().capacity(); }
double TriangleIndex::margin() const { return state().margin(); }
Backend TriangleIndex::backend() const { return state().place().backend(); }
MemoryResource& TriangleIndex::memory() const { return *state().place().memory; }
int TriangleIndex::device() const { return state().place().device; }
std::size_t TriangleIndex::total_bytes() const { return state().bytes(); }

const detail::Place& place_of(const TriangleIndex& index) { return index.state().place(); }

detail::triangles::IndexState& TriangleIndex::state() const {
  return detail::state_of(state_, "the triangle index");
}

}  // namespace voxhood
