#include "query/contains_vectors.hpp"

#include <cstring>

#include "table/find_cpu.hpp"
#include "voxhood/detail/triple.hpp"

#define VOXHOOD_LANES_FILE "query/contains_lanes.hpp"
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

ContainsRange vector_contains_range() { return VOXHOOD_VECTOR_ROUTINE(ContainsRange, contains_in_lanes); }

}  // namespace voxhood::detail
