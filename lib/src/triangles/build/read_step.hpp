// Copies the input's triangles into the index, in world space, and surveys them.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "raster/triangle_source.hpp"
#include "triangles/build/size_classes.hpp"
#include "triangles/build/survey.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood::detail::triangles {

/// A lone mesh or a scene at one moment, in the back end's memory.
struct PoseInput {
  MeshArrays lone_mesh;
  Transform lone_transform;
  SceneArrays scene;  ///< It has no instances for a lone mesh.
};

/// With `Scalar` float, the input is a lone mesh of floats that no transform moves.
template <class Scalar>
struct InputTriangle {
  TriangleId id;
  Topology topology;
  CornersOf<Scalar> corners{};
  InputFault fault = InputFault::none;

  VOXHOOD_HD InputTriangle(const PoseInput& input, std::uint32_t number)
      : id{0, number}, topology{{}, kNoId} {
    if (std::is_same_v<Scalar, float> || input.scene.instances == 0) {
      read(input.lone_mesh, input.lone_transform);
      return;
    }
    topology.instance = input.scene.instance_of(number);
    const Placement placement = input.scene.placements[topology.instance];
    id = {placement.id, number - placement.first_triangle};
    read(input.scene.meshes[placement.mesh], input.scene.transforms[topology.instance]);
  }

  /// Stores the corners, and returns them as seen from `origin`.
  [[nodiscard]] VOXHOOD_HD Corners store(const Pose& pose, std::uint32_t number,
                                         const SplitPoint& origin) const {
    const auto each = [](auto part_of) { return Corners{{part_of(0), part_of(1), part_of(2)}}; };
    const SplitPoint split[3] = {split_corner(0), split_corner(1), split_corner(2)};
    pose.leading[number] = each([&](int corner) { return split[corner].leading; });
    if constexpr (std::is_same_v<Scalar, double>) {
      pose.middle[number] = each([&](int corner) { return split[corner].middle; });
      pose.last[number] = each([&](int corner) {
        return Floats::of(corners.at[corner] - Doubles::of(split[corner].leading) -
                          Doubles::of(split[corner].middle));
      });
    }
    return each([&](int corner) { return split[corner] - origin; });
  }

  [[nodiscard]] VOXHOOD_HD SplitPoint split_corner(int corner) const {
    if constexpr (std::is_same_v<Scalar, double>) {
      return SplitPoint::of(corners.at[corner]);
    } else {
      return {corners.at[corner], {}};
    }
  }

 private:
  VOXHOOD_HD void read(const MeshArrays& mesh, const Transform& transform) {
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      topology.vertices[corner] = mesh.vertex_at(id.triangle, corner);
      if (topology.vertices[corner] >= mesh.vertices.count) fault = InputFault::bad_index;
    }
    if (fault != InputFault::none) return;
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const Triple<Scalar> position = position_of(mesh.vertices, topology.vertices[corner], transform);
      corners.at[corner] = position;
      if (all_at_most(position.absolute(),
                      Triple<Scalar>::all(static_cast<Scalar>(kTriangleCoordinateLimit)))) {
        continue;
      }
      const bool is_finite =
          std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z);
      if (fault != InputFault::not_finite) {
        fault = is_finite ? InputFault::out_of_range : InputFault::not_finite;
      }
    }
  }

  VOXHOOD_HD static Triple<Scalar> position_of(const StridedArray& vertices, std::uint32_t vertex,
                                               [[maybe_unused]] const Transform& transform) {
    const auto read_as = [&](auto scalar) {
      const auto* const xyz = vertices.at<decltype(scalar)>(vertex);
      return Triple<Scalar>{xyz[0], xyz[1], xyz[2]};
    };
    if constexpr (std::is_same_v<Scalar, float>) {
      return read_as(float{});
    } else {
      const Doubles own = vertices.scalar_bytes == sizeof(float) ? read_as(float{}) : read_as(double{});
      return Doubles::from(
          [&](int axis) { return world_coordinate(transform, {own.x, own.y, own.z}, axis); });
    }
  }
};

template <class Scalar>
struct ReadStep {
  PoseInput start;
  PoseInput end;  ///< Only for a step.
  BuildFacts facts;
  IndexArrays index;
  Survey* survey;
  SizeClasses* sizes;

  VOXHOOD_HD Survey operator()(std::size_t task) const {
    const auto number = static_cast<std::uint32_t>(task);
    const InputTriangle<Scalar> first(start, number);
    index.ids[number] = first.id;
    index.topologies[number] = first.topology;
    if (first.fault != InputFault::none) return skip(number, first.fault);

    const SplitPoint origin = first.split_corner(0);
    const Corners before = first.store(index.stored_start, number, origin);
    if (!facts.is_step) return sampled(number, Survey::of(origin.leading, before, before, facts.margin));
    const InputTriangle<Scalar> second(end, number);
    if (second.fault != InputFault::none) return skip(number, second.fault);
    return sampled(number, Survey::of(origin.leading, before, second.store(index.stored_end, number, origin),
                                      facts.margin));
  }

  VOXHOOD_HD void commit(const Survey& part) const { survey->add(part); }

 private:
  [[nodiscard]] VOXHOOD_HD Survey sampled(std::uint32_t number, const Survey& own) const {
    const auto bits = static_cast<std::uint32_t>(greatest(own.size_bits));
    if (own.sized > 0) sizes->add({number, with_same_bits<float>(bits)}, facts.triangles);
    return own;
  }

  [[nodiscard]] VOXHOOD_HD Survey skip(std::uint32_t number, InputFault fault) const {
    index.stored_start.leading[number] = {{Floats::all(kFaultyCoordinate)}};
    return Survey::of_fault(number, fault);
  }
};

}  // namespace voxhood::detail::triangles
