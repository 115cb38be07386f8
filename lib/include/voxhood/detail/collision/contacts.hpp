// A voxel makes a contact only with a normal that points at empty neighbours. So the seams between voxels
// make none, and what remains are the planes, edges and corners of their union.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/closest.hpp"
#include "voxhood/detail/collision/manifold.hpp"

namespace voxhood::detail {

template <class Convex>
class ContactFinder {
 public:
  using Contacts = Manifold<Convex::kMostContactsInPlane>;

  VOXHOOD_HD ContactFinder(const VoxelTree& tree, const Convex& shape, double margin, Contacts manifold)
      : tree_(&tree), shape_(shape), margin_(margin), manifold_(manifold) {}

  VOXHOOD_HD std::uint32_t find(Contact* contacts, std::uint32_t room) {
    const Aabb bounds = shape_.bounds();
    const Vec center = shape_.middle();
    if (!tree_->contains(center) || !add_way_out(center)) {
      const Aabb around{bounds.low - Vec::all(margin_), bounds.high + Vec::all(margin_)};
      const auto visit = [&](const Cube& cube, bool is_full) {
        const Gap gap = shape_.gap_to(cube.box());
        if (gap.distance > margin_ || (is_full && cube.level > 0 && is_buried(cube))) return Then::go_on;
        if (cube.level == 0) add_contacts(shape_, cube.low, gap);
        return Then::enter;
      };
      if constexpr (Convex::kMostContactsInPlane == 1) {
        walk_cubes(facing(*tree_, center), around, {}, visit);
      } else {
        walk_cubes(*tree_, around, {}, visit);
      }
      if (spare_.gap.distance > -DBL_MAX && !manifold_.penetrates()) add_face(spare_);
    }
    return manifold_.write(tree_->space(), contacts, room);
  }

 private:
  /// Smaller parts of a normal count as zero.
  static constexpr double kFlat = 1e-6;
  static constexpr std::uint32_t kNoVertex = 8;

  /// A face of a voxel, and the gap between its plane and the whole shape.
  struct Face {
    Int3 voxel;
    Gap gap{-DBL_MAX, {}};
  };

  VOXHOOD_HD static Vec unit(int axis, double sign) {
    return Vec::from([&](int other) { return other == axis ? sign : 0; });
  }

  /// The corner, edge or face of a box that lies farthest along a normal.
  VOXHOOD_HD static Aabb part_facing(const Aabb& box, const Vec& normal) {
    return {Vec::from([&](int axis) { return normal[axis] > kFlat ? box.high[axis] : box.low[axis]; }),
            Vec::from([&](int axis) { return normal[axis] < -kFlat ? box.low[axis] : box.high[axis]; })};
  }

  /// Whether no other voxel shares the face, edge or corner that lies along a normal.
  [[nodiscard]] VOXHOOD_HD bool is_open(Int3 voxel, const Vec& normal) const {
    const auto side = [&](int axis) {
      return (normal[axis] > kFlat ? 1 : 0) - (normal[axis] < -kFlat ? 1 : 0);
    };
    const Int3 step{side(0), side(1), side(2)};
    const int axes = (step.x & 1) | (step.y & 1) << 1 | (step.z & 1) << 2;
    for (int some = axes; some != 0; some = (some - 1) & axes) {
      if (tree_->contains(Int3{voxel.x + step.x * (some & 1), voxel.y + step.y * (some >> 1 & 1),
                               voxel.z + step.z * (some >> 2)})) {
        return false;
      }
    }
    return true;
  }

  /// Whether a full cube has full ones on all sides.
  [[nodiscard]] VOXHOOD_HD bool is_buried(const Cube& cube) const {
    for (int face = 0; face < 6; ++face) {
      const Vec beside = corner_of(cube.low) + unit(face / 2, face % 2 == 0 ? -1 : 1) * (1 << 2 * cube.level);
      if (!tree_->contains(beside)) return false;
      BrickKey key = BrickKey::of_voxel(tree_->bounds().voxel_near(beside));
      while (key.level + 1 < cube.level) key = key.parent();
      if (!tree_->node(key).is_full) return false;
    }
    return true;
  }

  /// The open face that the shape is least far behind.
  [[nodiscard]] VOXHOOD_HD Face best_face(Int3 voxel) const {
    const Aabb box = Cube{voxel, 0}.box();
    const Aabb bounds = shape_.bounds();
    Face best{voxel};
    for (int face = 0; face < 6; ++face) {
      const Vec normal = unit(face / 2, face % 2 == 0 ? -1 : 1);
      const double gap = dot(part_facing(bounds, normal * -1).low - part_facing(box, normal).low, normal);
      if (gap > best.gap.distance && is_open(voxel, normal)) best.gap = {gap, normal};
    }
    return best;
  }

  /// A vertex's contact is named by the plane or the edge, and any other by its voxel.
  VOXHOOD_HD void add(Int3 voxel, const Vec& point, const Gap& gap, std::uint32_t vertex) {
    const std::int32_t coordinates[3] = {voxel.x, voxel.y, voxel.z};
    std::uint64_t feature = vertex;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t side = (gap.normal[axis] > kFlat ? 1U : 0U) + (gap.normal[axis] < -kFlat ? 2U : 0U);
      const auto place = static_cast<std::uint32_t>(side != 0 || vertex == kNoVertex ? coordinates[axis] : 0);
      feature = mix64(feature) ^ (side << 32 | place);
    }
    manifold_.add(
        {point, gap.normal, gap.distance, feature, {voxel.x, voxel.y, voxel.z}, vertex != kNoVertex});
  }

  VOXHOOD_HD void add_face(const Face& face) {
    const Aabb square = part_facing(Cube{face.voxel, 0}.box(), face.gap.normal);
    add(face.voxel, square.nearest_to(shape_.middle()), face.gap, kNoVertex);
  }

  /// The one contact of a shape whose centre is in a voxel: towards the nearest empty one.
  VOXHOOD_HD bool add_way_out(const Vec& center) {
    const Nearest way = nearest_cube(EmptyVoxels{tree_}, center, kFarthest);
    if (!way.exists) return false;
    const Aabb empty = way.cube.box();
    const Vec exit = empty.nearest_to(center);
    const Heading heading = Heading::of(exit - center);
    if (heading.length == 0) return false;  // It lies on the surface.
    add(tree_->bounds().voxel_near(exit - heading.unit * smaller(heading.length, 1e-3)), exit,
        {-heading.length - shape_.reach_along(heading.unit), heading.unit}, 0);
    return true;
  }

  /// For a ball, or a capsule's point that is nearest to the voxel.
  VOXHOOD_HD void add_ball(Int3 voxel, const Vec& center, std::uint32_t vertex) {
    const Round<PointCore> ball{{center}, shape_.radius};
    const Aabb box = Cube{voxel, 0}.box();
    const Gap gap = ball.gap_to(box);
    const bool is_outside = gap.distance > 1e-9 - shape_.radius;
    if (is_outside && gap.distance <= margin_ && is_open(voxel, gap.normal)) {
      add(voxel, ball.point_shared_with(box), gap, vertex);
    }
  }

  template <class Core>
  VOXHOOD_HD void add_contacts(const Round<Core>& round, Int3 voxel, const Gap& gap) {
    if (gap.distance <= 1e-9 - round.radius) {
      if (const Face face = best_face(voxel); face.gap.distance > -DBL_MAX) add_face(face);
    } else if constexpr (Core::kMostContactsInPlane == 1) {
      add_ball(voxel, round.core.center, 0);
    } else {
      add_ball(voxel, round.core.start, 0);
      add_ball(voxel, round.core.end, 1);
      add_ball(voxel, round.core.nearest_to(Cube{voxel, 0}.box()), kNoVertex);
    }
  }

  /// The box's corners against the voxel's face, and the voxel's open edges and corners against the box.
  VOXHOOD_HD void add_contacts(const TurnedBox& turned, Int3 voxel, const Gap& gap) {
    const Face face = best_face(voxel);
    if (face.gap.distance == -DBL_MAX) return;
    if (gap.distance < -kFlat && face.gap.distance > spare_.gap.distance) spare_ = face;

    const Aabb box = Cube{voxel, 0}.box();
    const Vec& normal = face.gap.normal;
    const Aabb square = part_facing(box, normal);
    for (int vertex = 0; vertex < 8; ++vertex) {
      const Vec corner = turned.corner(vertex);
      const Vec point = square.nearest_to(corner);
      const double height = dot(corner - point, normal);
      const bool is_above_or_below = is_within(corner - point - normal * height, 1e-9);
      if (is_above_or_below && height <= margin_ && (height >= 0 || gap.distance <= 0) &&
          dot(turned.center - corner, normal) > 0) {
        add(voxel, point, {height, normal}, static_cast<std::uint32_t>(vertex));
      }
    }

    bool has_edge = false;
    for (int side = 0; side < 6 && !has_edge; ++side) {
      const Vec aside = unit(side / 2, side % 2 == 0 ? -1 : 1);
      has_edge = dot(aside, normal) == 0 && is_open(voxel, aside);
    }
    if (has_edge && is_open(voxel, gap.normal)) {
      add(voxel, turned.moved(gap.normal * -gap.distance).point_shared_with(box), gap, kNoVertex);
    }
  }

  const VoxelTree* tree_;
  Convex shape_;
  double margin_;
  Face spare_;  ///< For a box that meets a flat wall with none of its corners.
  Contacts manifold_;
};

template <class Convex>
VOXHOOD_HD std::uint32_t find_contacts(const VoxelTree& tree, const Convex& shape, double margin,
                                       Contact* contacts, std::uint32_t room) {
  const double in_voxels = length_in_voxels(tree.space(), margin);
  if (!shape.is_sound() || in_voxels < 0 || tree.is_empty()) return 0;
  using Contacts = ContactFinder<Convex>::Contacts;
  typename Contacts::Entry entries[kMaxContacts];
  return ContactFinder<Convex>(tree, shape, in_voxels, Contacts(entries)).find(contacts, room);
}

}  // namespace voxhood::detail
