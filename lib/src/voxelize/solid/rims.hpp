// Finds the edges at which a snapped mesh is open, and joins them at their vertices. Everything is matched by
// position, so vertices need not be shared. A closed mesh skips all of it.
#pragma once

#include <cstdint>

#include "voxelize/build_job.hpp"

namespace voxhood::detail {

// Three hash tables, which start zeroed. A slot's `tag` holds 32 bits of its key's hash, above one more than
// the number of an example of that key: a sweep, or a corner, of which each sweep has three.

struct FaceSlot {
  std::uint64_t tag;
};

struct EdgeSlot {
  std::uint64_t tag;
  std::uint32_t balance;     ///< Uses from the lower end to the higher, less the others; modulo 2^32.
  std::uint32_t first_user;  ///< Three times a triangle's number, plus the edge's; inverted, for a maximum.
};

struct JointSlot {
  std::uint64_t tag;
  std::uint32_t last_end;  ///< The head of a list of the rims' ends, each as 1 + 2 * rim + end.
};

VOXHOOD_HD constexpr std::uint32_t example_in(std::uint64_t tag) {
  return static_cast<std::uint32_t>(tag) - 1;
}

/// An edge that the faces use more often in one direction.
struct Rim {
  Int3 ends[2];
  std::uint32_t joints[2];
  std::uint32_t earlier_ends[2];
  std::uint32_t windings;
  std::uint32_t first_user;

  std::uint32_t leader;  ///< Leads, perhaps through others, to the rim that stands for the whole loop.
  std::uint32_t loop_ends;
  std::uint64_t loop_sums[3];
};

/// How many of each a build needs room for. No table can fill up.
struct RimRoom {
  std::uint32_t faces;
  std::uint32_t edges;
  std::uint32_t joints;
  std::uint32_t rims;

  static constexpr RimRoom of(std::uint32_t triangles, std::uint32_t capacity) {
    const std::uint32_t rims = smaller(3 * triangles, capacity);
    return {3 * triangles, 4 * triangles, 2 * rims + 1, rims};
  }
};

struct RimJob {
  BuildJob build;
  RimRoom room;
  FaceSlot* faces;
  EdgeSlot* edges;
  JointSlot* joints;
  Rim* rims;

  [[nodiscard]] VOXHOOD_HD bool is_open() const { return build.counters->openness != 0; }

  /// Zero if they did not fit.
  [[nodiscard]] VOXHOOD_HD std::uint32_t rim_count() const {
    return build.counters->open_edges <= room.rims ? build.counters->open_edges : 0;
  }

  [[nodiscard]] VOXHOOD_HD Int3 position(std::uint32_t corner) const {
    return build.sweeps[corner / 3].triangle().position(corner % 3);
  }

  VOXHOOD_HD static std::uint32_t next_corner(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
  }
};

template <class Slot>
struct Claim {
  Slot* slot;
  std::uint32_t example;
};

/// The slot of a key. `has_key(example)` tells whether another example has it too.
template <class Slot, class HasKey>
VOXHOOD_HD Claim<Slot> claim_slot(Slot* slots, std::uint32_t count, std::uint64_t hash, std::uint32_t example,
                                  HasKey has_key) {
  // Random probes keep the longest search short, and linear ones after them make sure that it ends.
  constexpr std::uint32_t kRandomProbes = 32;
  const std::uint64_t tag = hash << 32 | (example + 1);
  std::uint32_t index = 0;
  for (std::uint32_t probes = 0;; ++probes) {
    index = probes < kRandomProbes ? scale_hash(mix(hash_in(hash) + probes), count) : (index + 1) % count;
    const std::uint64_t resident = atomic_swap_if(slots[index].tag, 0, tag);
    if (resident == 0) return {slots + index, example};
    if (hash_in(resident) == hash_in(tag) && has_key(example_in(resident)))
      return {slots + index, example_in(resident)};
  }
}

/// Counts each edge's uses; one thread for each corner. Of identical faces only one counts, in the edges and
/// in the solid, since doubled faces would look like a hole.
struct CountEdgesStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return is_open() ? std::size_t{3} * build.work().sweeps() : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto corner = static_cast<std::uint32_t>(index);
    const std::uint32_t sweep = corner / 3;
    const Int3 from = position(corner);
    const Int3 to = position(next_corner(corner));
    const Int3 third = position(next_corner(next_corner(corner)));
    if (from == to || to == third || third == from) return;  // Its edges cancel each other.

    const bool is_copy = is_copied_face(corner, from, to, third);
    if (is_copy && corner % 3 == 0) build.origins[sweep].windings = 0;
    const auto has_edge = [&](std::uint32_t other) {
      const Int3 start = position(other);
      return (start == from || start == to) && position(next_corner(other)) == (start == from ? to : from);
    };
    EdgeSlot& edge = *claim_slot(edges, room.edges, hash_of(from) + hash_of(to), corner, has_edge).slot;
    if (!is_copy) atomic_add(edge.balance, from < to ? 1U : ~0U);
    atomic_max(edge.first_user, ~(3 * build.origins[sweep].number + corner % 3));
  }

 private:
  /// All three of a face's threads get the same answer.
  [[nodiscard]] VOXHOOD_HD bool is_copied_face(std::uint32_t corner, Int3 a, Int3 b, Int3 c) const {
    const auto has_face = [&](std::uint32_t sweep) {
      if (sweep == corner / 3) return true;
      for (std::uint32_t other = 3 * sweep; other < 3 * sweep + 3; ++other) {
        if (position(other) == a)
          return position(next_corner(other)) == b && position(next_corner(next_corner(other))) == c;
      }
      return false;
    };
    return claim_slot(faces, room.faces, hash_of(a) + hash_of(b) + hash_of(c), corner / 3, has_face)
               .example != corner / 3;
  }
};

/// Makes a Rim of each edge whose uses do not balance.
struct FindRimsStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return is_open() ? room.edges : 0; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const EdgeSlot edge = edges[index];
    if (edge.balance == 0) return;
    const std::uint32_t number = atomic_add(build.counters->open_edges, 1U);
    atomic_max(build.table.counters->least_capacity, number + 1);
    if (number >= room.rims) return;

    const auto balance = static_cast<std::int32_t>(edge.balance);
    const std::uint32_t corners[2] = {example_in(edge.tag), next_corner(example_in(edge.tag))};
    const bool is_reversed = (position(corners[0]) < position(corners[1])) != (balance > 0);
    Rim rim{};
    VOXHOOD_UNROLL
    for (std::uint32_t end = 0; end < 2; ++end) {
      const std::uint32_t corner = is_reversed ? corners[1 - end] : corners[end];
      const Int3 here = position(corner);
      JointSlot* const joint =
          claim_slot(joints, room.joints, hash_of(here), corner, [&](std::uint32_t other) {
            return position(other) == here;
          }).slot;
      rim.ends[end] = here;
      rim.joints[end] = static_cast<std::uint32_t>(joint - joints);
      rim.earlier_ends[end] = atomic_exchange(joint->last_end, 1 + 2 * number + end);
    }
    rim.windings = static_cast<std::uint32_t>(magnitude(balance));
    rim.first_user = ~edge.first_user;
    rim.leader = number;
    rims[number] = rim;
  }
};

}  // namespace voxhood::detail
