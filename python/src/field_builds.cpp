// Makes, builds and combines distance fields, and turns them into meshes.
#include <memory>

#include "arrays/shapes.hpp"
#include "bind_tables.hpp"
#include "exec/buffers.hpp"
#include "field/field_access.hpp"
#include "scene_object.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace voxhood::python {
namespace {

using FieldPointer = std::unique_ptr<FieldObject>;

FieldPointer field_with(const Call& call, FieldSettings settings) {
  return std::make_unique<FieldObject>(call, [&](MemoryResource& memory) {
    settings.backend = Backend::automatic;
    settings.memory = &memory;
    return DistanceField(settings, call.stream());
  });
}

FieldPointer make_field(const Call& call, const Space& space, double band, bool encloses,
                        double sheet_thickness, const std::vector<std::string>& names) {
  const Channels channels = channels_named(names);
  return field_with(call, {.space = space_of(space),
                           .band = band,
                           .encloses = encloses,
                           .sheet_thickness = sheet_thickness,
                           .channels = {channels.instance_ids, channels.triangle_ids, channels.colors}});
}

/// The call is on the new device.
FieldPointer copy_of_field(const FieldObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return std::make_unique<FieldObject>(call,
                                       [&](MemoryResource& memory) { return self.field.copy_to(memory); });
}

double band_of(const FieldObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.field.band();
}

void reserve_field(FieldObject& self, const Call& call, std::uint32_t capacity) {
  const Owner::Writing lock = self.writing(call);
  self.field.reserve(capacity, call.stream());
}

void free_field_scratch(FieldObject& self, const Call& call) {
  const Owner::Writing lock = self.writing(call);
  self.builder = {};
}

template <class... Source>
void build_from(FieldObject& self, const Call& call, bool wait, const Source&... source) {
  const Owner::Writing lock = self.writing(call);
  if (call.waits_if(wait)) {
    self.builder.build(self.field, source..., call.stream());
  } else {
    self.builder.build_async(self.field, source..., call.stream());
  }
}

void build_field(FieldObject& self, const Call& call, const Triangles& triangles, bool wait) {
  with_triangles(call, triangles, [&](const auto&... input) { build_from(self, call, wait, input...); });
}

void build_field_from_grid(FieldObject& self, const Call& call, const GridObject& grid, bool wait) {
  const Owner::Reading lock = grid.reading(call);
  build_from(self, call, wait, grid.grid);
}

FieldPointer result_of(const Call& call, const FieldSettings& settings, const FieldOperation& operation) {
  FieldPointer result = field_with(call, settings);
  FieldBuilder().build(result->field, operation, call.stream());
  return result;
}

template <class Combination>
FieldPointer combined_field(const FieldObject& self, const Call& call,
                            const std::variant<const FieldObject*, const Shapes*>& other, double blend) {
  if (const auto* const* const field = std::get_if<const FieldObject*>(&other)) {
    const auto locks = self.locked_with<Owner::Reading>(call, **field);
    FieldSettings settings = self.field.settings();
    const FieldSettings theirs = (*field)->field.settings();
    settings.band = std::min(settings.band, theirs.band);
    settings.channels.instance_ids |= theirs.channels.instance_ids;
    settings.channels.triangle_ids |= theirs.channels.triangle_ids;
    settings.channels.colors |= theirs.channels.colors;
    return result_of(call, settings, Combination{self.field, (*field)->field, blend});
  }
  std::vector<FieldOperand> shapes;
  std::get<const Shapes*>(other)->for_each(call, [&](const auto& shape) { shapes.emplace_back(shape); });
  if (shapes.size() != 1) {
    throw std::invalid_argument("other must be one shape, not " + std::to_string(shapes.size()));
  }
  const Owner::Reading lock = self.reading(call);
  return result_of(call, self.field.settings(), Combination{self.field, shapes.front(), blend});
}

FieldPointer offset_field(const FieldObject& self, const Call& call, double distance) {
  const Owner::Reading lock = self.reading(call);
  return result_of(call, self.field.settings(), FieldOffset{self.field, distance});
}

FieldPointer redistanced_field(const FieldObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return result_of(call, self.field.settings(), FieldRedistance{self.field});
}

void add_surface(const FieldObject& self, const Call& call, double offset, bool has_doubles) {
  const Owner::Reading lock = self.reading(call);
  detail::require_not_overflowed(self.field, call.stream());
  MeshExtractor extractor;
  MeshCounts* const written = call.scratch<MeshCounts>(1).data();
  extractor.extract_async(self.field, {}, written, offset, call.stream());
  const MeshCounts counts = detail::download_one(call.context(), written);
  if (counts.vertices > INT32_MAX) {
    throw Error(std::to_string(counts.vertices) + " vertices are too many: the limit is " +
                std::to_string(INT32_MAX));
  }
  MeshOutput output;
  if (has_doubles) {
    output.precise_vertices = call.result<Double3>(list_of(counts.vertices));
  } else {
    output.vertices = call.result<Float3>(list_of(counts.vertices));
  }
  output.indices = call.result<std::uint32_t>(followed_by(list_of(counts.triangles), 3));
  extractor.extract_async(self.field, output, written, offset, call.stream());
  call.context().synchronize();
}

}  // namespace

void bind_field(nb::module_& module) {
  FieldClass field(module, "Field");
  define_static(field, "make", make_field);
  define(field, "copy", copy_of_field);
  define(field, "band", band_of);
  define(field, "reserve", reserve_field);
  define(field, "free_scratch", free_field_scratch);
  define(field, "build", build_field);
  define(field, "build_from_grid", build_field_from_grid);
  define(field, "union", combined_field<FieldUnion>);
  define(field, "intersection", combined_field<FieldIntersection>);
  define(field, "difference", combined_field<FieldDifference>);
  define(field, "offset", offset_field);
  define(field, "redistance", redistanced_field);
  define(field, "extract_mesh", add_surface);
  bind_field_queries(field);
}

}  // namespace voxhood::python
