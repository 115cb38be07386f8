// What colours a surface. Grids with Coloring::mean or `cuts_out` read it, and fields with colours; see
// docs/colors.md.
#pragma once

#include <array>
#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood {

/// The most texels along an image's side.
inline constexpr std::uint32_t kMaxImageSide = 1U << 15;

/// A place in an image: (0, 0) is the outer corner of its first texel, and (1, 1) that of its last.
struct TexCoord {
  float u = 0;
  float v = 0;

  friend bool operator==(const TexCoord&, const TexCoord&) = default;
};

/// A borrowed image in host or device memory, in sRGB, with alpha that is not premultiplied.
struct ImageView {
  const Color* texels = nullptr;  ///< Row by row from v = 0, without gaps. Null for no image.
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  friend bool operator==(const ImageView&, const ImageView&) = default;
};

/// How an image goes on beyond 0 and 1.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

enum class AlphaMode : std::uint8_t {
  opaque,  ///< Alpha is ignored.
  mask,    ///< The surface is opaque where alpha reaches the cutoff, and absent elsewhere.
  blend,   ///< Alpha is the surface's opacity.
};

/// A surface's colour is the product of `color`, the image and the vertex colours, in linear light.
struct Material {
  std::array<float, 4> color{1, 1, 1, 1};  ///< Linear red, green and blue, and alpha; each from 0 to 1.
  ImageView image{};
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;

  /// The image is read at u' = t[0] u + t[1] v + t[2] and v' = t[3] u + t[4] v + t[5].
  std::array<float, 6> uv_transform{1, 0, 0, 0, 1, 0};

  AlphaMode alpha_mode = AlphaMode::opaque;

  /// For AlphaMode::mask. It applies to the alpha of `color` times that of the image, or without an image,
  /// times that of the vertices.
  float alpha_cutoff = 0.5F;

  friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace voxhood
