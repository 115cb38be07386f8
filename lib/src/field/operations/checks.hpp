// What a build from a grid or from other fields requires of its arguments.
#pragma once

#include "voxhood/field_operations.hpp"

namespace voxhood::detail {

void check_source(const DistanceField& result, const Grid& source);
void check_operation(const DistanceField& result, const FieldOperation& operation);

/// For a blocking build: throws if an operand has overflowed, or a shape is too large for memory. Waits for
/// the stream.
void check_operands_fit(const DistanceField& result, const FieldOperation& operation, Stream stream);

}  // namespace voxhood::detail
