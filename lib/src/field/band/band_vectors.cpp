#include "field/band/band_vectors.hpp"

#define VOXHOOD_LANES_FILE "field/band/band_lanes.hpp"
#define VOXHOOD_LANES_FUSE
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

const BandRoutines* vector_band_routines() {
  return VOXHOOD_VECTOR_ROUTINE(const BandRoutines*, kBandRoutines);
}

}  // namespace voxhood::detail
