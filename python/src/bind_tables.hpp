// The parts of the bindings of grids and fields.
#pragma once

#include <string>
#include <vector>

#include "bind.hpp"
#include "table_object.hpp"

namespace voxhood::python {

using GridClass = nb::class_<GridObject, TableObject>;
using FieldClass = nb::class_<FieldObject, TableObject>;

void bind_grid_contents(GridClass& grid);
void bind_grid_collisions(GridClass& grid);
void bind_field_queries(FieldClass& field);

/// Throws for a name that is no channel's.
Channels channels_named(const std::vector<std::string>& names);

}  // namespace voxhood::python
