#include "query_sets.hpp"
#include "race.hpp"
#include "voxhood/baselines/voxel_table.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {

using baselines::Method;

Section race_voxel_lookups(const Subject& subject, std::size_t queries, const RaceSettings& settings,
                           const Stopwatch& stopwatch) {
  Stream stream = stopwatch.machine->stream();
  const Grid grid = subject.voxelized(stopwatch.machine->backend());
  const Statistics table = statistics(grid);
  const std::vector<QuerySet> sets = make_query_sets(VoxelList(list_voxels(grid)), table, queries);
  std::vector<Buffer<Int3>> local_queries;
  local_queries.reserve(sets.size());
  for (const QuerySet& set : sets) local_queries.emplace_back(set.queries, grid.memory());

  Section section{"voxel lookups in " + subject.title()};
  const auto time = [&](const std::string& name, const auto& voxels) {
    for (std::size_t index = 0; index < sets.size(); ++index) {
      Buffer<std::uint8_t> answers(std::vector<std::uint8_t>(queries, 2), grid.memory());
      const Work look_up = [&] { contains_voxels_async(voxels, local_queries[index], answers, stream); };
      section.timings.push_back(stopwatch.time(name + ": " + sets[index].name, queries, "lookups", look_up));
      require_right(answers.download(stream) == sets[index].answers, section.timings.back());
    }
  };
  time("Grid", grid);
  for (const Method method : baselines::kMethods) {
    if (method == Method::perfect_compact || !takes_part(method, table.bricks, settings)) continue;
    time(
        std::string(name_of(method)) + " on bricks",
        baselines::VoxelTable(grid, baselines::Cells::bricks, {.method = method, .backend = grid.backend()}));
  }
  if (takes_part(Method::perfect, table.voxels, settings)) {
    time("perfect hash on voxels",
         baselines::VoxelTable(grid, baselines::Cells::voxels, {.backend = grid.backend()}));
  }
  return section;
}

}  // namespace voxhood::bench
