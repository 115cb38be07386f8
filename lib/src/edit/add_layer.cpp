// Grid::add_layer. It lives here because giving a grid an index is an operation of the editor.
#include <algorithm>
#include <utility>

#include "edit/enqueue.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/grid_access.hpp"
#include "layers/find_layer.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::GridAccess;

Grid indexed_copy(const Context& context, const Grid& grid) {
  GridSettings settings = GridAccess::settings(grid);
  settings.channels.index = true;
  Grid indexed(settings, context.stream());
  if (GridAccess::read_header(grid, context.stream()).bricks > 0) {
    detail::EditScratch scratch(context);
    detail::build_until_it_fits(indexed, context.stream(),
                                [&] { detail::enqueue_indexing(context, scratch, indexed, grid); });
  }
  // The status still tells how the user's last build ended.
  BuildStatus status = grid.status(context.stream());
  status.needed_capacity = std::max(status.needed_capacity, indexed.status(context.stream()).needed_capacity);
  context.copy_and_wait(GridAccess::status(indexed), &status, sizeof status);
  return indexed;
}

void append_filled_layer(const Context& context, Grid& grid, const LayerInfo& info) {
  const detail::Layer& layer = GridAccess::append_layer(context, grid, info);
  const detail::LayerCopy elements{&layer, layer.elements.data<std::byte>()};
  detail::reset_layers(context, GridAccess::sized_table(grid), {&elements, 1});
  if (info.on_rebuild == OnRebuild::keep) {
    // After an overflow, the next build reads these.
    const detail::LayerCopy previous{&layer, layer.previous.data<std::byte>()};
    detail::reset_layers(context, {GridAccess::previous_header(grid), GridAccess::limits(grid)},
                         {&previous, 1});
  }
  context.synchronize();
}

}  // namespace

void Grid::add_layer(const LayerInfo& layer, Stream stream) {
  const Context context = detail::context_of(*this, stream);
  detail::check_new_layer(layers_, layer);
  context.wait_to("add a layer");
  if (channels_.index) {
    append_filled_layer(context, *this, layer);
    return;
  }
  Grid indexed = indexed_copy(context, *this);
  append_filled_layer(context, indexed, layer);
  *this = std::move(indexed);
}

}  // namespace voxhood
