// A grid's voxels as rows, and its layers.
#include <algorithm>

#include "arrays/batch.hpp"
#include "arrays/block.hpp"
#include "bind_tables.hpp"
#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "kernels/voxel_rows.hpp"
#include "voxhood/layer_queries.hpp"

namespace voxhood::python {
namespace {

std::uint64_t voxel_count(const GridObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  detail::require_not_overflowed(self.grid, call.stream());
  return detail::GridAccess::read_header(self.grid, call.stream()).voxels;
}

void add_voxels(GridObject& self, const Call& call) {
  const Owner::Writing lock = self.packed(call);
  const VoxelRows rows(call, self.grid);
  rows.list(call.result<Int3>(list_of(rows.size())));
}

void add_rows_at(GridObject& self, const Call& call, const Locations& locations) {
  const Batch batch(call, {locations.column()});
  const Owner::Writing lock = self.packed(call);
  const VoxelRows rows(call, self.grid);
  locations.visit(batch, [&](auto span) { rows.find(span, call.result<std::uint32_t>(batch.shape())); });
}

void add_neighbor_rows(GridObject& self, const Call& call, Adjacency adjacency) {
  const Owner::Writing lock = self.packed(call);
  const VoxelRows rows(call, self.grid);
  const std::span<Int3> voxels = call.scratch<Int3>(rows.size());
  rows.list(voxels);
  rows.find_neighbors(
      voxels, adjacency,
      call.result<std::uint32_t>(followed_by(list_of(rows.size()), neighbor_count(adjacency))));
}

void add_layer(GridObject& self, const Call& call, const std::string& name, ScalarType scalar,
               const std::vector<std::uint8_t>& fill, bool keeps) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(fill));
  const Owner::Writing lock = self.writing(call);
  self.grid.add_layer({name,
                       {scalar, static_cast<std::uint32_t>(fill.size() / scalar_size(scalar))},
                       {bytes.begin(), bytes.end()},
                       keeps ? OnRebuild::keep : OnRebuild::reset},
                      call.stream());
}

void remove_layer(GridObject& self, const Call& call, const std::string& name) {
  const Owner::Writing lock = self.writing(call);
  self.grid.remove_layer(std::string(layer_called(self.grid, name).info.name), call.stream());
}

/// The layer's memory, shape and dtype. The channel `voxels` follows from the table, so it is copied.
std::tuple<Block, Shape, std::string> share_layer(GridObject& self, const Call& call, const std::string& name,
                                                  bool copies) {
  const Owner::Writing lock = self.packed(call);
  const detail::Layer& layer = layer_called(self.grid, name);
  const std::span<std::byte> bytes =
      detail::layer_bytes(self.grid, {name, layer.info.type, /*writes=*/false}, call.stream());
  Block block{self.memory().share(bytes.data())};
  if (copies || bytes.empty() || layer.channel == detail::Channel::voxels) {
    block.memory = allocate_shared(call.context(), std::max<std::size_t>(bytes.size(), 1));
    call.context().copy_and_wait(block.memory.get(), bytes.data(), bytes.size());
  }
  return {block, shape_of(layer, list_of(bytes.size() / layer.info.type.bytes())), dtype_of(layer)};
}

Column column_for(const detail::Layer& layer, const Input& values) {
  const ElementType type = layer.info.type;
  return {&values, type.count > 1 ? type.count : 0, numbers_in(type.scalar)};
}

ValueSpan values_for(const detail::Layer& layer, const Batch& batch, std::size_t column, Gaps gaps) {
  const bool holds_ids =
      layer.channel != detail::Channel::none && layer.info.type.scalar == ScalarType::uint32;
  const detail::StridedArray array =
      batch.read(column, holds_ids ? ScalarType::int32 : layer.info.type.scalar, gaps);
  return {layer.info.type, array.first, array.count, array.stride};
}

void replace_layer(GridObject& self, const Call& call, const std::string& name, const Input& values) {
  const Owner::Writing lock = self.packed(call);
  const detail::Layer& layer = layer_called(self.grid, name);
  const Shape shape =
      shape_of(layer, list_of(detail::GridAccess::read_header(self.grid, call.stream()).indexed_voxels));
  if (values.shape != shape) {
    const bool is_solid = needs_index_for_order(self.grid.mode());
    values.refuse_shape(text_of(shape) + (is_solid ? ", for the voxels near the solid's surface" : ""));
  }
  write_layer(self.grid, name, values_for(layer, Batch(call, {column_for(layer, values)}), 0, Gaps::none),
              call.stream());
}

void scatter_values(GridObject& self, const Call& call, const std::string& name, const Locations& locations,
                    const Input& values, Reduction reduction) {
  const Owner::Writing lock = self.writing(call);
  const detail::Layer& layer = layer_called(self.grid, name);
  const Batch batch(call, {locations.column(), column_for(layer, values)});
  locations.visit(batch, [&](auto span) {
    self.voxelizer.scatter_layer_async(self.grid, name, span, values_for(layer, batch, 1, Gaps::allowed),
                                       reduction, call.result<std::uint64_t>({}).data(), call.stream());
  });
}

}  // namespace

void bind_grid_contents(GridClass& grid) {
  define(grid, "count", voxel_count);
  define(grid, "voxels", add_voxels);
  define(grid, "rows_at", add_rows_at);
  define(grid, "neighbors", add_neighbor_rows);
  define(grid, "add_layer", add_layer);
  define(grid, "remove_layer", remove_layer);
  define(grid, "share_layer", share_layer);
  define(grid, "replace_layer", replace_layer);
  define(grid, "scatter", scatter_values);
}

}  // namespace voxhood::python
