// The steps of a build that read materials. They compute in floats, so they are compiled apart, with the
// flags that make both back ends round alike. All of it only enqueues.
#pragma once

#include "voxelize/color/appearance_source.hpp"
#include "voxelize/workspace.hpp"

namespace voxhood::detail {

/// Counts the triangles whose appearance is faulty. It must come before the build's end.
void check_appearance(const Context& context, const BuildJob& job, const AppearanceSource& appearance);

/// Fills the colours of a finished table, whose bids are placed.
void paint_means(const Context& context, const BuildJob& job, const AppearanceSource& appearance,
                 const BuildArrays& arrays, Grid& grid);

}  // namespace voxhood::detail
