// The union, intersection or difference of two operands, as a source for the walk; see edit/sources.hpp. A
// source's voxels are those of the band's bricks, and those deeper inside.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "edit/sources.hpp"
#include "field/neighborhood.hpp"
#include "field/operations/rounded_box.hpp"
#include "field/voxel_channels.hpp"

namespace voxhood::detail {

/// A field, a shape, or by default nothing. Lengths are in voxels.
struct Operand : GridSource {
  const Steps* distances = nullptr;
  float voxels_per_step = 0;
  FieldArrays channels{};

  bool is_shape = false;
  RoundedBox shape{};
  VoxelChannels paint{};

  /// A shape's distances beyond this do not matter.
  float reach = 0;

  [[nodiscard]] VOXHOOD_HD Node node(BrickKey key) const {
    if (!is_shape) return look(key);
    const Aabb box = Cube{key.voxel(0), key.level + 1}.box();
    const double margin = reach + std::numbers::sqrt3 * (box.half_size()[0] - 0.5);
    const double distance = shape.distance_to(box.center());
    return {distance < margin ? kAllCells : 0, distance <= -margin};
  }

  /// As block_at. A shape's brick that may lie within reach counts as stored.
  [[nodiscard]] VOXHOOD_HD std::uint32_t block(BrickKey key) const {
    if (header != nullptr) return block_at(BrickTable(header), key);
    const Node own = node(key);
    if (own.is_full) return kInsideBlock;
    return own.cells != 0 ? 0 : kOutsideBlock;
  }

  [[nodiscard]] VOXHOOD_HD float distance(BrickKey key, std::uint32_t own_block, std::uint32_t cell) const {
    if (is_shape && is_stored(own_block)) {
      // A centre on a face counts as moved up a little, as in a solid grid. So boxes that touch leave no
      // crack.
      constexpr Vec kCenter{{0.5 + 3e-6, 0.5 + 2e-6, 0.5 + 1e-6}};
      return static_cast<float>(shape.distance_to(corner_of(key.voxel(cell)) + kCenter));
    }
    constexpr float kFar = 4 * kMaxBand;
    if (header == nullptr) return own_block == kInsideBlock ? -kFar : kFar;
    return static_cast<float>(is_stored(own_block) ? distances[own_block + cell] : steps_beyond(own_block)) *
           voxels_per_step;
  }

  [[nodiscard]] VOXHOOD_HD VoxelChannels channels_at(std::uint32_t own_block, std::uint32_t cell) const {
    return is_shape ? paint : VoxelChannels::at(channels, is_stored(own_block) ? own_block + cell : kNoIndex);
  }
};

struct CombinedField {
  using Rule = CombinedSource::Rule;

  Operand a;
  Operand b;
  Rule rule;
  float blend;  ///< In voxels.
  float steps_per_voxel;

  struct Brick {
    BrickKey key;
    std::uint32_t in_a;
    std::uint32_t in_b;
  };

  struct Value {
    Steps steps;
    bool is_from_b;
  };

  [[nodiscard]] VOXHOOD_HD Brick brick_at(BrickKey key) const { return {key, a.block(key), b.block(key)}; }

  /// All three rules are a union, of the operands or of their complements. In a blend each level surface gets
  /// a quarter circle of the same radius. The result is then never steeper than the operands, however often
  /// it is blended again.
  [[nodiscard]] VOXHOOD_HD Value value_at(const Brick& brick, std::uint32_t cell) const {
    const float sign = rule == Rule::either ? 1 : -1;
    const float first = sign * a.distance(brick.key, brick.in_a, cell);
    const float second = (rule == Rule::both ? -1.0F : 1.0F) * b.distance(brick.key, brick.in_b, cell);
    float joined = smaller(first, second);
    // Two fields are both clamped at the band's edge, so their fillet has to fade out there.
    const float radius =
        a.is_shape || b.is_shape ? blend : smaller(blend, kBandSteps / steps_per_voxel - joined);
    const float apart = std::fabs(first - second);
    if (apart < radius) {
      joined = (first + second + std::sqrt(2 * radius * radius - apart * apart)) / 2 - radius;
    }
    return {rounded_steps(sign * joined * steps_per_voxel), second < first};
  }

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    const Node node = coarse_node(key);
    // A surface that the end of the range cuts off can be closed only in stored bricks.
    if (node.is_full && ends_range(key)) return {kAllCells, false};
    if (key.level > 0 || node.cells == 0 || node.is_full) return node;
    const Brick brick = brick_at(key);
    const Steps first = value_at(brick, 0).steps;
    bool is_uniform = !is_in_band(first);
    for (std::uint32_t cell = 63; cell > 0 && is_uniform; --cell) {
      is_uniform = value_at(brick, cell).steps == first;
    }
    return {is_uniform && first > 0 ? 0 : kAllCells, is_uniform && first < 0 && !ends_range(key)};
  }

 private:
  VOXHOOD_HD static bool ends_range(BrickKey key) {
    return !brick_moved(key, Ints::all(-1)).is_in_range() || !brick_moved(key, Ints::all(1)).is_in_range();
  }

  [[nodiscard]] VOXHOOD_HD Node coarse_node(BrickKey key) const {
    const Node first = a.node(key);
    const Node second = b.node(key);
    if (rule == Rule::either) return {first.cells | second.cells, first.is_full || second.is_full};
    if (rule == Rule::both) return {first.cells & second.cells, first.is_full && second.is_full};
    return {second.is_full ? 0 : first.cells, first.is_full && second.cells == 0};
  }
};

/// Writes the distances and channels of the packed result. One step for each slot.
struct FillCombinedStep {
  static constexpr std::size_t kTeamsPerChunk = 128;

  CombinedField source;
  const TableHeader* header;
  Steps* distances;
  FieldArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->size.slots; }

  template <class Team>
  VOXHOOD_HD void run(std::size_t position) const {
    const BrickTable table(header);
    const BrickSlot slot = table.slot(static_cast<std::uint32_t>(position));
    if (slot.voxel_mask() == 0) return;
    const std::uint32_t block = table.first_indices()[position];
    const CombinedField::Brick brick = source.brick_at(BrickKey::of_order(slot.order));
    for (std::uint32_t cell = Team::rank(); cell < kBlockSize; cell += Team::kSize) {
      const CombinedField::Value value = source.value_at(brick, cell);
      distances[block + cell] = value.steps;
      const VoxelChannels nearest =
          value.is_from_b ? source.b.channels_at(brick.in_b, cell) : source.a.channels_at(brick.in_a, cell);
      (is_in_band(value.steps) ? nearest : VoxelChannels{}).put(channels, block + cell);
    }
  }
};

}  // namespace voxhood::detail
