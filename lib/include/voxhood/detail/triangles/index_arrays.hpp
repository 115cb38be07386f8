// What a TriangleIndex keeps in the back end's memory, and how one thread reads it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/triangles/entry.hpp"
#include "voxhood/detail/triangles/poses.hpp"
#include "voxhood/triangle_hit.hpp"

namespace voxhood::detail::triangles {

/// A slot of a half-empty table with linear probing. An empty one is all zeros.
struct alignas(32) ListSlot {
  static constexpr std::uint32_t kBricksPerRoot = 1U << 2 * kRootLevel;

  std::uint64_t tag;
  std::uint64_t children;  ///< A bit for each of its 64 cells that has a brick.
  std::uint32_t first;     ///< Its list, among the entries.
  std::uint32_t count;

  /// The frame goes into the two bits of x and of y that no brick of a root reaches.
  VOXHOOD_HD static std::uint64_t tag_of(const BrickKey& brick, std::uint32_t frame) {
    return ~BrickKey{brick.x + frame % 4 * kBricksPerRoot, brick.y + frame / 4 * kBricksPerRoot, brick.z,
                     brick.level}
                .order();
  }

  VOXHOOD_HD static std::uint32_t frame_in(std::uint64_t tag) {
    const BrickKey key = BrickKey::of_order(~tag);
    return key.x / kBricksPerRoot + key.y / kBricksPerRoot * 4;
  }

  VOXHOOD_HD static BrickKey brick_in(std::uint64_t tag) {
    const BrickKey key = BrickKey::of_order(~tag);
    return {key.x % kBricksPerRoot, key.y % kBricksPerRoot, key.z, key.level};
  }
};

struct ListTable {
  ListSlot* slots;
  std::uint32_t size;

  [[nodiscard]] VOXHOOD_HD std::uint32_t home_of(std::uint64_t tag) const {
    return scale_hash(hash_in(tag), size);
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t after(std::uint32_t slot) const {
    return slot + 1 == size ? 0 : slot + 1;
  }

  /// An absent brick has an empty list and no children.
  [[nodiscard]] VOXHOOD_HD ListSlot find(const BrickKey& brick, std::uint32_t frame) const {
    const std::uint64_t tag = ListSlot::tag_of(brick, frame);
    for (std::uint32_t next = home_of(tag);; next = after(next)) {
      const ListSlot slot = load_constant(slots + next);
      if (slot.tag == tag || slot.tag == 0) return slot;
    }
  }
};

/// Numbers the levels of any detail frame and then of the main one, from the finest.
inline constexpr std::uint32_t kRanksPerFrame = 16;
VOXHOOD_HD constexpr std::uint32_t rank_of_level(std::uint32_t frame, std::uint32_t level) {
  return frame == kMainFrame ? kRanksPerFrame + level : level;
}

/// All zeros in an empty index.
struct BuildFacts {
  std::uint32_t detail_frames;
  float margin;  ///< Rounded up.
  std::uint32_t triangles;
  std::uint32_t entries;
  std::uint32_t levels;  ///< A bit for the rank of each level that has a list; none if the build overflowed.
  bool has_remainders;   ///< Whether the poses have more than their leading floats.
  bool is_step;
  bool lacks_triangles;  ///< Whether any of the last input's are missing.
};

struct IndexHeader : BuildFacts {
  Frame frames[kMainFrame + 1];  ///< Only those in use are written.

  /// The frames in use are the detail ones, and then the main one.
  [[nodiscard]] VOXHOOD_HD std::uint32_t frame_at(std::uint32_t position) const {
    return position < detail_frames ? position : kMainFrame;
  }

  [[nodiscard]] VOXHOOD_HD bool may_have_lists_in(std::uint32_t frame) const {
    return (levels >> rank_of_level(frame, 0)) % (1U << kRanksPerFrame) != 0;
  }
};

/// Triangles are numbered in one sequence, through all instances.
struct IndexArrays {
  IndexHeader* header;
  ListTable table;
  Entry* entries;
  TriangleId* ids;
  Topology* topologies;
  Footprint* footprints;
  PieceLine* piece_lines;  ///< Only those of triangles with several pieces are written.
  UnitBox* main_boxes;     ///< Where those of detail frames lie in the main one.
  Pose stored_start;
  Pose stored_end;
  std::uint32_t entry_capacity;
  std::uint32_t triangle_capacity;

  [[nodiscard]] VOXHOOD_HD Pose start() const { return in_use(stored_start); }
  [[nodiscard]] VOXHOOD_HD Pose end() const { return header->is_step ? in_use(stored_end) : start(); }

  /// As seen in the triangle's own frame, or in the main one.
  [[nodiscard]] VOXHOOD_HD Pieces pieces_of(std::uint32_t triangle, std::uint32_t frame) const {
    const Footprint whole = load_constant(footprints + triangle);
    if (whole.frame != frame) return Pieces::uncut({main_boxes[triangle], kMainFrame, 0, 1});
    if (whole.pieces > 1) return {whole, load_constant(piece_lines + triangle)};
    return Pieces::uncut(whole);
  }

  [[nodiscard]] VOXHOOD_HD TriangleHit hit_on(std::uint32_t triangle, float distance, const Float3& point,
                                              float u, float v) const {
    return {distance, point, ids[triangle].instance_id, ids[triangle].triangle, u, v};
  }

 private:
  [[nodiscard]] VOXHOOD_HD Pose in_use(const Pose& pose) const {
    return header->has_remainders ? pose : Pose{pose.leading, nullptr, nullptr};
  }
};

}  // namespace voxhood::detail::triangles
