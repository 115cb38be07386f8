#include "kernels/surface_queries.hpp"

#include <array>

#include "field/sample_vectors.hpp"
#include "grid/locations.hpp"
#include "kernels/hits.hpp"
#include "triangles/query_steps.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

/// A column of floats or doubles.
struct Reals {
  detail::StridedArray array;
  double constant = 0;  ///< What all of them are, if there is no array.

  static Reals of(const Batch& batch, std::size_t column) {
    if (const std::optional<double> value = batch.constant(column)) return {{}, *value};
    return {batch.reals(column, Gaps::repeats)};
  }

  [[nodiscard]] VOXHOOD_HD double number(std::size_t row, int member = 0) const {
    if (array.first == nullptr) return constant;
    return array.scalar_bytes == sizeof(float) ? array.at<float>(row)[member] : array.at<double>(row)[member];
  }

  [[nodiscard]] VOXHOOD_HD Double3 vector(std::size_t row) const {
    return {number(row, 0), number(row, 1), number(row, 2)};
  }
};

struct RayColumns {
  Reals origins;
  Reals directions;
  Reals limits;

  explicit RayColumns(const Batch& rays)
      : origins(Reals::of(rays, 0)), directions(Reals::of(rays, 1)), limits(Reals::of(rays, 2)) {}

  VOXHOOD_HD Ray operator[](std::size_t row) const {
    return {origins.vector(row), directions.vector(row), limits.number(row)};
  }
};

template <class Scalar>
struct SampleStep {
  FieldView field;
  detail::Locations points;
  float* distances;
  Float3* gradients;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const FieldSample sample = field.sample(points.element<Scalar, detail::Caching::once>(index));
    distances[index] = sample.distance;
    gradients[index] = sample.gradient;
  }
};

/// The CPU is faster with many points at a time.
void sample_in_batches(const FieldView& field, const detail::Locations& points, float* distances,
                       Float3* gradients) {
  constexpr std::size_t kBatch = 512;
  detail::parallel_chunks(points.array.count, kBatch, [&](std::size_t begin, std::size_t end) {
    detail::Locations batch = points;
    batch.array.first = points.array.at<std::byte>(begin);
    batch.array.count = end - begin;
    std::array<FieldSample, kBatch> samples;
    detail::sample_on_cpu(field, batch, samples.data());
    for (std::size_t index = begin; index < end; ++index) {
      distances[index] = samples[index - begin].distance;
      gradients[index] = samples[index - begin].gradient;
    }
  });
}

struct FieldClosestStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  FieldView field;
  Reals points;
  FloatColumns hits;

  VOXHOOD_HD void operator()(std::size_t index) const {
    hits.put(index, closest_point(field, points.vector(index)));
  }
};

struct FieldRayStep {
  static constexpr std::uint32_t kResidentBlocks = 12;

  FieldView field;
  RayColumns rays;
  FloatColumns hits;

  VOXHOOD_HD void operator()(std::size_t index) const { hits.put(index, cast_ray(field, rays[index])); }
};

struct VoxelDistanceStep {
  FieldView field;
  const Int3* voxels;
  float* distances;

  VOXHOOD_HD void operator()(std::size_t index) const {
    distances[index] = field.distance_at_voxel(voxels[index]);
  }
};

struct TriangleColumns {
  float* distances;
  Float3* points;
  std::uint32_t* triangles;
  Float3* weights;
  std::uint32_t* instances;

  TriangleColumns(const Call& call, const Shape& shape, TriangleExtras extras)
      : distances(call.result<float>(shape).data()),
        points(call.result<Float3>(shape).data()),
        triangles(call.result<std::uint32_t>(shape).data()),
        weights(extras.has_weights ? call.result<Float3>(shape).data() : nullptr),
        instances(extras.has_instances ? call.result<std::uint32_t>(shape).data() : nullptr) {}

  VOXHOOD_HD void put(std::size_t index, const TriangleHit& hit) const {
    distances[index] = hit ? hit.distance : HUGE_VALF;
    points[index] = hit.point;
    triangles[index] = hit.triangle;
    if (weights != nullptr) weights[index] = {hit ? 1 - hit.u - hit.v : 0, hit.u, hit.v};
    if (instances != nullptr) instances[index] = hit.instance_id;
  }
};

struct TriangleClosestStep {
  static constexpr std::uint32_t kResidentBlocks = detail::triangles::kResidentClosestBlocks;

  TriangleView triangles;
  Reals centers;
  Reals radii;
  TriangleColumns hits;

  VOXHOOD_HD void operator()(std::size_t index) const {
    hits.put(index, closest_point(triangles, Sphere{centers.vector(index), radii.number(index)}));
  }
};

struct TriangleRayStep {
  static constexpr std::uint32_t kResidentBlocks = detail::triangles::kResidentRayBlocks;

  TriangleView triangles;
  RayColumns rays;
  TriangleColumns hits;

  VOXHOOD_HD void operator()(std::size_t index) const { hits.put(index, cast_ray(triangles, rays[index])); }
};

struct AnyTriangleStep {
  static constexpr std::uint32_t kResidentBlocks = detail::triangles::kResidentRayBlocks;

  TriangleView triangles;
  RayColumns rays;
  std::uint8_t* answers;

  VOXHOOD_HD void operator()(std::size_t index) const {
    answers[index] = ray_hits(triangles, rays[index]) ? 1 : 0;
  }
};

}  // namespace

void add_samples(const Call& call, const FieldView& field, const Batch& points) {
  const detail::Locations locations{field.space(), points.reals(0, Gaps::repeats), true};
  float* const distances = call.result<float>(points.shape()).data();
  Float3* const gradients = call.result<Float3>(points.shape()).data();
  if (call.context().backend() == Backend::cpu) {
    sample_in_batches(field, locations, distances, gradients);
  } else if (locations.has_floats()) {
    detail::for_each(call.context(), points.size(),
                     SampleStep<float>{field, locations, distances, gradients});
  } else {
    detail::for_each(call.context(), points.size(),
                     SampleStep<double>{field, locations, distances, gradients});
  }
}

void add_closest_points(const Call& call, const FieldView& field, const Batch& points) {
  detail::for_each(call.context(), points.size(),
                   FieldClosestStep{field, Reals::of(points, 0), {call, points.shape()}});
}

void add_ray_hits(const Call& call, const FieldView& field, const Batch& rays) {
  detail::for_each(call.context(), rays.size(), FieldRayStep{field, RayColumns(rays), {call, rays.shape()}});
}

void write_voxel_distances(const Call& call, const FieldView& field, std::span<const Int3> voxels,
                           float* distances) {
  detail::for_each(call.context(), voxels.size(), VoxelDistanceStep{field, voxels.data(), distances});
}

void add_closest_points(const Call& call, const TriangleView& triangles, const Batch& spheres,
                        TriangleExtras extras) {
  const TriangleClosestStep step{
      triangles, Reals::of(spheres, 0), Reals::of(spheres, 1), {call, spheres.shape(), extras}};
  detail::for_each(call.context(), spheres.size(), step);
}

void add_ray_hits(const Call& call, const TriangleView& triangles, const Batch& rays, TriangleExtras extras) {
  detail::for_each(call.context(), rays.size(),
                   TriangleRayStep{triangles, RayColumns(rays), {call, rays.shape(), extras}});
}

void add_whether_rays_hit(const Call& call, const TriangleView& triangles, const Batch& rays) {
  detail::for_each(call.context(), rays.size(),
                   AnyTriangleStep{triangles, RayColumns(rays), call.flags(rays.shape()).data()});
}

}  // namespace voxhood::python
