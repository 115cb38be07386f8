// Matches the faces' edges by position, so vertices need not be shared. That gives the parts, and the
// irregular faces.
#pragma once

#include <cstdint>

#include "voxelize/solid/face_job.hpp"
#include "voxelize/solid/normals.hpp"

namespace voxhood::detail {

/// Lists each edge's uses, and starts to join their faces into parts. One step for each corner.
struct ListEdgesStep : FaceJob {
  void prefetch_for(std::uint32_t corner) const {
    edges.prefetch_for(hash_of(position(corner)) + hash_of(position(next_corner(corner))));
  }

  VOXHOOD_HD void operator()(std::uint32_t corner) const {
    const std::uint32_t face = corner / 3;
    const Int3 from = position(corner);
    const Int3 to = position(next_corner(corner));
    const Int3 third = position(next_corner(next_corner(corner)));
    if (build.origins[face].winding == 0 || from == to || to == third || third == from) return;

    if (corner % 3 == 0) faces[face].takes_part = true;
    const auto has_edge = [&](std::uint32_t other) { return runs_between(other, from, to); };
    const std::uint32_t example = edges.claim(hash_of(from) + hash_of(to), corner, has_edge).example;
    faces[face].examples[corner % 3] = example;
    if (example == corner) return;

    const std::uint32_t earlier = atomic_exchange(faces[example / 3].last_uses[example % 3], corner + 1);
    faces[face].earlier_uses[corner % 3] = earlier != 0 ? earlier : example + 1;
    if (earlier == 0 && position(example) == to &&
        dot(triangle(face).normal(), triangle(example / 3).normal()) > 0) {
      faces[example / 3].is_plain_pair[example % 3] = true;
    }
    // Any lower neighbour will do as a face's first link. That joins most faces, and waits for nothing.
    atomic_store(part_links[larger(face, example / 3)], smaller(face, example / 3) + 1);
  }
};

/// Lists the irregular faces, and starts each part's sums. One step for each face.
struct ListIrregularStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t face) const {
    const std::uint32_t root = find_part(face);
    if (root == face) {
      parts[face] = {};
    } else {
      atomic_store(part_links[face], root + 1);
    }
    if (!faces[face].takes_part) return;
    bool is_regular = true;
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) is_regular &= is_plain(3 * face + corner);
    if (is_regular) return;
    faces[face].is_irregular = true;
    irregular_faces[atomic_add(counters().irregular_faces, 1U)] = face;
    list_face(face, position(3 * face), position(3 * face + 1), position(3 * face + 2));
  }

 private:
  VOXHOOD_HD void list_face(std::uint32_t face, Int3 a, Int3 b, Int3 c) const {
    const auto has_corners = [&](std::uint32_t other) {
      const auto is_own = [&](std::uint32_t number) {
        const Int3 at = position(3 * other + number);
        return at == a || at == b || at == c;
      };
      return is_own(0) && is_own(1) && is_own(2);
    };
    const std::uint32_t slot =
        face_slots.claim(hash_of(a) + hash_of(b) + hash_of(c), face, has_corners).index;
    faces[face].slot = slot;
    faces[face].is_backwards = (a < b) != ((b < c) != (c < a));
    atomic_max(face_slots.slots[slot].first_triangles[faces[face].is_backwards ? 1 : 0],
               ~triangle_number(face));
  }
};

/// Makes the joins that the first links left out. One step for each face.
struct JoinPartsStep : FaceJob {
  VOXHOOD_HD void operator()(std::uint32_t face) const {
    if (!faces[face].takes_part) return;
    // The lanes of a warp first find out which joins they need, so that they then make them together.
    std::uint32_t apart = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t other = example_of(3 * face + corner) / 3;
      if (parent_of(face, PartLinkOf{part_links}) != parent_of(other, PartLinkOf{part_links})) {
        apart |= 1U << corner;
      }
    }
    for (; apart != 0; apart &= apart - 1) join_parts(face, example_of(3 * face + lowest_bit(apart)) / 3);
  }
};

}  // namespace voxhood::detail
