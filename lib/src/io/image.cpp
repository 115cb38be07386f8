#include "io/image.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

#include "io/limits.hpp"

#ifdef VOXHOOD_WITH_STB
// A private copy: a shared one would clash with a program's own, or obey its order to flip images.
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#include <stb_image.h>

namespace voxhood::detail {
namespace {

constexpr std::uint64_t kMaxImageTexels = 1U << 28;
constexpr std::uint64_t kMaxModelTexels = 1U << 30;

// A blank image shrinks 8,000 times, so beyond this allowance the texels must be in proportion to the bytes.
constexpr std::uint64_t kTexelAllowance = 1U << 26;
constexpr std::uint64_t kMaxTexelsPerByte = 512;

/// Feeds stb, which would take a truncated BMP or TGA file for one that ends in black.
struct ImageStream {
  std::string_view rest;
  bool is_overrun = false;
};

constexpr stbi_io_callbacks kImageCallbacks{
    .read =
        [](void* user, char* bytes, int count) {
          ImageStream& stream = *static_cast<ImageStream*>(user);
          stream.is_overrun |= stream.rest.empty();
          std::fill_n(bytes, count, '\0');
          const std::size_t copied = stream.rest.copy(bytes, static_cast<std::size_t>(count));
          stream.rest.remove_prefix(copied);
          return static_cast<int>(copied);
        },
    .skip =
        [](void* user, int count) {
          std::string_view& rest = static_cast<ImageStream*>(user)->rest;
          rest.remove_prefix(std::min(static_cast<std::size_t>(count), rest.size()));
        },
    .eof = [](void* user) { return static_cast<int>(static_cast<ImageStream*>(user)->rest.empty()); }};

void refuse_other_image_formats(std::string_view file) {
  struct Signature {
    std::size_t offset;
    std::string_view bytes;
    const char* format;
  };
  for (const auto& [offset, bytes, format] : {Signature{8, "WEBP", "WebP"},
                                              {1, "KTX 20", "KTX2"},
                                              {1, "KTX 11", "KTX"},
                                              {0, "DDS ", "DDS"},
                                              {0, "II*", "TIFF"},
                                              {0, {"MM\0*", 4}, "TIFF"},
                                              {4, "ftypavif", "AVIF"},
                                              {0, "GIF8", "GIF"},
                                              {0, "8BPS", "PSD"},
                                              {0, "v/1\x01", "OpenEXR"}}) {
    if (file.size() > offset && file.substr(offset).starts_with(bytes)) {
      throw Error(std::string(format) + " images cannot be read; convert it to PNG or JPEG");
    }
  }
}

/// Reads only the header. Throws past a limit.
ImageTotals with_image(std::string_view file, ImageTotals totals) {
  ImageStream stream{file};
  int width = 0;
  int height = 0;
  if (stbi_info_from_callbacks(&kImageCallbacks, &stream, &width, &height, nullptr) == 0 || width == 0 ||
      height == 0) {
    throw Error("it is not a PNG, JPEG, BMP or TGA image, or its header is damaged");
  }
  std::uint64_t texels = 1;
  for (const std::int64_t signed_side : {width, height}) {
    // A BMP file that runs from the top down has a negative height.
    const auto side = static_cast<std::uint64_t>(std::abs(signed_side));
    check_limit(side, kMaxImageSide, "texels along a side");
    texels *= side;
  }
  check_limit(texels, kMaxImageTexels, "texels in one image");
  totals.bytes += file.size();
  totals.texels += texels;
  check_limit(totals.texels, kMaxModelTexels, "texels in one model");
  check_limit(totals.texels, kTexelAllowance + kMaxTexelsPerByte * totals.bytes,
              "texels in " + std::to_string(totals.bytes) + " bytes of images");
  return totals;
}

}  // namespace

Image decode_image(std::string_view file, ImageTotals& totals) {
  refuse_other_image_formats(file);
  totals = with_image(file, totals);
  ImageStream stream{file};
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load_from_callbacks(&kImageCallbacks, &stream, &width, &height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (stream.is_overrun) throw Error("it is truncated");
  if (!bytes) {
    const char* const reason = stbi_failure_reason();
    throw Error("it is damaged or of an unusual kind" +
                (reason == nullptr ? "" : ": " + std::string(reason)));
  }
  ImageView view{.width = static_cast<std::uint32_t>(width), .height = static_cast<std::uint32_t>(height)};
  const auto texels = std::make_shared<std::vector<Color>>(std::size_t{view.width} * view.height);
  std::memcpy(static_cast<void*>(texels->data()), bytes.get(), texels->size() * sizeof(Color));
  view.texels = texels->data();
  return {texels, view};
}

}  // namespace voxhood::detail

#else

namespace voxhood::detail {

Image decode_image(std::string_view /*file*/, ImageTotals& /*totals*/) {
  throw Error("this build of voxhood reads no images; install stb (libstb-dev) and build it again");
}

}  // namespace voxhood::detail

#endif
