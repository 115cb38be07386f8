// The viewer's shaders, which are compiled into the program, and what they bind.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "camera.hpp"
#include "common/gl/objects.hpp"
#include "moment.hpp"

namespace voxhood::view {

inline constexpr GLuint kSourceBinding = 5;
inline constexpr GLuint kResultBinding = 6;

/// What a shader that reads the table is compiled for.
struct Variant {
  View view;
  bool reads_baseline;

  friend auto operator<=>(const Variant&, const Variant&) = default;
};

Program deform_program();
Program light_program();
Program highlight_program();
Program marker_program();
Program mesh_program();
Program original_program();
Program inspect_program(Variant variant);
Program trace_program(Variant variant, bool is_compute);

/// Binds the table that a moment shows, and its channels. Throws if one is past the driver's limit.
void bind_parts(const Moment& moment);

/// From a direction to the screen, for a raster pass whose pixels are sampled at `jitter`, from 0 to 1.
glm::mat3 to_screen(glm::mat3 lens, glm::ivec2 size, glm::vec2 jitter);

/// Clears a framebuffer's first image and its depth, and makes its lower left `size` the target.
void start_raster(GLuint framebuffer, glm::ivec2 size);

/// A moment, as seen by the user.
struct Sight {
  const Moment* moment;
  std::uint64_t moment_number;
  GLuint baseline;  ///< The buffer that bricks are read from; zero for the grid's own table.
  Camera camera;
  Look look;
  glm::ivec2 size;

  /// With originals, each half of the picture has a centre of its own, this many half widths from the middle.
  float split;

  [[nodiscard]] Variant variant() const { return {moment->voxelization.view, baseline != 0}; }

  [[nodiscard]] glm::mat3 lens() const { return lens_around(split); }
  [[nodiscard]] glm::mat3 lens_of_originals() const { return lens_around(-split); }

  [[nodiscard]] glm::mat3 lens_around(float center) const {
    glm::mat3 shifted = camera.lens(static_cast<float>(size.x) / static_cast<float>(size.y));
    shifted[2] -= center * shifted[0];
    return shifted;
  }

  /// In voxel space. It lies between two layers of voxels, and cuts away the eye's side.
  [[nodiscard]] glm::vec4 clipping_plane() const;

  /// Binds the tables, and sets the uniforms of camera.glsl and `selected`.
  void apply(const Program& program) const;

  friend bool operator==(const Sight&, const Sight&) = default;
};

}  // namespace voxhood::view
