// The command `intersect`.
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "commands.hpp"
#include "moving_mesh.hpp"
#include "output.hpp"
#include "pair_table.hpp"
#include "progress_line.hpp"
#include "report.hpp"
#include "topology.hpp"
#include "voxhood/triangle_pairs.hpp"
#include "warnings.hpp"

namespace cli {
namespace {

using voxhood::FeaturePair;
using voxhood::TriangleIndex;
using voxhood::TrianglePair;

/// A, and B if there is one.
using Meshes = std::vector<MovingMesh>;

Meshes read_meshes(const IntersectOptions& options) {
  Meshes meshes;
  meshes.emplace_back(options.mesh_a, options.next_a);
  if (options.mesh_b) meshes.emplace_back(*options.mesh_b, options.next_b);
  for (MovingMesh& mesh : meshes) {
    if (options.welds || (!options.never_welds && has_format_that_splits_vertices(mesh.path))) mesh.weld();
  }
  return meshes;
}

void build_index(TriangleIndex& index, const Meshes& meshes, bool is_step) {
  const ProgressLine progress("indexing the triangles");
  std::vector<voxhood::Instance> instances;
  std::vector<voxhood::MeshView> starts;
  std::vector<voxhood::MeshView> ends;
  for (const MovingMesh& mesh : meshes) {
    instances.push_back({.mesh = static_cast<std::uint32_t>(instances.size())});
    starts.push_back(mesh.start());
    ends.push_back(mesh.end());
  }
  const voxhood::Scene scene(starts, instances, index.memory());
  is_step ? index.build_step(scene, voxhood::Scene(ends, instances, index.memory())) : index.build(scene);
}

/// The vertices of each of a pair's two parts.
using PairVertices = std::array<std::span<const std::uint32_t>, 2>;

PairVertices vertices_of(const TrianglePair& pair, std::span<const std::uint32_t> indices) {
  return {indices.subspan(std::size_t{3} * pair.first.triangle, 3),
          indices.subspan(std::size_t{3} * pair.second.triangle, 3)};
}

PairVertices vertices_of(const FeaturePair& pair, std::span<const std::uint32_t> /*indices*/) {
  const std::size_t in_first = pair.kind == voxhood::FeatureKind::vertex_face ? 1 : 2;
  return {std::span(pair.vertices).first(in_first), std::span(pair.vertices).subspan(in_first)};
}

/// Warns of the pairs that --weld would turn into neighbours.
template <class Pair>
void warn_of_seams(const std::vector<Pair>& pairs, const Meshes& meshes, const IntersectOptions& options) {
  const MovingMesh& only = meshes.front();
  if (pairs.empty() || meshes.size() > 1 || only.welded_vertices > 0 || options.never_welds) return;
  const std::vector<std::uint32_t> firsts = first_coincident_vertices(only.mesh, only.next_vertices);
  const auto coincide = [&](std::uint32_t one, std::uint32_t other) { return firsts[one] == firsts[other]; };
  const auto at_seams = std::ranges::count_if(pairs, [&](const Pair& pair) {
    const auto [first, second] = vertices_of(pair, only.mesh.indices);
    return std::ranges::find_first_of(first, second, coincide) != first.end();
  });
  if (at_seams == 0) return;
  warn(only.path + " has separate vertices at equal positions, where " + std::to_string(at_seams) +
       " of the " + std::to_string(pairs.size()) +
       " pairs touch; if those are seams of one surface, use --weld");
}

Report find_intersections(const TriangleIndex& index, const Meshes& meshes, const IntersectOptions& options) {
  const std::vector<TrianglePair> pairs = [&] {
    const ProgressLine progress("finding intersections");
    return voxhood::TrianglePairFinder().intersections(index, {.skips_same_instance = meshes.size() > 1});
  }();
  if (options.output) write_pairs(pairs, *options.output);
  warn_of_seams(pairs, meshes, options);
  return {{"pairs", pairs.size()}};
}

Report find_features(const TriangleIndex& index, const Meshes& meshes, const IntersectOptions& options) {
  const std::vector<FeaturePair> pairs = [&] {
    const ProgressLine progress(options.is_step() ? "finding impacts" : "finding near pairs");
    const voxhood::TrianglePairQuery query{.skips_same_instance = meshes.size() > 1};
    voxhood::TrianglePairFinder finder;
    return options.is_step() ? finder.impacts(index, query) : finder.near_pairs(index, query);
  }();
  if (options.output) {
    write_pairs(pairs, {.time = options.is_step(), .meshes = meshes.size() > 1}, *options.output);
  }
  warn_of_seams(pairs, meshes, options);

  const auto least = [&](float FeaturePair::* field) {
    return rounded_down(std::ranges::min(pairs, {}, field).*field);
  };
  const auto count = [&](voxhood::FeatureKind kind) {
    return std::ranges::count(pairs, kind, &FeaturePair::kind);
  };
  Report report{
      {"pairs", pairs.size()},
      {"vertex_face_pairs", count(voxhood::FeatureKind::vertex_face)},
      {"edge_edge_pairs", count(voxhood::FeatureKind::edge_edge)},
      {"margin", index.margin()},
  };
  if (options.is_step()) {
    report["safe_step"] = pairs.empty() ? 1.0 : least(&FeaturePair::time);
  } else {
    report["min_distance"] = pairs.empty() ? Report() : Report(least(&FeaturePair::distance));
  }
  return report;
}

}  // namespace

void intersect(const IntersectOptions& options) {
  if (options.output) {
    if (!has_extension(*options.output, ".csv")) {
      throw voxhood::Error(*options.output + ": use .csv for pairs");
    }
    require_writable(*options.output);
  }
  // This checks the margin and the back end before any file is read.
  TriangleIndex index({.margin = options.margin.value_or(0), .backend = options.backend});
  const Meshes meshes = read_meshes(options);
  build_index(index, meshes, options.is_step());

  Report report = options.margin || options.is_step() ? find_features(index, meshes, options)
                                                      : find_intersections(index, meshes, options);
  std::size_t welded_vertices = 0;
  for (const MovingMesh& mesh : meshes) welded_vertices += mesh.welded_vertices;
  report["triangles"] = index.size();
  report["welded_vertices"] = welded_vertices;
  report.update(backend_facts(index.backend(), options));
  print(report, options);
}

}  // namespace cli
