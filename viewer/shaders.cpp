#include "shaders.hpp"

#include "palette.hpp"
#include "report.hpp"

namespace voxhood::view {
namespace {

constexpr GLuint kBaselineBinding = 1;
constexpr GLuint kInstanceIdsBinding = 2;
constexpr GLuint kNormalsBinding = 3;
constexpr GLuint kColorsBinding = 4;

// clang-format off
constexpr const char* kCamera =
#include "camera.glsl.inc"
;
constexpr const char* kDeform =
#include "deform.glsl.inc"
;
constexpr const char* kFieldRays =
#include "field_rays.glsl.inc"
;
constexpr const char* kFieldSurface =
#include "field_surface.glsl.inc"
;
constexpr const char* kHighlight =
#include "highlight.glsl.inc"
;
constexpr const char* kInspect =
#include "inspect.glsl.inc"
;
constexpr const char* kLight =
#include "light.glsl.inc"
;
constexpr const char* kMarker =
#include "marker.glsl.inc"
;
constexpr const char* kMesh =
#include "mesh.glsl.inc"
;
constexpr const char* kOriginal =
#include "original.glsl.inc"
;
constexpr const char* kScreen =
#include "screen.glsl.inc"
;
constexpr const char* kSlice =
#include "slice.glsl.inc"
;
constexpr const char* kSurface =
#include "surface.glsl.inc"
;
constexpr const char* kTrace =
#include "trace.glsl.inc"
;
constexpr const char* kVoxelRays =
#include "voxel_rays.glsl.inc"
;
constexpr const char* kVoxelSurface =
#include "voxel_surface.glsl.inc"
;
// clang-format on

std::string define(const char* name, auto value) {
  return std::string("#define ") + name + " " + std::to_string(value) + "\n";
}

std::string preamble() {
  return "#version 450 core\n" + define("INSTANCE_IDS_BINDING", kInstanceIdsBinding) +
         define("NORMALS_BINDING", kNormalsBinding) + define("COLORS_BINDING", kColorsBinding) +
         define("SOURCE_BINDING", kSourceBinding) + define("RESULT_BINDING", kResultBinding) +
         define("RAMP_STOPS", kRamp.size()) + define("INSTANCE_COLORS", kInstanceColors.size()) +
         define("MOST_PROBE_DISTANCE", kMostProbeDistance) + define("MOST_READS", kMostReads) +
         define("RAMP_BEND", kRampBend) + define("HISTOGRAM_BINS", Report::kHistogramBins) +
         define("OVERVIEW_COLUMNS", Report::kOverviewColumns) + define("LISTED_SLOTS", Report::kListedSlots) +
         define("PATH_SLOTS", Report::kPathSlots);
}

/// All up to cast_ray.
std::string preamble_with_rays(Variant variant) {
  std::string source = preamble();
  if (variant.reads_baseline) {
    source +=
        define("VOXHOOD_BASELINE_BINDING", kBaselineBinding) + define("VOXHOOD_DETAIL_RAYS_READ_BASELINE", 1);
  }
  if (variant.view == View::slice) source += define("SHOWS_SLICE", 1);
  if (variant.view == View::mesh) source += define("SHOWS_MESH", 1);
  return source + std::string(gl::glsl_source()) + kCamera +
         (variant.view == View::voxels ? kVoxelRays : kFieldRays);
}

/// A shader reads no channel that is not kept, but each binding needs a buffer.
void bind_table(const auto& shared, const Channels& kept) {
  shared.bind(0);
  shared.bind(kInstanceIdsBinding, kept.instance_ids ? gl::Part::instance_ids : gl::Part::table);
  shared.bind(kNormalsBinding, kept.normals ? gl::Part::normals : gl::Part::table);
  shared.bind(kColorsBinding, kept.colors ? gl::Part::colors : gl::Part::table);
}

Program compute_program(std::string source) { return Program({{GL_COMPUTE_SHADER, std::move(source)}}); }

}  // namespace

Program deform_program() { return compute_program(preamble() + kDeform); }
Program light_program() { return compute_program(preamble() + kLight); }

Program highlight_program() {
  return Program({{GL_VERTEX_SHADER, preamble() + define("AS_VERTEX_SHADER", 1) + kHighlight},
                  {GL_FRAGMENT_SHADER, preamble() + kHighlight}});
}

Program marker_program() {
  return Program({{GL_VERTEX_SHADER, preamble() + define("AS_VERTEX_SHADER", 1) + kMarker},
                  {GL_FRAGMENT_SHADER, preamble() + kMarker}});
}

Program mesh_program() {
  return Program({{GL_VERTEX_SHADER, preamble() + define("AS_VERTEX_SHADER", 1) + kMesh},
                  {GL_GEOMETRY_SHADER, preamble() + define("AS_GEOMETRY_SHADER", 1) + kMesh},
                  {GL_FRAGMENT_SHADER, preamble() + kMesh}});
}

Program original_program() {
  return Program({{GL_VERTEX_SHADER, preamble() + define("AS_VERTEX_SHADER", 1) + kOriginal},
                  {GL_FRAGMENT_SHADER, preamble() + kOriginal}});
}

Program inspect_program(Variant variant) { return compute_program(preamble_with_rays(variant) + kInspect); }

Program trace_program(Variant variant, bool is_compute) {
  const std::string start = preamble_with_rays(variant) + kSurface +
                            (variant.view == View::slice ? kSlice : "") +
                            (variant.view == View::voxels ? kVoxelSurface : kFieldSurface);
  if (is_compute) return compute_program(start + define("AS_COMPUTE_SHADER", 1) + kTrace);
  return Program({{GL_VERTEX_SHADER, preamble() + kScreen}, {GL_FRAGMENT_SHADER, start + kTrace}});
}

void bind_parts(const Moment& moment) {
  if (moment.field) {
    bind_table(*moment.field, moment.channels);
  } else {
    bind_table(moment.grid, moment.channels);
  }
}

glm::mat3 to_screen(glm::mat3 lens, glm::ivec2 size, glm::vec2 jitter) {
  lens[2] += lens * glm::vec3((2.0F * jitter - 1.0F) / glm::vec2(size), 0);
  return glm::inverse(lens);
}

void start_raster(GLuint framebuffer, glm::ivec2 size) {
  const glm::vec4 nothing(0);
  const float farthest = 1;
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, &nothing.x);
  glClearNamedFramebufferfv(framebuffer, GL_DEPTH, 0, &farthest);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, size.x, size.y);
}

glm::vec4 Sight::clipping_plane() const {
  glm::vec4 plane(0, 0, 0, 1);
  if (look.clip == Clip::off) return plane;
  const int axis = static_cast<int>(look.clip) - 1;
  const auto resolution = static_cast<float>(moment->voxelization.resolution);
  const Bounds& bounds = moment->bounds;
  plane[axis] = 1;
  plane.w = std::round(glm::mix(bounds.low[axis], bounds.high[axis], look.clip_share) * resolution);
  return camera.eye()[axis] * resolution < plane.w ? -plane : plane;
}

void Sight::apply(const Program& program) const {
  bind_parts(*moment);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kBaselineBinding, baseline);

  const auto resolution = static_cast<float>(moment->voxelization.resolution);
  const glm::vec3 eye = camera.eye() * resolution;
  const Int3 voxel = look.selected.value_or(Int3{});
  program.set("eye", eye);
  program.set("lens", lens());
  program.set("split", split);
  program.set("base", moment->placement.base);
  program.set("has_ids", moment->channels.instance_ids);
  program.set("has_normals", moment->channels.normals);
  program.set("clip", clipping_plane());
  program.set("selected", glm::ivec4(voxel.x, voxel.y, voxel.z, look.selected ? 1 : 0));
}

}  // namespace voxhood::view
