#include "baseline_job.hpp"

#include "voxhood/baselines/voxel_table.hpp"
#include "voxhood/statistics.hpp"

namespace voxhood::view {
namespace {

/// A baseline has no levels, so it needs a brick for all of a solid's interior.
constexpr std::uint64_t kMostVoxels = 300'000'000;

}  // namespace

BaselineJob::BaselineJob(const Grid& grid, double load_factor) {
  Grid copy = grid.copy_to(default_memory(Backend::cpu));
  if (copy.view().voxel_count() > kMostVoxels) {
    throw Error("the baselines are built for up to " + std::to_string(kMostVoxels / 1'000'000) +
                " million voxels; lower the resolution");
  }
  result_ = std::async(std::launch::async,
                       [this, own = std::move(copy), load_factor] { return build(own, load_factor); });
}

BaselineJob::~BaselineJob() { cancel(); }

bool BaselineJob::is_done() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

BuiltTables BaselineJob::build(const Grid& grid, double load_factor) {
  using baselines::Method;
  const auto on_progress = [this](double share) {
    if (is_cancelled_) throw Error("cancelled");
    progress_ = static_cast<float>(share);
  };
  const auto built = [&](Method method) {
    on_progress(progress_);
    const baselines::VoxelTable table(
        grid, baselines::Cells::bricks,
        {.method = method, .load_factor = load_factor, .backend = Backend::cpu, .on_progress = on_progress});
    return BuiltTable{1000 * table.build_seconds(), table.bytes(),
                      method == Method::robin_hood ? std::vector<std::uint32_t>() : glsl_block(table)};
  };
  // The first build also starts this thread's OpenMP team.
  std::ignore = built(Method::linear_probing);
  BuiltTables tables{built(Method::robin_hood), built(Method::perfect), built(Method::linear_probing)};
  // Rays read the grid's own table, with its coarser levels. Its index serves only the attributes.
  const Statistics own = statistics(grid);
  tables.front().bytes = own.bytes - own.slots * sizeof(std::uint32_t);
  return tables;
}

}  // namespace voxhood::view
