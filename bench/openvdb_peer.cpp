#include "openvdb_peer.hpp"

#include <omp.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>
#include <tbb/global_control.h>

namespace voxhood::bench {
namespace {

namespace tools = openvdb::tools;

/// convert(points, triangles, transform) gives the grid. The points are in voxels.
template <class Convert>
Timing time_conversion(const std::string& name, const std::string& unit, const Subject& subject,
                       const Stopwatch& stopwatch, Convert convert) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    static_cast<std::size_t>(omp_get_max_threads()));
  const Double3& origin = subject.space.origin;
  std::vector<openvdb::Vec3s> points;
  points.reserve(subject.vertices.size());
  for (const Float3& vertex : subject.vertices) {
    points.emplace_back(openvdb::Vec3d(vertex.x - origin.x, vertex.y - origin.y, vertex.z - origin.z) /
                        subject.space.voxel_size);
  }
  std::vector<openvdb::Vec3I> triangles;
  for (std::size_t first = 0; first < subject.indices.size(); first += 3) {
    triangles.emplace_back(subject.indices[first], subject.indices[first + 1], subject.indices[first + 2]);
  }
  const auto transform = openvdb::math::Transform::createLinearTransform();

  openvdb::FloatGrid::Ptr grid;
  Timing timing = stopwatch.time(name, 0, unit, [&] { grid = convert(points, triangles, *transform); });
  timing.amount = static_cast<double>(grid->activeVoxelCount());
  const auto is_in_band = [&](std::uint32_t index) {
    return grid->tree().isValueOn(openvdb::Coord::round(points[index]));
  };
  require_right(std::ranges::all_of(subject.indices, is_in_band), timing);
  return timing;
}

}  // namespace

Timing time_openvdb_build(const Subject& subject, const Stopwatch& stopwatch) {
  const auto convert = [](const auto& points, const auto& triangles, const auto& transform) {
    constexpr float kBand = 0.75F;
    constexpr int kFlags = tools::UNSIGNED_DISTANCE_FIELD | tools::DISABLE_INTERSECTING_VOXEL_REMOVAL |
                           tools::DISABLE_RENORMALIZATION | tools::DISABLE_NARROW_BAND_TRIMMING;
    const tools::QuadAndTriangleDataAdapter<openvdb::Vec3s, openvdb::Vec3I> mesh(points, triangles);
    return tools::meshToVolume<openvdb::FloatGrid>(mesh, transform, kBand, kBand, kFlags);
  };
  return time_conversion("OpenVDB: mesh to volume", "voxels", subject, stopwatch, convert);
}

Timing time_openvdb_level_set(const Subject& subject, double band, const Stopwatch& stopwatch) {
  const auto convert = [band](const auto& points, const auto& triangles, const auto& transform) {
    return tools::meshToLevelSet<openvdb::FloatGrid>(transform, points, triangles, static_cast<float>(band));
  };
  return time_conversion("OpenVDB: mesh to level set at " + std::to_string(subject.resolution), "distances",
                         subject, stopwatch, convert);
}

Timing time_openvdb_lookups(const VoxelList& list, const QuerySet& set, const Stopwatch& stopwatch) {
  openvdb::MaskGrid grid;
  auto writer = grid.getAccessor();
  for (const Int3& voxel : list.voxels()) writer.setValueOn({voxel.x, voxel.y, voxel.z});

  std::vector<std::uint8_t> answers(set.queries.size(), 2);
  const Timing timing = stopwatch.time("OpenVDB: voxels " + set.name, answers.size(), "lookups", [&] {
#pragma omp parallel
    {
      const auto reader = grid.getConstUnsafeAccessor();
#pragma omp for schedule(static)
      for (std::size_t index = 0; index < answers.size(); ++index) {
        const Int3& voxel = set.queries[index];
        answers[index] = reader.isValueOn({voxel.x, voxel.y, voxel.z}) ? 1 : 0;
      }
    }
  });
  require_right(answers == set.answers, timing);
  return timing;
}

}  // namespace voxhood::bench
