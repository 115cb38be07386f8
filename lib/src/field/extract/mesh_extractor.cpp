#include "voxhood/mesh_extractor.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "exec/buffers.hpp"
#include "exec/reduce.hpp"
#include "exec/scan.hpp"
#include "field/extract/emit_steps.hpp"
#include "field/field_access.hpp"
#include "voxhood/detail/exec/for_each_team.hpp"

namespace voxhood {
namespace detail {

struct ExtractionScratch {
  Place place;
  Buffer<CubeCase> cases;
  Buffer<std::byte> block;
};

namespace {

/// Vertices and triangles are numbered in 32 bits.
constexpr std::uint64_t kMaxMeshElements = kNoIndex;

ExtractionScratch& scratch_in(const Context& context, std::unique_ptr<ExtractionScratch>& scratch) {
  if (!scratch || scratch->place != context.place()) {
    context.wait_to("allocate an extractor's scratch memory (make the call once before)");
    scratch = std::make_unique<ExtractionScratch>(ExtractionScratch{
        context.place(), Buffer<CubeCase>(make_cube_cases(), context.memory(), context.stream()), {}});
  }
  return *scratch;
}

/// Numbers the vertices and triangles, and adds them up in the job's totals.
SurfaceJob enqueue_count(const Context& context, ExtractionScratch& scratch, const DistanceField& field,
                         double offset) {
  const std::uint32_t blocks = field.capacity();
  const StoredField stored = FieldAccess::stored(field);
  const double level = offset / (field.space().voxel_size * field.band()) * kBandSteps;
  SurfaceJob job{};
  job.header = stored.table;
  job.distances = stored.distances;
  job.cases = scratch.cases.data();
  job.level = static_cast<float>(level);
  const std::int32_t threshold =
      std::clamp(static_cast<std::int32_t>(std::ceil(level)), 1 - kBandSteps, kBandSteps);

  Neighborhood* neighborhoods = nullptr;
  std::span<std::byte> scan_scratch;
  divide_scratch(context, scratch.block, [&](ScratchLayout& layout) {
    job.totals = layout.take<MeshCounts>(1);
    job.neighborhoods = neighborhoods = layout.take<Neighborhood>(blocks);
    job.inside = layout.take<std::uint64_t>(blocks);
    job.surfaces = layout.take<BlockSurface>(blocks);
    job.first_vertices = layout.take<std::uint32_t>(blocks);
    job.first_triangles = layout.take<std::uint32_t>(blocks);
    scan_scratch = layout.take_bytes(scan_bytes<SumInPlace>(context, blocks));
  });

  context.fill(job.totals, 0, sizeof(MeshCounts));
  for_each(context, std::size_t{Neighborhood::kBricks} * GridAccess::limits(field.bricks()).max_slots(),
           FindNeighborsStep{job.header, neighborhoods});
  for_each(context, std::size_t{8} * blocks, FindInsideStep{job, job.distances, threshold, job.inside});
  reduce(context, blocks, CountSurfaceStep{job});
  scan(context, blocks, SumInPlace{job.first_vertices}, scan_scratch);
  scan(context, blocks, SumInPlace{job.first_triangles}, scan_scratch);
  return job;
}

void enqueue_emit(const Context& context, const SurfaceJob& job, const DistanceField& field,
                  const MeshOutput& output) {
  const auto pointer_to = [](auto array) { return array.empty() ? nullptr : array.data(); };
  const EmitStep emit{job,
                      {pointer_to(output.vertices), pointer_to(output.precise_vertices),
                       pointer_to(output.normals), pointer_to(output.colors), pointer_to(output.indices)}};
  for_each_team(context, field.capacity(),
                EmitVerticesStep{emit, field.space(), GridAccess::channels(field.bricks()).colors});
  if (!output.indices.empty()) for_each_team(context, field.capacity(), EmitTrianglesStep{emit});
}

/// How many elements fit in an array, which the back end must be able to reach.
template <class T>
std::uint64_t checked_length(const Context& context, std::span<T> array, const char* name,
                             std::size_t per_element = 1) {
  if (array.empty()) return kMaxMeshElements;
  context.require_reachable(array.data(), std::string("the array of ") + name);
  return std::min<std::uint64_t>(array.size() / per_element, kMaxMeshElements);
}

}  // namespace
}  // namespace detail

MeshExtractor::MeshExtractor() = default;
MeshExtractor::MeshExtractor(MeshExtractor&& other) noexcept = default;
MeshExtractor& MeshExtractor::operator=(MeshExtractor&& other) noexcept = default;
MeshExtractor::~MeshExtractor() = default;

ExtractedMesh MeshExtractor::extract(const DistanceField& field, double offset, Stream stream) {
  const detail::Context context = detail::context_of(field, stream);
  detail::check_offset(field, offset);
  detail::require_not_overflowed(field, stream);
  const detail::SurfaceJob job =
      detail::enqueue_count(context, detail::scratch_in(context, scratch_), field, offset);
  const MeshCounts counts = detail::download_one(context, job.totals);
  if (std::max(counts.vertices, counts.triangles) > detail::kMaxMeshElements) {
    throw Error("the surface has " + std::to_string(counts.triangles) + " triangles, past the limit of " +
                std::to_string(detail::kMaxMeshElements));
  }
  auto vertices = detail::make_buffer<Double3>(context, counts.vertices);
  auto normals = detail::make_buffer<Float3>(context, counts.vertices);
  auto indices = detail::make_buffer<std::uint32_t>(context, 3 * counts.triangles);
  auto colors = detail::make_buffer<Color>(context, field.bricks().channels().colors ? counts.vertices : 0);
  detail::enqueue_emit(context, job, field, {{}, normals, indices, colors, vertices});
  return {vertices.download(stream), normals.download(stream), indices.download(stream),
          colors.download(stream)};
}

void MeshExtractor::extract_async(const DistanceField& field, const MeshOutput& output, MeshCounts* counts,
                                  double offset, Stream stream) {
  const detail::Context context = detail::context_of(field, stream);
  detail::check_offset(field, offset);
  context.require_reachable(counts, "the destination of the counts");
  if (!output.colors.empty() && !field.bricks().channels().colors) {
    throw Error("the field keeps no colours; ask for them in FieldSettings::channels");
  }
  const std::uint64_t max_vertices =
      std::min({detail::checked_length(context, output.vertices, "vertices"),
                detail::checked_length(context, output.precise_vertices, "precise vertices"),
                detail::checked_length(context, output.normals, "normals"),
                detail::checked_length(context, output.colors, "colours")});
  const std::uint64_t max_triangles = detail::checked_length(context, output.indices, "indices", 3);
  const detail::SurfaceJob job =
      detail::enqueue_count(context, detail::scratch_in(context, scratch_), field, offset);
  detail::for_each(context, 1,
                   detail::ReportCountsStep{job.totals, detail::GridAccess::status(field.bricks()),
                                            max_vertices, max_triangles, counts});
  detail::enqueue_emit(context, job, field, output);
}

std::size_t MeshExtractor::scratch_bytes() const { return scratch_ ? scratch_->block.size() : 0; }

ExtractedMesh extract_mesh(const DistanceField& field, double offset, Stream stream) {
  return MeshExtractor().extract(field, offset, stream);
}

}  // namespace voxhood
