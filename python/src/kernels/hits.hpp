// Turns the library's hits and contacts into a result for each member. A miss has an infinite distance.
#pragma once

#include <cstdint>
#include <span>

#include "arrays/call.hpp"
#include "voxhood/field_contact.hpp"
#include "voxhood/field_hit.hpp"
#include "voxhood/hit.hpp"

namespace voxhood::python {

/// Distances, points and normals; and for a grid's hits, voxels.
void add_hits(const Call& call, const Shape& shape, std::span<const Hit> hits);
void add_hits(const Call& call, const Shape& shape, std::span<const FieldHit> hits);

/// Separations, points and normals, from rows of contacts along the shape's last axis. Without counts, all
/// of them have been written.
void add_contacts(const Call& call, const Shape& shape, std::span<const Contact> contacts,
                  std::span<const std::uint32_t> counts);
void add_contacts(const Call& call, const Shape& shape, std::span<const FieldContact> contacts,
                  std::span<const std::uint32_t> counts);

/// Results for a distance, a point and a normal, and what a step does to write them.
template <class Real, class Point>
struct SurfaceColumns {
  Real* distances;
  Point* points;
  Float3* normals;

  SurfaceColumns(const Call& call, const Shape& shape)
      : distances(call.result<Real>(shape).data()),
        points(call.result<Point>(shape).data()),
        normals(call.result<Float3>(shape).data()) {}

  VOXHOOD_HD void put(std::size_t index, Real distance, const Point& point, const Float3& normal) const {
    distances[index] = distance;
    points[index] = point;
    normals[index] = normal;
  }

  VOXHOOD_HD void put_miss(std::size_t index) const { put(index, HUGE_VALF, {}, {}); }

  template <class AnyHit>
  VOXHOOD_HD void put(std::size_t index, const AnyHit& hit) const {
    put(index, hit.is_hit ? hit.distance : HUGE_VALF, hit.point, hit.normal);
  }
};

using FloatColumns = SurfaceColumns<float, Float3>;
using DoubleColumns = SurfaceColumns<double, Double3>;

}  // namespace voxhood::python
