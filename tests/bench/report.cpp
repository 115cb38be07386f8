#include "report.hpp"

#include <cstdio>

namespace voxhood::bench {
namespace {

using Json = nlohmann::ordered_json;

Json print_timings(const std::vector<Timing>& timings) {
  std::printf("  %-44s %10s %10s %5s %10s\n", "", "median ms", "p99 ms", "runs", "G/s");
  Json rows = Json::array();
  for (const Timing& timing : timings) {
    std::printf("  %-44s %10.4f %10.4f %5zu %10.3f %s\n", timing.name.c_str(), timing.median_ms,
                timing.p99_ms, timing.runs, timing.billions_per_second(), timing.unit.c_str());
    rows.push_back({{"name", timing.name},
                    {"median_ms", timing.median_ms},
                    {"p99_ms", timing.p99_ms},
                    {"runs", timing.runs},
                    {"billions_per_second", timing.billions_per_second()},
                    {"unit", timing.unit}});
  }
  std::fflush(stdout);
  return rows;
}

}  // namespace

Report::Report(const Machine& machine)
    : json_{{"machine", machine.name()},
            {"backend", name_of(machine.backend())},
            {"ceilings", Json::array()},
            {"scenes", Json::array()}} {
  std::printf("%s\n", machine.name().c_str());
}

void Report::add_ceilings(const std::vector<Timing>& timings) {
  std::printf("\nceilings\n");
  json_["ceilings"] = print_timings(timings);
}

void Report::add_scene(const Scene& scene, const SceneResult& result) {
  const Statistics& table = result.table;
  const auto per_voxel = [&](std::size_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(table.voxels);
  };
  std::printf("\n%s at %d: %zu triangles, %llu voxels, load %.3f\n", scene.name.c_str(), scene.resolution,
              scene.indices.size() / 3, static_cast<unsigned long long>(table.voxels), table.load_factor);
  std::printf("  bytes a voxel: %.3f table, %.3f with its spare capacity, %.3f scratch\n",
              per_voxel(table.bytes), per_voxel(table.reserved_bytes), per_voxel(result.scratch_bytes));
  json_["scenes"].push_back({{"name", scene.name},
                             {"resolution", scene.resolution},
                             {"triangles", scene.indices.size() / 3},
                             {"voxels", table.voxels},
                             {"load_factor", table.load_factor},
                             {"bytes", table.bytes},
                             {"reserved_bytes", table.reserved_bytes},
                             {"scratch_bytes", result.scratch_bytes},
                             {"timings", print_timings(result.timings)}});
}

}  // namespace voxhood::bench
