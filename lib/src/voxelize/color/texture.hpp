// An image as a material sees it: in linear light, with its alpha rule applied, and with coarser levels.
#pragma once

#include <cstdint>

#include "layers/srgb.hpp"
#include "voxhood/detail/triple.hpp"
#include "voxhood/material.hpp"

namespace voxhood::detail {

/// A colour in linear light, not premultiplied. All four run from 0 to 1.
struct Light {
  Floats color;
  float alpha;

  VOXHOOD_HD static Light of(Color srgb) {
    const Triple<std::uint32_t> light{light_of(srgb.red), light_of(srgb.green), light_of(srgb.blue)};
    return {Floats::of(light) * (1.0F / kFullLight), static_cast<float>(srgb.alpha) * (1.0F / 255)};
  }

  VOXHOOD_HD friend Light operator*(const Light& a, const Light& b) {
    return {{a.color.x * b.color.x, a.color.y * b.color.y, a.color.z * b.color.z}, a.alpha * b.alpha};
  }
};

/// Rounds a share from 0 to 1 to one from 0 to `full`.
VOXHOOD_HD inline std::uint32_t quantized(float share, std::uint32_t full) {
  return static_cast<std::uint32_t>(
      std::floor(smaller(larger(share, 0.0F), 1.0F) * static_cast<float>(full) + 0.5F));
}

VOXHOOD_HD inline Color srgb_color_of(const Light& light) {
  const auto byte = [](float share) { return srgb_of(quantized(share, kFullLight)); };
  return {byte(light.color.x), byte(light.color.y), byte(light.color.z),
          static_cast<std::uint8_t>(quantized(light.alpha, 255))};
}

/// A mean in which each colour counts by its area and its alpha.
class LightMean {
 public:
  VOXHOOD_HD void add(const Light& light, float area) {
    // So that a wholly transparent region still has its own colour.
    constexpr float kLeastAlpha = 0x1p-18F;
    const float weight = area * larger(light.alpha, kLeastAlpha);
    color_ = color_ + light.color * weight;
    weight_ += weight;
    opaque_area_ += area * light.alpha;
    area_ += area;
  }

  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return area_ == 0; }

  /// It must not be empty.
  [[nodiscard]] VOXHOOD_HD Light result() const { return {color_ * (1 / weight_), opaque_area_ / area_}; }

 private:
  Floats color_{};
  float weight_ = 0;
  float opaque_area_ = 0;
  float area_ = 0;
};

/// A texel of a coarser level: a Light in 16 bits a part.
struct alignas(8) CoarseTexel {
  std::uint16_t parts[4];

  VOXHOOD_HD static CoarseTexel of(const Light& light) {
    const auto part = [](float share) { return static_cast<std::uint16_t>(quantized(share, kFullLight)); };
    return {{part(light.color.x), part(light.color.y), part(light.color.z), part(light.alpha)}};
  }

  [[nodiscard]] VOXHOOD_HD Light light() const {
    constexpr float kShare = 1.0F / kFullLight;
    return {Floats::of(Triple<std::uint16_t>{parts[0], parts[1], parts[2]}) * kShare,
            static_cast<float>(parts[3]) * kShare};
  }
};

/// Level 0 is the image. Each further one covers it with half as many texels a side, rounded up, and has a
/// rim of one texel. The rim is the mean of the image's outermost texels alone, which is what clamping reads.
inline constexpr std::uint32_t kMaxTextureLevel = 15;
static_assert(kMaxImageSide == 1U << kMaxTextureLevel);

struct Texture {
  static constexpr std::int32_t kBlends = -1;

  ImageView image;

  /// The least alpha that makes a texel opaque, where any less makes it absent; or kBlends.
  std::int32_t least_alpha;

  /// Where each level from 1 starts among all textures' coarse texels, which are ordered by level.
  std::uint32_t level_starts[kMaxTextureLevel];

  [[nodiscard]] VOXHOOD_HD std::uint32_t width(std::uint32_t level) const {
    return ((image.width - 1) >> level) + 1;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t height(std::uint32_t level) const {
    return ((image.height - 1) >> level) + 1;
  }

  /// The last level has one texel within its rim.
  [[nodiscard]] VOXHOOD_HD bool has_level(std::uint32_t level) const {
    return level == 0 || width(level - 1) > 1 || height(level - 1) > 1;
  }
};

/// One level's texels.
class TextureLevel {
 public:
  VOXHOOD_HD TextureLevel(const Texture& texture, const CoarseTexel* coarse_texels, std::uint32_t level)
      : width(static_cast<std::int32_t>(texture.width(level))),
        height(static_cast<std::int32_t>(texture.height(level))),
        fine_(texture.image.texels),
        coarse_(level > 0 ? coarse_texels + texture.level_starts[level - 1] : nullptr),
        least_alpha_(texture.least_alpha) {}

  /// The rim has the coordinates -1, `width` and `height`.
  [[nodiscard]] VOXHOOD_HD Light at(std::int32_t x, std::int32_t y) const {
    if (coarse_ != nullptr) return coarse_[(y + 1) * (width + 2) + x + 1].light();
    Color texel = fine_[smaller(larger(y, 0), height - 1) * width + smaller(larger(x, 0), width - 1)];
    if (least_alpha_ != Texture::kBlends) texel.alpha = std::int32_t{texel.alpha} >= least_alpha_ ? 255 : 0;
    return Light::of(texel);
  }

  std::int32_t width;
  std::int32_t height;

 private:
  const Color* fine_;
  const CoarseTexel* coarse_;
  std::int32_t least_alpha_;
};

/// Makes one level of all textures from the level before. One step for each texel.
struct HalveTexturesStep {
  const Texture* textures;
  std::uint32_t texture_count;
  CoarseTexel* coarse_texels;
  std::uint32_t level;

  VOXHOOD_HD void operator()(std::size_t step) const {
    const auto start_of = [&](std::uint32_t texture) { return textures[texture].level_starts[level - 1]; };
    const auto index = static_cast<std::uint32_t>(start_of(0) + step);
    const std::uint32_t owner =
        partition_point(texture_count, [&](std::uint32_t texture) { return start_of(texture) <= index; }) - 1;
    const TextureLevel finer(textures[owner], coarse_texels, level - 1);
    const TextureLevel own(textures[owner], coarse_texels, level);
    const auto texel = static_cast<std::int32_t>(index - start_of(owner));
    const Cover columns(texel % (own.width + 2) - 1, own.width, finer.width);
    const Cover rows(texel / (own.width + 2) - 1, own.height, finer.height);
    LightMean mean;
    for (std::int32_t y = rows.first(); rows.reaches(y); ++y) {
      for (std::int32_t x = columns.first(); columns.reaches(x); ++x) {
        mean.add(finer.at(x, y), columns.overlap(x) * rows.overlap(y));
      }
    }
    coarse_texels[index] = CoarseTexel::of(mean.result());
  }

 private:
  /// The finer texels that a texel covers along one axis: up to three if their number is odd. The whole axis
  /// measures the product of both numbers of texels. The rim covers the finer rim.
  class Cover {
   public:
    VOXHOOD_HD Cover(std::int32_t texel, std::int32_t count, std::int32_t finer_count)
        : begin_(larger(texel * finer_count, -count)),
          end_(smaller((texel + 1) * finer_count, (finer_count + 1) * count)),
          finer_size_(count) {}

    [[nodiscard]] VOXHOOD_HD std::int32_t first() const { return begin_ / finer_size_; }
    [[nodiscard]] VOXHOOD_HD bool reaches(std::int32_t finer) const { return finer * finer_size_ < end_; }

    [[nodiscard]] VOXHOOD_HD float overlap(std::int32_t finer) const {
      return static_cast<float>(smaller(end_, (finer + 1) * finer_size_) -
                                larger(begin_, finer * finer_size_));
    }

   private:
    std::int32_t begin_;
    std::int32_t end_;
    std::int32_t finer_size_;
  };
};

}  // namespace voxhood::detail
