// The means of a coarsening. Each of the eight parts of a voxel weighs as much as the finest voxels behind
// its value, so a mean of means is the mean over those. For portable sources.
//
// Weights are scaled by powers of two, and products are fused explicitly, so both back ends round alike.
#pragma once

#include <cmath>

#include "edit/sources.hpp"
#include "layers/find_layer.hpp"
#include "layers/srgb.hpp"
#include "layers/totals.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/operations.hpp"

namespace voxhood::detail {

/// An element of kMeanWeightsLayer. All are shares of the voxel.
struct MeanWeights {
  float indexed;  ///< Of the finest voxels that have an index, and so a value in each layer.
  float colored;  ///< Of those that have a colour.
  float normal;   ///< The length of their normals' sum.
};

/// The eight voxels that a coarse one covers. They lie in one brick.
struct Octant {
  IndexedBrick brick;
  std::uint64_t cells;  ///< Those that are set, with or without an index.

  VOXHOOD_HD static Octant under(Int3 coarse, const GridSource& fine) {
    constexpr std::uint64_t kLowestOctant = 0x0033'0033;
    const Int3 lowest{2 * coarse.x, 2 * coarse.y, 2 * coarse.z};
    const BrickKey key = BrickKey::of_voxel(lowest);
    const IndexedBrick brick = indexed_brick(fine.header, key);
    return {brick,
            (brick.mask != 0 ? brick.mask : fine.look(key).cells) & kLowestOctant << cell_index(lowest)};
  }

  template <class Visit>
  VOXHOOD_HD void for_each_index(Visit visit) const {
    brick.for_each_index(cells, visit);
  }

  template <class WeightOf>
  [[nodiscard]] VOXHOOD_HD float total(WeightOf weight_of) const {
    float sum = 0;
    for_each_index([&](std::uint32_t index) { sum += weight_of(index); });
    return sum;
  }
};

/// Turns weights into integers in the same ratios, whose sum is about 2^30 at most.
class IntegerWeights {
 public:
  static constexpr int kBits = 30;

  /// The weights' total must be positive.
  VOXHOOD_HD explicit IntegerWeights(float total) : shift_(kBits - 1 - std::ilogb(total)) {}

  VOXHOOD_HD std::uint32_t operator()(float weight) const {
    return static_cast<std::uint32_t>(std::ldexp(weight, shift_));
  }

 private:
  int shift_;
};

/// The grid that is coarsened. Its arrays are null where it lacks the layer.
struct FineLevel {
  GridSource grid;
  const float* coverage;
  const MeanWeights* weights;

  [[nodiscard]] VOXHOOD_HD float coverage_at(std::uint32_t index) const {
    return coverage != nullptr ? within(coverage[index], 1) : 1;
  }

  [[nodiscard]] VOXHOOD_HD MeanWeights weights_at(std::uint32_t index) const {
    const float most = coverage_at(index);
    if (weights == nullptr) return {most, most, most};
    const MeanWeights stored = weights[index];
    return {within(stored.indexed, most), within(stored.colored, most), within(stored.normal, most)};
  }

 private:
  /// Users may write these layers. NaN counts as zero.
  VOXHOOD_HD static float within(float value, float most) { return value > 0 ? smaller(value, most) : 0; }
};

/// A thread for each index of the result.
struct MeanStep {
  FineLevel fine;
  const TableHeader* header;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  [[nodiscard]] VOXHOOD_HD Octant octant_of(std::size_t index) const {
    return Octant::under(BrickTable(header).voxel_with(static_cast<std::uint32_t>(index)), fine.grid);
  }
};

/// Writes the coverage, the colour, the normal, and their weights.
struct ChannelMeanStep : MeanStep {
  ChannelArrays from;
  ChannelArrays to;
  float* coverage;
  MeanWeights* weights;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Octant parts = octant_of(index);
    const auto interior = static_cast<float>(count_bits(parts.cells & ~parts.brick.mask));
    coverage[index] =
        (interior + parts.total([&](std::uint32_t part) { return fine.coverage_at(part); })) / 8;
    const float indexed = parts.total([&](std::uint32_t part) { return fine.weights_at(part).indexed; });
    const float colored =
        from.colors != nullptr && to.colors != nullptr ? average_colors(parts, to.colors[index]) : 0;
    const float normal =
        from.normals != nullptr && to.normals != nullptr ? average_normals(parts, to.normals[index]) : 0;
    weights[index] = {indexed / 8, colored / 8, normal / 8};
  }

 private:
  /// These two return the mean's weight.
  VOXHOOD_HD float average_colors(const Octant& parts, Color& mean) const {
    // Inside a solid the colour is zero, which is none rather than black.
    const auto weight_of = [&](std::uint32_t part) {
      return with_same_bits<std::uint32_t>(from.colors[part]) != 0 ? fine.weights_at(part).colored : 0;
    };
    const float total = parts.total(weight_of);
    mean = {};
    if (total == 0) return 0;
    const IntegerWeights scaled(total);
    std::uint64_t red = 0;
    std::uint64_t green = 0;
    std::uint64_t blue = 0;
    std::uint64_t alpha = 0;
    std::uint64_t all = 0;
    std::uint64_t all_seen = 0;
    parts.for_each_index([&](std::uint32_t part) {
      const std::uint64_t weight = scaled(weight_of(part));
      const Color color = from.colors[part];
      // A colour counts by its alpha. The 1 lets a wholly transparent region keep its own.
      const std::uint64_t seen = weight * (64U * color.alpha + 1);
      red += seen * light_of(color.red);
      green += seen * light_of(color.green);
      blue += seen * light_of(color.blue);
      alpha += weight * color.alpha;
      all += weight;
      all_seen += seen;
    });
    const auto rounded = [](std::uint64_t sum, std::uint64_t divisor) {
      return static_cast<std::uint32_t>((sum + divisor / 2) / larger<std::uint64_t>(divisor, 1));
    };
    mean = {srgb_of(rounded(red, all_seen)), srgb_of(rounded(green, all_seen)),
            srgb_of(rounded(blue, all_seen)), static_cast<std::uint8_t>(rounded(alpha, all))};
    return total;
  }

  VOXHOOD_HD float average_normals(const Octant& parts, Float3& mean) const {
    const auto weight_of = [&](std::uint32_t part) { return fine.weights_at(part).normal; };
    const float total = parts.total(weight_of);
    mean = {};
    if (total == 0) return 0;
    // A lone voxel's weight falls by 8 with each level, and its square would underflow.
    const int exponent = std::ilogb(total);
    Float3 sum{};
    parts.for_each_index([&](std::uint32_t part) {
      const float weight = std::ldexp(weight_of(part), -exponent);
      const Float3 normal = from.normals[part];
      sum = {std::fma(weight, normal.x, sum.x), std::fma(weight, normal.y, sum.y),
             std::fma(weight, normal.z, sum.z)};
    });
    const float length = std::sqrt(std::fma(sum.x, sum.x, std::fma(sum.y, sum.y, sum.z * sum.z)));
    // What is left of normals that cancel is only their rounding.
    constexpr float kLeastLength = 1e-6F;
    if (!std::isfinite(length) || length < kLeastLength) return 0;
    mean = {sum.x / length, sum.y / length, sum.z / length};
    return std::ldexp(length, exponent);
  }
};

/// Averages a layer of numbers. An element whose parts weigh nothing stays as it is.
struct LayerMeanStep : MeanStep {
  ElementType type;
  std::size_t element_bytes;
  const std::byte* from;
  std::byte* to;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Octant parts = octant_of(index);
    const float total = parts.total([&](std::uint32_t part) { return fine.weights_at(part).indexed; });
    if (total == 0) return;
    const IntegerWeights scaled(total);
    const auto for_each_weighted = [&](auto visit) {
      parts.for_each_index([&](std::uint32_t part) {
        const std::uint32_t weight = scaled(fine.weights_at(part).indexed);
        if (weight != 0) visit(from + part * element_bytes, weight);
      });
    };
    for (std::uint32_t component = 0; component < type.count; ++component) {
      if (type.scalar >= ScalarType::float32) {
        average_floats(for_each_weighted, to + index * element_bytes, component);
      } else {
        average_integers(for_each_weighted, to + index * element_bytes, component);
      }
    }
  }

 private:
  template <class ForEach>
  VOXHOOD_HD void average_integers(ForEach for_each_weighted, std::byte* mean,
                                   std::uint32_t component) const {
    IntegerTotal sum{};
    std::uint32_t divisor = 0;
    for_each_weighted([&](const std::byte* element, std::uint32_t weight) {
      const IntegerTotal value = IntegerTotal::load(type.scalar, element, component);
      sum = {sum.high + value.high * weight, sum.low + value.low * weight};
      divisor += weight;
    });
    sum.store(type.scalar, mean, component, larger(divisor, 1U));
  }

  template <class ForEach>
  VOXHOOD_HD void average_floats(ForEach for_each_weighted, std::byte* mean, std::uint32_t component) const {
    // The shares add up to less than 1, so the sum cannot overflow.
    constexpr double kUnit = 0.5 / (1 << IntegerWeights::kBits);
    double sum = 0;
    std::uint32_t divisor = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for_each_weighted([&](const std::byte* element, std::uint32_t weight) {
      const double value = FloatTotal::load(type.scalar, element, component).value;
      sum = std::fma(weight * kUnit, value, sum);
      divisor += weight;
      least = smaller(least, value);
      most = larger(most, value);
    });
    // Rounding must not change a constant. A NaN passes both bounds.
    FloatTotal{smaller(larger(sum / (divisor * kUnit), least), most)}.store(type.scalar, mean, component, 1);
  }
};

/// Replaces what a coarsening has copied with means. The result must have the coverage and the weights.
inline void enqueue_means(const Context& context, const Grid& result, const Grid& grid) {
  const auto elements_of = [](const Grid& owner, std::string_view name) {
    const Layer* const layer = find_layer(GridAccess::layers(owner), name);
    return layer != nullptr ? layer->elements.data() : nullptr;
  };
  const MeanStep step{{GridSource::of(grid), static_cast<const float*>(elements_of(grid, kCoverageLayer)),
                       static_cast<const MeanWeights*>(elements_of(grid, kMeanWeightsLayer))},
                      GridAccess::header(result)};
  const std::size_t indices = GridAccess::limits(result).max_indices();
  for_each(context, indices,
           ChannelMeanStep{step, GridAccess::channels(grid), GridAccess::channels(result),
                           static_cast<float*>(elements_of(result, kCoverageLayer)),
                           static_cast<MeanWeights*>(elements_of(result, kMeanWeightsLayer))});
  for (const Layer& layer : GridAccess::layers(grid)) {
    const LayerInfo& info = layer.info;
    if (layer.channel != Channel::none || info.type.scalar == ScalarType::opaque) continue;
    if (info.name == kCoverageLayer || info.name == kMeanWeightsLayer) continue;
    for_each(context, indices,
             LayerMeanStep{step, info.type, info.type.bytes(), layer.elements.data<std::byte>(),
                           static_cast<std::byte*>(elements_of(result, info.name))});
  }
}

}  // namespace voxhood::detail
