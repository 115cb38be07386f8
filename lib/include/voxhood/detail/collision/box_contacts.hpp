// The contacts of a box with one voxel. The normal is the separating axis with the widest gap, among the axes
// along which the voxel has no neighbour. For a face, the points are the corners of the part of the box that
// lies over it.
#pragma once

#include "voxhood/detail/collision/contact_finder.hpp"
#include "voxhood/detail/collision/turned_box.hpp"

namespace voxhood::detail {

class BoxContacts : public ContactFinder<TurnedBox::kMaxContactsInPlane> {
 public:
  VOXHOOD_HD BoxContacts(const ContactFinder& finder, const TurnedBox& shape)
      : ContactFinder(finder), shape_(shape) {}

  VOXHOOD_HD void add(Int3 voxel, const Gap& gap) {
    const Aabb box = Cube{voxel, 0}.box();
    Gap face{-DBL_MAX, {}};
    int open_faces = 0;
    for (int number = 0; number < 6; ++number) {
      const Vec normal = face_normal(number);
      if (!is_open(voxel, normal)) continue;
      ++open_faces;
      if (!can_push(voxel, normal, shape_.center)) continue;
      double lowest = DBL_MAX;
      for_each_corner_over(box, normal,
                           [&](const Corner& corner) { lowest = smaller(lowest, corner.height); });
      // A box that is over the face but passes the voxel by is not behind it.
      if (lowest == DBL_MAX || lowest <= face.distance || (lowest < 0 && gap.distance > 0)) continue;
      face = {lowest, normal};
    }

    const Gap edge = open_faces > 1 ? widest_open_gap(voxel) : Gap{-DBL_MAX, {}};
    const bool has_face = face.distance > -DBL_MAX;
    if (edge.distance > -DBL_MAX &&
        (!has_face || edge.distance > shape_.gap_along(box, face.normal) + kFlat)) {
      // If a wider gap lies along an axis that a neighbour blocks, that neighbour has the true contact.
      if (edge.distance < gap.distance - kSkin) return;
      add_by_voxel(voxel, shape_.moved(edge.normal * -edge.distance).point_shared_with(box), edge,
                   kFirstOtherPart);
    } else if (has_face) {
      add_face(voxel, face.normal);
    }
  }

 private:
  // The box's parts.
  static constexpr int kFirstEdge = kFirstOtherPart + 2;
  static constexpr int kBottom = kFirstEdge + 24;

  /// A corner of the part of the box that lies over a face.
  struct Corner {
    Vec point;  ///< On the face.
    double height;
    std::uint32_t part;
  };

  /// Axes within half a degree of a face's are left to that face, so that a resting box keeps its contacts.
  [[nodiscard]] VOXHOOD_HD Gap widest_open_gap(Int3 voxel) const {
    return shape_.widest_gap(Cube{voxel, 0}.box(), [&, this](const Vec& normal) {
      return largest(absolute(normal)) < 0.99996 && is_open(voxel, normal);
    });
  }

  template <class Visit>
  VOXHOOD_HD void for_each_corner_over(const Aabb& box, const Vec& normal, Visit visit) const {
    const Aabb square = part_facing(box, normal);
    const Aabb column = column_of(square, normal);
    const auto visit_at = [&](const Vec& point, int part) {
      visit(Corner{square.nearest_to(point), dot(point - square.low, normal),
                   static_cast<std::uint32_t>(part)});
    };
    for (int edge = 0; edge < 24; ++edge) {
      const int start = edge / 3;
      const int end = start | 1 << edge % 3;
      if (start == end) continue;
      const Vec from = shape_.corner(start);
      const Vec to = shape_.corner(end);
      const Interval over = interval_within(column, from, to, 1e-9);
      if (!over.exist()) continue;
      visit_at(from + (to - from) * over.first, over.first == 0 ? start : kFirstEdge + edge);
      visit_at(from + (to - from) * over.last, over.last == 1 ? end : kFirstEdge + edge);
    }
    const double depth = shape_.extent_along(normal) + 1;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec foot = box.corner(corner);
      if (dot(foot - square.low, normal) != 0) continue;
      const Vec from = foot + normal * (dot(shape_.center - foot, normal) - depth);
      const Interval within = shape_.interval_of(from, from + normal * (2 * depth), 1e-9);
      if (within.exist()) visit_at(from + normal * (2 * depth * within.first), kBottom);
    }
  }

  /// Takes the box's own corners, and the others only where the face's plane ends.
  VOXHOOD_HD void add_face(Int3 voxel, const Vec& normal) {
    const Aabb box = Cube{voxel, 0}.box();
    const Vec middle = part_facing(box, normal).center();
    for_each_corner_over(box, normal, [&, this](const Corner& corner) {
      if (corner.height > margin) return;
      const Vec border = Vec::from([&, this](int axis) {
        const double aside = corner.point[axis] - middle[axis];
        if (corner.part < kFirstOtherPart || std::fabs(aside) < 0.5 - kFlat) return 0.0;
        const Vec next = box.center() + face_normal(2 * axis + (aside > 0 ? 1 : 0));
        return tree->contains(next) && !tree->contains(next + normal) ? 0 : 2 * aside;
      });
      const double borders = dot(absolute(border), Vec::all(1));
      const bool is_voxel_corner = corner.part == kBottom;
      if (corner.part >= kFirstOtherPart && borders < (is_voxel_corner ? 1.5 : 0.5)) return;
      const Int3 sides = step_along(normal);
      const auto plane = static_cast<std::uint32_t>(
          corner.part < kFirstOtherPart ? 0 : 4096 * (13 + sides.x + 3 * sides.y + 9 * sides.z));
      manifold.add(entry(voxel, corner.point, {corner.height, normal}, corner.part + plane, normal + border));
    });
  }

  TurnedBox shape_;
};

}  // namespace voxhood::detail
