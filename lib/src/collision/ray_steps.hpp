// The steps of a batch of rays. Besides casting a whole ray, each has the parts that persistent threads need:
//   start(tree, index, walk)           sets up the walk; false if the ray misses the bounds
//   finish(tree, index, walk, is_hit)  writes the answer
//   falls_or_is_short(index, axis)     the sign of the direction; axis 3 asks whether the ray is short
//   can_walk_in_floats()
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "collision/float_batch.hpp"

namespace voxhood::detail {

inline constexpr float kShortRayInVoxels = 64;

/// Answer is a Hit, or a byte that says whether there is one.
template <class Answer>
struct RayStep {
  static constexpr bool kDescribes = std::is_same_v<Answer, Hit>;

  GridView view;
  InstanceFilter filter;
  const Ray* rays;
  Answer* answers;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Ray ray = rays[index];
    store(index, cast_ray<kDescribes>(VoxelTree(view, filter), ray));
  }

  VOXHOOD_HD bool start(const VoxelTree& tree, std::size_t index, RayWalk<float>& walk) const {
    RayPiece piece{};
    if (!enter(tree, load_constant(rays + index), piece)) return false;
    walk = RayWalk<float>(tree, piece);
    return true;
  }

  VOXHOOD_HD void finish(const VoxelTree& tree, std::size_t index, const RayWalk<float>& walk,
                         bool is_hit) const {
    store(index, is_hit ? hit_at<kDescribes>(tree, load_constant(rays + index), walk.end()) : Hit{});
  }

  [[nodiscard]] VOXHOOD_HD bool falls_or_is_short(std::size_t index, std::uint32_t axis) const {
    const Ray& ray = rays[index];
    const double* const y_or_z = axis == 1 ? &ray.direction.y : &ray.direction.z;
    const double* const along = axis == 0 ? &ray.direction.x : y_or_z;
    const double value = load_constant(axis == 3 ? &ray.max_distance : along);
    return value < (axis == 3 ? kShortRayInVoxels * view.space().voxel_size : 0);
  }

  [[nodiscard]] VOXHOOD_HD bool can_walk_in_floats() const { return walks_in_floats(VoxelTree(view, {})); }

 private:
  VOXHOOD_HD void store(std::size_t index, const Hit& hit) const {
    if constexpr (kDescribes) {
      store_once(answers + index, hit);
    } else {
      store_once<std::uint8_t>(answers + index, hit.is_hit ? 1 : 0);
    }
  }
};

/// Target is a HitTarget or a FlagTarget.
template <class Target>
struct FloatRayStep {
  GridView view;
  InstanceFilter filter;
  QueryColumns rays;
  Target target;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const FloatTree tree(view, filter);
    RayWalk<float> walk;
    const bool is_hit = start(tree, index, walk) && walk.run(tree);
    finish(tree, index, walk, is_hit);
  }

  VOXHOOD_HD bool start(const FloatTree& tree, std::size_t index, RayWalk<float>& walk) const {
    FloatPiece piece{};
    if (!enter(tree, query_at<FloatRay>(rays, index), piece)) return false;
    walk = RayWalk<float>(tree, piece);
    return true;
  }

  VOXHOOD_HD void finish(const FloatTree& tree, std::size_t index, const RayWalk<float>& walk,
                         bool is_hit) const {
    target.store(tree, index, is_hit ? hit_at(tree, query_at<FloatRay>(rays, index), walk) : FloatHit{});
  }

  [[nodiscard]] VOXHOOD_HD bool falls_or_is_short(std::size_t index, std::uint32_t axis) const {
    if (axis < 3) return load_constant(rays.directions.at<float>(index) + axis) < 0;
    return FloatTree(view, {}).float_space().length_in_voxels(rays.length_at(index)) < kShortRayInVoxels;
  }

  [[nodiscard]] VOXHOOD_HD static bool can_walk_in_floats() { return true; }
};

}  // namespace voxhood::detail
