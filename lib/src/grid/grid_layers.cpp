// A grid's list of layers. edit/add_layer.cpp has Grid::add_layer, which may have to repack the grid.
#include <algorithm>
#include <utility>

#include "grid/grid_access.hpp"
#include "layers/find_layer.hpp"

namespace voxhood {

using detail::GridAccess;
using detail::Layer;

const Layer& GridAccess::append_layer(const Context& context, Grid& grid, const LayerInfo& info) {
  // Whole words, so that they can be copied as such.
  const std::size_t bytes = divide_up<std::size_t>(limits(grid).max_indices() * info.type.bytes(), 4) * 4;
  const bool is_kept = info.on_rebuild == OnRebuild::keep;
  Layer layer{info, Channel::none, Allocation(context, bytes), Allocation(context, is_kept ? bytes : 0)};
  if (is_kept && previous_header(grid) == nullptr) {
    Allocation previous(context, limits(grid).bytes());
    const TableHeader empty;
    previous.write(&empty, sizeof empty, context.stream());
    grid.previous_table_ = std::move(previous);
  }
  return grid.layers_.emplace_back(std::move(layer));
}

void GridAccess::rename_channel(Grid& grid, Channel channel, std::string_view name) {
  std::ranges::find(grid.layers_, channel, &Layer::channel)->info.name = name;
}

void GridAccess::add_layers_like(const Grid& model, Grid& grid, Stream stream) {
  for (const Layer& layer : model.layers_) {
    if (layer.channel == Channel::none) {
      append_layer(context_of(grid, stream), grid, layer.info);
    } else {
      rename_channel(grid, layer.channel, layer.info.name);
    }
  }
}

Grid GridAccess::empty_like(const Grid& grid, const GridSettings& settings, Stream stream) {
  grid.check_not_moved();
  Grid empty(settings, grid.has_blocks_, stream);
  add_layers_like(grid, empty, stream);
  return empty;
}

void Grid::remove_layer(std::string_view name, Stream stream) {
  const detail::Context context = detail::context_of(*this, stream);
  const Layer& layer = detail::layer_named(layers_, name);
  if (layer.channel != detail::Channel::none) {
    throw Error("the layer " + detail::quoted_name(name) + " is built in, and cannot be removed");
  }
  context.wait_to("remove a layer");
  layers_.erase(layers_.begin() + (&layer - layers_.data()));
  const auto is_kept = [](const Layer& other) { return other.info.on_rebuild == OnRebuild::keep; };
  if (std::ranges::none_of(layers_, is_kept)) previous_table_ = {};
}

bool Grid::has_layer(std::string_view name) const {
  check_not_moved();
  return detail::find_layer(layers_, name) != nullptr;
}

std::vector<LayerInfo> Grid::layers() const {
  check_not_moved();
  std::vector<LayerInfo> infos(layers_.size());
  std::ranges::transform(layers_, infos.begin(), &Layer::info);
  return infos;
}

const Layer& Grid::checked_layer(const detail::LayerRequest& request) const {
  check_not_moved();
  return detail::layer_for(layers_, request);
}

}  // namespace voxhood
