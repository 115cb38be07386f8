#include "embree_peer.hpp"

#include <omp.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <cmath>
#include <memory>

#include "rays.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

class EmbreeScene {
 public:
  /// A low quality gives the fastest build, and a medium one is the default.
  EmbreeScene(const Subject& subject, RTCBuildQuality quality)
      : device_(rtcNewDevice(("threads=" + std::to_string(omp_get_max_threads())).c_str()), rtcReleaseDevice),
        scene_(rtcNewScene(device_.get()), rtcReleaseScene),
        mesh_(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry) {
    if (!mesh_) throw std::runtime_error("Embree does not start");
    std::ranges::copy(subject.vertices, static_cast<Float3*>(rtcSetNewGeometryBuffer(
                                            mesh_.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                            sizeof(Float3), subject.vertices.size())));
    std::ranges::copy(subject.indices, static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
                                           mesh_.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                           3 * sizeof(std::uint32_t), subject.indices.size() / 3)));
    if (quality == RTC_BUILD_QUALITY_LOW) rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene_.get(), quality);
    rtcSetGeometryBuildQuality(mesh_.get(), quality);
    rtcAttachGeometry(scene_.get(), mesh_.get());
    rebuild();
  }

  void rebuild() {
    rtcUpdateGeometryBuffer(mesh_.get(), RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(mesh_.get());
    rtcCommitScene(scene_.get());
  }

  /// Infinite for a miss.
  [[nodiscard]] float distance_along(const FloatRay& ray) const {
    RTCRayHit query{};
    query.ray = {ray.origin.x,
                 ray.origin.y,
                 ray.origin.z,
                 0,
                 ray.direction.x,
                 ray.direction.y,
                 ray.direction.z,
                 0,
                 INFINITY,
                 ~0U,
                 0,
                 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context{};
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    return query.ray.tfar;
  }

 private:
  Owned<RTCDevice> device_;
  Owned<RTCScene> scene_;
  Owned<RTCGeometry> mesh_;
};

/// Returns the grid.
Grid time_rebuild(const Subject& subject, Mode mode, const Stopwatch& stopwatch, Section& section) {
  const MeshView mesh{subject.vertices, subject.indices};
  Grid grid({.space = subject.space, .mode = mode, .backend = Backend::cpu});
  Voxelizer voxelizer;
  voxelizer.build(grid, mesh);
  const Statistics expected = statistics(grid);
  section.timings.push_back(stopwatch.time(mode == Mode::filled ? "rebuild, filled" : "rebuild",
                                           expected.voxels, "voxels",
                                           [&] { voxelizer.build_async(grid, mesh); }));
  require_right(statistics(grid).digest == expected.digest, section.timings.back());
  return grid;
}

void time_rays(const std::string& name, const std::vector<Ray>& exact, const Grid& grid,
               const EmbreeScene& scene, const Stopwatch& stopwatch, Section& section) {
  std::vector<FloatRay> rays(exact.size());
  std::ranges::transform(exact, rays.begin(), [](const Ray& ray) {
    return FloatRay{rounded(ray.origin), rounded(glm::normalize(point_of(ray.direction)))};
  });
  std::vector<FloatHit> hits(rays.size());
  section.timings.push_back(
      stopwatch.time(name, rays.size(), "rays", [&] { cast_rays_async(grid, rays, hits); }));
  std::vector<float> distances(rays.size());
  section.timings.push_back(stopwatch.time("Embree: " + name, rays.size(), "rays", [&] {
#pragma omp parallel for schedule(dynamic, 2048)
    for (std::ptrdiff_t index = 0; index < std::ssize(rays); ++index) {
      distances[static_cast<std::size_t>(index)] =
          scene.distance_along(rays[static_cast<std::size_t>(index)]);
    }
  }));

  // The voxels cover the triangles, except where snapping has moved an edge that a ray grazes.
  std::size_t late = 0;
  for (std::size_t index = 0; index < rays.size(); ++index) {
    const bool is_in_time = hits[index] && hits[index].distance <= distances[index] + grid.space().voxel_size;
    late += std::isfinite(distances[index]) && !is_in_time ? 1U : 0U;
  }
  require_right(late <= rays.size() / 1000, section.timings.back());
}

}  // namespace

Section time_against_embree(const Subject& subject, std::size_t rays, const Stopwatch& stopwatch) {
  if (stopwatch.machine->backend() != Backend::cpu) throw std::runtime_error("--embree needs --backend cpu");
  Section section{subject.title() + ", against Embree"};
  const Grid grid = time_rebuild(subject, Mode::conservative, stopwatch, section);
  time_rebuild(subject, Mode::filled, stopwatch, section);
  EmbreeScene fastest(subject, RTC_BUILD_QUALITY_LOW);
  section.timings.push_back(stopwatch.time("Embree: fastest build", subject.indices.size() / 3, "triangles",
                                           [&] { fastest.rebuild(); }));

  const EmbreeScene scene(subject, RTC_BUILD_QUALITY_MEDIUM);
  const Statistics table = statistics(grid);
  const Point low = point_of(subject.space.center_of(table.min_voxel));
  const Point high = point_of(subject.space.center_of(table.max_voxel));
  std::mt19937_64 random(1);
  time_rays("camera rays", camera_rays(low, high, rays), grid, scene, stopwatch, section);
  time_rays("random rays", random_rays(low, high, rays, random), grid, scene, stopwatch, section);
  return section;
}

}  // namespace voxhood::bench
