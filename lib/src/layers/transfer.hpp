// Fills entire layers of a freshly packed table. All functions only enqueue.
#pragma once

#include <span>

#include "layers/columns.hpp"
#include "table/table_limits.hpp"
#include "voxhood/build_status.hpp"

namespace voxhood::detail {

/// A table, and what the host knows of its size.
struct SizedTable {
  const TableHeader* header;
  TableLimits limits;
};

/// Gives every index the fill value.
void reset_layers(const Context& context, SizedTable table, std::span<const LayerCopy> layers);

/// Gives each voxel the element that it has in `source`, the table of each copy's first array, or else the
/// fill value.
void copy_matching_voxels(const Context& context, SizedTable table, const TableHeader* source,
                          std::span<const LayerCopy> layers);

/// Copies the table into `previous`, and the layers that are kept across builds into their `previous` arrays.
/// After an overflow it does nothing, so the next build still finds the values of the last build that did not
/// overflow.
void save_kept_layers(const Context& context, SizedTable table, const BuildStatus* status,
                      TableHeader* previous, std::span<const Layer> layers);

}  // namespace voxhood::detail
