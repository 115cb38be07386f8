#include "kernels/placed_points.hpp"

#include <algorithm>
#include <cmath>

#include "exec/buffers.hpp"
#include "grid/locations.hpp"
#include "raster/snap.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

constexpr std::size_t kPointsPerRun = 64;

/// A mesh's points, and where its runs start among those of all meshes.
struct MeshRuns {
  detail::StridedArray points;
  Transform transform;
  std::size_t first_run;
  std::size_t first_point;
};

struct Runs {
  const MeshRuns* meshes;
  std::uint32_t mesh_count;

  [[nodiscard]] VOXHOOD_HD std::uint32_t mesh_of(std::size_t run) const {
    return detail::partition_point(mesh_count,
                                   [&, this](std::uint32_t mesh) { return meshes[mesh].first_run <= run; }) -
           1;
  }

  /// Calls visit(number among all points, transformed position).
  template <class Visit>
  VOXHOOD_HD void for_each_point(std::size_t run, Visit visit) const {
    const MeshRuns& mesh = meshes[mesh_of(run)];
    const std::size_t first = (run - mesh.first_run) * kPointsPerRun;
    for (std::size_t index = first; index < detail::smaller(first + kPointsPerRun, mesh.points.count);
         ++index) {
      const Double3 own = mesh.points.scalar_bytes == sizeof(float) ? Double3(*mesh.points.at<Float3>(index))
                                                                    : *mesh.points.at<Double3>(index);
      visit(mesh.first_point + index, Double3(detail::world_coordinate(mesh.transform, own, 0),
                                              detail::world_coordinate(mesh.transform, own, 1),
                                              detail::world_coordinate(mesh.transform, own, 2)));
    }
  }
};

/// It ends with an empty mesh, which holds the totals.
std::vector<MeshRuns> runs_of(std::span<const PlacedPoints> meshes) {
  std::vector<MeshRuns> runs(1);
  for (const auto& [points, transform] : meshes) {
    MeshRuns& last = runs.back();
    last.points = array_of(points);
    last.transform = transform;
    runs.push_back({{},
                    {},
                    last.first_run + detail::divide_up(points.size(), kPointsPerRun),
                    last.first_point + points.size()});
  }
  return runs;
}

Runs uploaded_runs(const Call& call, const std::vector<MeshRuns>& runs) {
  return {call.uploaded(runs).data(), static_cast<std::uint32_t>(runs.size())};
}

VOXHOOD_HD Box no_box() { return {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}; }

VOXHOOD_HD Box around(const Box& a, const Box& b) {
  using detail::larger;
  using detail::smaller;
  return {{smaller(a.min.x, b.min.x), smaller(a.min.y, b.min.y), smaller(a.min.z, b.min.z)},
          {larger(a.max.x, b.max.x), larger(a.max.y, b.max.y), larger(a.max.z, b.max.z)}};
}

struct BoundsStep {
  Runs runs;
  Box* boxes;

  VOXHOOD_HD void operator()(std::size_t run) const {
    Box box = no_box();
    runs.for_each_point(run, [&](std::size_t /*number*/, const Double3& point) {
      if (detail::is_finite(point)) box = around(box, {point, point});
    });
    boxes[run] = box;
  }
};

/// The runs' transforms must end at their meshes' own origins.
struct MoveApartStep {
  Runs runs;
  const MeshSpace* spaces;
  Double3* moved;

  VOXHOOD_HD void operator()(std::size_t run) const {
    const MeshSpace& own = spaces[runs.mesh_of(run)];
    const double scale = detail::kUnitsPerVoxel / own.space.voxel_size;
    const auto move = [&](double offset, std::int32_t shift) {
      // The shift rounds the sum, which must not carry it over to the next unit.
      const double units = std::floor(std::fma(offset, scale, 0.5));
      const double rest = std::fmin(std::fmax(std::fma(offset, scale, -units), -0.4999), 0.4999);
      return (units + rest) / detail::kUnitsPerVoxel + shift;
    };
    runs.for_each_point(run, [&, this](std::size_t number, const Double3& point) {
      moved[number] = {move(point.x, own.shift.x), move(point.y, own.shift.y), move(point.z, own.shift.z)};
    });
  }
};

}  // namespace

std::vector<Box> bounds_of(const Call& call, std::span<const PlacedPoints> meshes) {
  const std::vector<MeshRuns> runs = runs_of(meshes);
  const std::span<Box> boxes = call.scratch<Box>(runs.back().first_run);
  detail::for_each(call.context(), boxes.size(), BoundsStep{uploaded_runs(call, runs), boxes.data()});
  const std::vector<Box> of_runs = detail::download(call.context(), boxes.data(), boxes.size());
  std::vector<Box> of_meshes(meshes.size());
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    of_meshes[mesh] =
        joined(std::span(of_runs).first(runs[mesh + 1].first_run).subspan(runs[mesh].first_run));
  }
  return of_meshes;
}

Box joined(std::span<const Box> boxes) {
  Box all = no_box();
  for (const Box& box : boxes) all = around(all, box);
  return all;
}

std::vector<PointSpan> moved_apart(const Call& call, std::span<const PlacedPoints> meshes,
                                   std::span<const MeshSpace> spaces) {
  std::vector<MeshRuns> runs = runs_of(meshes);
  const std::span<Double3> moved = call.scratch<Double3>(runs.back().first_point);
  std::vector<PointSpan> copies;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    // As in MeshSnapper.
    const Double3& origin = spaces[mesh].space.origin;
    runs[mesh].transform.rows[0][3] -= origin.x;
    runs[mesh].transform.rows[1][3] -= origin.y;
    runs[mesh].transform.rows[2][3] -= origin.z;
    copies.emplace_back(moved.subspan(runs[mesh].first_point, runs[mesh].points.count));
  }
  const std::vector own_spaces(spaces.begin(), spaces.end());
  detail::for_each(call.context(), runs.back().first_run,
                   MoveApartStep{uploaded_runs(call, runs), call.uploaded(own_spaces).data(), moved.data()});
  return copies;
}

}  // namespace voxhood::python
