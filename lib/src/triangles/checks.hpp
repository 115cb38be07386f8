#pragma once

#include <sstream>

#include "voxhood/detail/exec/context.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood::detail::triangles {

inline void check_margin(double margin, double limit, const char* name_of_limit) {
  // The index rounds its margin up to a float, so a caller may do the same.
  if (margin >= 0 && margin <= rounded_up(limit)) return;
  std::ostringstream message;
  message.precision(9);
  message << "the margin is " << margin << "; it must be from 0 to " << name_of_limit << ", " << limit;
  throw Error(message.str());
}

/// For a blocking query. An overflowed index is empty, so its answers would look valid but be wrong.
inline Context context_to_query(const TriangleIndex& index, Stream stream) {
  const TriangleIndexStatus status = index.status(stream);
  if (status.overflowed) throw Error("cannot query an index whose last build failed: " + status.message());
  return {place_of(index), stream};
}

}  // namespace voxhood::detail::triangles
