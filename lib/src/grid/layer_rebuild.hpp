// What every build does for the layers that it does not compute itself. All of it only enqueues.
#pragma once

#include <span>
#include <vector>

#include "grid/grid_access.hpp"

namespace voxhood::detail {

/// Before the build overwrites the table.
inline void save_kept_layers(const Context& context, const Grid& grid) {
  if (TableHeader* const previous = GridAccess::previous_header(grid)) {
    save_kept_layers(context, GridAccess::sized_table(grid), GridAccess::status(grid), previous,
                     GridAccess::layers(grid));
  }
}

/// Once the new table has its index: resets or carries over each of these layers, as it asks.
inline void restore_layers(const Context& context, const Grid& grid, std::span<const Layer* const> layers) {
  std::vector<LayerCopy> reset;
  std::vector<LayerCopy> kept;
  for (const Layer* const layer : layers) {
    const LayerCopy copy{layer, layer->elements.data<std::byte>(), layer->previous.data<std::byte>()};
    (layer->info.on_rebuild == OnRebuild::keep ? kept : reset).push_back(copy);
  }
  reset_layers(context, GridAccess::sized_table(grid), reset);
  copy_matching_voxels(context, GridAccess::sized_table(grid), GridAccess::previous_header(grid), kept);
}

/// The layers that are not built in.
inline std::vector<const Layer*> user_layers(const Grid& grid) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : GridAccess::layers(grid)) {
    if (layer.channel == Channel::none) layers.push_back(&layer);
  }
  return layers;
}

}  // namespace voxhood::detail
