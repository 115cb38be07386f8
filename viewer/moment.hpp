#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "camera.hpp"
#include "settings.hpp"
#include "voxhood/gl.hpp"

namespace voxhood::view {

/// A centre and a radius each, in world space.
using Markers = std::vector<glm::vec4>;

/// A snapshot of the scene: everything that one picture shows.
struct Moment {
  Moment(const gl::Interop& interop, const Voxelization& wanted)
      : voxelization(wanted),
        grid(interop, {.space = wanted.space(),
                       .mode = wanted.mode,
                       .channels = {.instance_ids = true, .normals = true, .colors = wanted.keeps_colors},
                       .load_factor = std::clamp<double>(wanted.load_factor, 0.25, 0.99)}) {}

  Voxelization voxelization;
  gl::SharedGrid grid;
  Bounds bounds{};
  std::uint64_t number = 0;  ///< Of the build.

  Markers shared_voxels;
  Markers spheres;
  Markers contacts;
};

}  // namespace voxhood::view
