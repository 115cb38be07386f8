#pragma once

#include "grid/locations.hpp"
#include "voxhood/field_view.hpp"

namespace voxhood::detail {

/// FieldView::sample for each point, on the CPU's threads.
void sample_on_cpu(const FieldView& view, const Locations& points, FieldSample* samples);

}  // namespace voxhood::detail
