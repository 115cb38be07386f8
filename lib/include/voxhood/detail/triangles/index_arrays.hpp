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
  std::uint64_t tag;
  std::uint64_t children;  ///< A bit for each of its 64 cells that has a brick.
  std::uint32_t first;     ///< Its list, among the entries.
  std::uint32_t count;

  VOXHOOD_HD static std::uint64_t tag_of(Order order) { return ~order; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t level() const { return BrickSlot{~tag}.level(); }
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
  [[nodiscard]] VOXHOOD_HD ListSlot find(const BrickKey& brick) const {
    const std::uint64_t tag = ListSlot::tag_of(brick.order());
    for (std::uint32_t next = home_of(tag);; next = after(next)) {
      const ListSlot slot = load_constant(slots + next);
      if (slot.tag == tag || slot.tag == 0) return slot;
    }
  }
};

/// All zeros in an empty index.
struct IndexHeader {
  Frame frame;
  float margin;  ///< Rounded up.
  std::uint32_t triangles;
  std::uint32_t entries;
  std::uint32_t levels;  ///< A bit for each level that has a list; none if the build overflowed.
  bool has_remainders;   ///< Whether the poses have more than their leading floats.
  bool is_step;
  bool overflowed;

  [[nodiscard]] VOXHOOD_HD bool has_outer_list() const { return levels >> kOuterLevel != 0; }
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
  Pose stored_start;
  Pose stored_end;
  std::uint32_t entry_capacity;
  std::uint32_t triangle_capacity;

  [[nodiscard]] VOXHOOD_HD Pose start() const { return in_use(stored_start); }
  [[nodiscard]] VOXHOOD_HD Pose end() const { return header->is_step ? in_use(stored_end) : start(); }

  [[nodiscard]] VOXHOOD_HD Pieces pieces_of(std::uint32_t triangle) const {
    const Footprint whole = load_constant(footprints + triangle);
    if (whole.pieces > 1) return {whole, load_constant(piece_lines + triangle)};
    return Pieces::uncut(whole);
  }

  [[nodiscard]] VOXHOOD_HD TriangleHit hit_on(std::uint32_t triangle, float distance, const Float3& point,
                                              float u, float v) const {
    return {distance, point, ids[triangle].instance, ids[triangle].triangle, u, v};
  }

 private:
  [[nodiscard]] VOXHOOD_HD Pose in_use(const Pose& pose) const {
    return header->has_remainders ? pose : Pose{pose.leading, nullptr, nullptr};
  }
};

}  // namespace voxhood::detail::triangles
