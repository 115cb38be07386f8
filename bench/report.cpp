#include "report.hpp"

#include <cstdio>

namespace voxhood::bench {
namespace {

double mean_of(std::span<const std::uint32_t> histogram) {
  double total = 0;
  double count = 0;
  for (std::size_t value = 0; value < histogram.size(); ++value) {
    total += static_cast<double>(value) * histogram[value];
    count += histogram[value];
  }
  return count == 0 ? 0 : total / count;
}

using Json = nlohmann::ordered_json;

Json json_of(const Timing& timing) {
  Json row{{"name", timing.name},
           {"median_ms", timing.median_ms},
           {"p99_ms", timing.p99_ms},
           {"runs", timing.runs},
           {"billions_per_second", timing.billions_per_second()},
           {"unit", timing.unit}};
  if (const auto& used = timing.footprint) {
    row.update({{"bricks", used->bricks}, {"bytes", used->bytes}, {"scratch_bytes", used->scratch_bytes}});
  }
  return row;
}

Json print_timings(const std::vector<Timing>& timings) {
  std::printf("  %-54s %10s %10s %5s %10s\n", "", "median ms", "p99 ms", "runs", "G/s");
  Json rows = Json::array();
  for (const Timing& timing : timings) {
    std::printf("  %-54s %10.4f %10.4f %5zu %10.3f %s", timing.name.c_str(), timing.median_ms, timing.p99_ms,
                timing.runs, timing.billions_per_second(), timing.unit.c_str());
    if (const auto& used = timing.footprint) {
      if (used->bricks > 0) std::printf("; %zu bricks", used->bricks);
      std::printf("; %.2f MB, %.1f MB scratch", static_cast<double>(used->bytes) / 1e6,
                  static_cast<double>(used->scratch_bytes) / 1e6);
    }
    std::printf("\n");
    rows.push_back(json_of(timing));
  }
  std::fflush(stdout);
  return rows;
}

void print_reads(const std::vector<std::uint32_t>& histogram) {
  if (!histogram.empty()) std::printf(" %6.2f %5zu", mean_of(histogram), histogram.size() - 1);
}

}  // namespace

Report::Report(const Machine& machine)
    : json_{{"machine", machine.name()},
            {"backend", name_of(machine.backend())},
            {"ceilings", Json::array()},
            {"meshes", Json::array()}} {
  std::printf("%s\n", machine.name().c_str());
}

void Report::add_ceilings(const std::vector<Timing>& timings) {
  std::printf("\nceilings\n");
  json_["ceilings"] = print_timings(timings);
}

void Report::add_subject(const Subject& subject, const SubjectResult& result) {
  const Statistics& table = result.table;
  const auto per_voxel = [&](std::size_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(table.voxels);
  };
  std::printf("\n%s at %d: %zu triangles, %llu voxels, load %.3f\n", subject.name.c_str(), subject.resolution,
              subject.indices.size() / 3, static_cast<unsigned long long>(table.voxels), table.load_factor);
  std::printf("  bytes a voxel: %.3f table, %.3f with its spare capacity, %.3f scratch\n",
              per_voxel(table.bytes), per_voxel(table.reserved_bytes), per_voxel(result.scratch_bytes));
  json_["meshes"].push_back({{"name", subject.name},
                             {"resolution", subject.resolution},
                             {"triangles", subject.indices.size() / 3},
                             {"voxels", table.voxels},
                             {"load_factor", table.load_factor},
                             {"bytes", table.bytes},
                             {"reserved_bytes", table.reserved_bytes},
                             {"scratch_bytes", result.scratch_bytes},
                             {"timings", print_timings(result.timings)}});
}

void Report::add_race(const Race& race) {
  std::printf("\n%s: %zu pairs of %zu bytes; rates in G/s, reads as mean and most\n", race.keys.c_str(),
              race.count, race.pair_bytes);
  std::printf("  %-30s %5s %10s %8s %8s %8s %12s %12s\n", "", "load", "bytes/key", "build", "hit", "miss",
              "hit reads", "miss reads");
  Json rows = Json::array();
  for (const RaceRow& row : race.rows) {
    std::printf("  %-30s %5s %10.2f %8.4f %8.3f %8.3f", row.method.c_str(),
                row.load > 0 ? std::to_string(row.load).substr(0, 4).c_str() : "",
                static_cast<double>(row.bytes) / static_cast<double>(race.count),
                row.build.billions_per_second(), row.hit.billions_per_second(),
                row.miss.billions_per_second());
    print_reads(row.hit_reads);
    print_reads(row.miss_reads);
    std::printf("\n");
    rows.push_back({{"method", row.method},
                    {"load_factor", row.load > 0 ? Json(row.load) : Json()},
                    {"bytes", row.bytes},
                    {"build", json_of(row.build)},
                    {"hit", json_of(row.hit)},
                    {"miss", json_of(row.miss)},
                    {"hit_reads", row.hit_reads},
                    {"miss_reads", row.miss_reads}});
  }
  std::fflush(stdout);
  json_["races"].push_back(
      {{"keys", race.keys}, {"count", race.count}, {"pair_bytes", race.pair_bytes}, {"rows", rows}});
}

void Report::add_section(const Section& section) {
  std::printf("\n%s\n", section.title.c_str());
  json_["sections"].push_back({{"title", section.title}, {"timings", print_timings(section.timings)}});
}

}  // namespace voxhood::bench
