#include "table_object.hpp"

#include "bind.hpp"
#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "kernels/crop.hpp"
#include "layers/find_layer.hpp"
#include "scene_object.hpp"
#include "voxhood/layer_queries.hpp"
#include "voxhood/queries.hpp"

namespace voxhood::python {
namespace {

using LayerName = std::optional<std::string>;

Space fitted(const Call& call, std::span<const PlacedPoints> points, std::int32_t resolution) {
  const Box box = joined(bounds_of(call, points));
  if (box.min.x > box.max.x) {
    throw Error("there is no finite point to fit a resolution to; give a voxel size");
  }
  return python_space(GridSpace::fit(box, resolution));
}

Space fitted_to_triangles(const Call& call, const Triangles& triangles, std::int32_t resolution) {
  if (const Mesh* const* const mesh = std::get_if<const Mesh*>(&triangles)) {
    return fitted(call, {{{(*mesh)->vertex_batch(call).points(), (*mesh)->transform}}}, resolution);
  }
  SceneObject& scene = *std::get<SceneObject*>(triangles);
  const Owner::Writing lock = scene.writing(call);
  return fitted(call, scene.placed_vertices(call), resolution);
}

Space fitted_to_points(const Call& call, const Input& points, std::int32_t resolution) {
  return fitted(call, {{{Batch(call, {{&points}}).points(), {}}}}, resolution);
}

Space space_of_table(const TableObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return python_space(self.table().space());
}

std::uint32_t capacity_of_table(const TableObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.table().capacity();
}

void check_table(const TableObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  if (const BuildStatus status = self.table().status(call.stream()); !status.ok()) {
    throw Error(status.message());
  }
}

std::array<std::uint32_t, 4> repairs_of(const TableObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  const BuildStatus status = self.table().status(call.stream());
  return {status.open_edges, status.doubled_triangles, status.turned_triangles, status.sealing_triangles};
}

/// The lowest voxel, and the extents.
std::pair<std::array<std::int32_t, 3>, std::array<std::uint32_t, 3>> voxel_bounds(TableObject& self,
                                                                                  const Call& call) {
  const Owner::Writing lock = self.packed(call);
  detail::require_not_overflowed(self.table(), call.stream());
  const detail::TableHeader header = detail::GridAccess::read_header(self.table(), call.stream());
  return {std::bit_cast<std::array<std::int32_t, 3>>(header.start.lowest_voxel),
          std::to_array(header.size.voxels_along)};
}

std::vector<std::string> layer_names(const TableObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  std::vector<std::string> names;
  for (const LayerInfo& layer : self.table().layers()) names.push_back(layer.name);
  return names;
}

void look_up(const TableObject& self, const Call& call, const Locations& locations, const LayerName& layer) {
  const Batch batch(call, {locations.column()});
  const Owner::Reading lock = self.reading(call);
  const VoxelValues values(call, self.table(), layer, batch.shape());
  locations.visit(batch, [&](auto span) { values.write(span); });
}

void add_crop(const TableObject& self, const Call& call, const Crop& crop, const LayerName& layer) {
  const Owner::Reading lock = self.reading(call);
  const VoxelValues values(call, self.table(), layer, crop.shape());
  for_each_part(call, crop, 1,
                [&](std::span<Int3> voxels, std::size_t first) { values.write(VoxelSpan(voxels), first); });
}

}  // namespace

Owner::Writing GridObject::packed(const Call& call) {
  Writing lock = writing(call);
  if (detail::GridAccess::read_header(grid, call.stream()).is_edited != 0) editor.repack(grid, call.stream());
  return lock;
}

const detail::Layer& layer_called(const Grid& grid, const std::string& name) {
  if (const detail::Layer* const layer = detail::find_layer(detail::GridAccess::layers(grid), name)) {
    return *layer;
  }
  std::string known;
  for (const LayerInfo& layer : grid.layers()) known += (known.empty() ? "" : ", ") + layer.name;
  throw nb::key_error(("there is no layer " + detail::quoted_name(name) + " among [" + known +
                       "]; ask for a channel with channels=, or add a layer with layers.add")
                          .c_str());
}

std::string dtype_of(const detail::Layer& layer) {
  if (layer.channel == detail::Channel::instance_ids || layer.channel == detail::Channel::triangle_ids) {
    return "int32";
  }
  const ScalarType scalar = layer.info.type.scalar;
  return name_of(ElementType{scalar == ScalarType::opaque ? ScalarType::uint8 : scalar});
}

Shape shape_of(const detail::Layer& layer, const Shape& elements) {
  return layer.info.type.count > 1 ? followed_by(elements, layer.info.type.count) : elements;
}

VoxelValues::VoxelValues(const Call& call, const Grid& grid, const std::optional<std::string>& layer,
                         const Shape& shape)
    : call_(&call),
      grid_(&grid),
      layer_(layer ? &layer_called(grid, *layer) : nullptr),
      values_(static_cast<std::byte*>(layer ? call.result(shape_of(*layer_, shape), dtype_of(*layer_))
                                            : call.flags(shape).data())) {}

template <class Span>
void VoxelValues::write(Span locations, std::size_t first) const {
  if (layer_ != nullptr) {
    const LayerInfo& info = layer_->info;
    detail::gather_layer_async(*grid_, {info.name, info.type, /*writes=*/false}, locations,
                               values_ + first * info.type.bytes(), locations.size(), call_->stream());
    return;
  }
  const std::span answers(reinterpret_cast<std::uint8_t*>(values_) + first, locations.size());
  if constexpr (std::is_same_v<Span, VoxelSpan>) {
    contains_voxels_async(*grid_, locations, answers, call_->stream());
  } else {
    contains_points_async(*grid_, locations, answers, call_->stream());
  }
}

template void VoxelValues::write(VoxelSpan, std::size_t) const;
template void VoxelValues::write(PointSpan, std::size_t) const;

void bind_table(nb::module_& module) {
  using PerAxis = std::array<std::int32_t, 3>;
  nb::class_<Crop>(module, "Crop").def(nb::init<PerAxis, PerAxis>());
  nb::class_<TableObject> table(module, "Table");
  define_static(table, "fit", fitted_to_triangles);
  define_static(table, "fit_points", fitted_to_points);
  define(table, "space", space_of_table);
  define(table, "capacity", capacity_of_table);
  define(table, "check", check_table);
  define(table, "repairs", repairs_of);
  define(table, "bounds", voxel_bounds);
  define(table, "layer_names", layer_names);
  define(table, "look_up", look_up);
  define(table, "crop", add_crop);
}

}  // namespace voxhood::python
