#include "voxelize/solid/repair.hpp"

#include "exec/stages.hpp"
#include "raster/rasterize.hpp"
#include "voxelize/solid/edges.hpp"
#include "voxelize/solid/find_rims.hpp"
#include "voxelize/solid/flood.hpp"
#include "voxelize/solid/orientation.hpp"
#include "voxelize/solid/parts.hpp"
#include "voxelize/solid/suspects.hpp"
#include "voxelize/solid/wall_pass.hpp"
#include "voxelize/solid/welds.hpp"

namespace voxhood::detail {
namespace {

/// Zeroes scratch memory, which starts and ends at multiples of 16 bytes.
class ZeroStep {
 public:
  explicit ZeroStep(std::span<std::byte> bytes)
      : words_(reinterpret_cast<Word*>(bytes.data())), count_(bytes.size() / sizeof(Word)) {}

  /// A stage counts in 32 bits, so a step may have to take several words.
  VOXHOOD_HD void run() const { run_stage(static_cast<std::uint32_t>(smaller(count_, kMaxSteps)), *this); }

  VOXHOOD_HD void operator()(std::uint32_t first) const {
    for (std::size_t index = first; index < count_; index += kMaxSteps) words_[index] = {};
  }

 private:
  static constexpr std::size_t kMaxSteps = std::size_t{1} << 30;

  struct alignas(16) Word {
    std::uint64_t halves[2];
  };

  Word* words_;
  std::size_t count_;
};

struct RepairScript {
  RimJob job;
  EdgeSlot* seen;
  std::uint32_t* sampled_corners;
  ZeroStep zero_tables;
  ZeroStep zero_walls;

  VOXHOOD_HD void operator()() const {
    const std::uint32_t faces = job.build.work().footprints();
    if (faces == 0 || !is_damaged(faces)) return;
    zero_tables.run();
    run_stage(3 * faces, ListEdgesStep{job});
    run_stage(faces, ListIrregularStep{job});
    const std::uint32_t irregular = job.counters().irregular_faces;
    run_both(irregular, FindDoublesStep{job}, faces, JoinPartsStep{job});
    run_stage(3 * irregular, AtIrregularCorners<FindTwistsStep>{{job}});
    if (job.counters().has_twists != 0) {
      run_stage(faces, [&](std::uint32_t face) { job.sides[face] = {}; });
      run_stage(3 * faces, JoinSidesStep{job});
      run_stage(faces, VoteStep{job});
      run_stage(faces, TurnStep{job});
    }
    run_stage(3 * irregular, AtIrregularCorners<FindRimsStep>{{job}});
    const std::uint32_t rims = job.counters().rims;
    if (rims <= job.rim_limit) close_holes(faces, rims);
    run_stage(1, [&](std::uint32_t /*index*/) {
      const std::uint64_t needed =
          std::uint64_t{RepairLimits::kCapacityPerRim} * larger(rims, job.counters().caps);
      job.build.table.counters->min_capacity =
          static_cast<std::uint32_t>(smaller<std::uint64_t>(needed, ~0U));
    });
    if (job.counters().has(Wall::of_sheet)) zero_walls.run();
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool is_damaged(std::uint32_t faces) const {
    if (job.build.counters->openness != 0 || job.build.counters->is_double_sided()) return true;
    const EdgeSample sample = EdgeSample::for_faces(faces);
    const bool is_listed = sample.thinning > 1;
    if (is_listed) run_stage(sample.thinned_corners(), ListSampleStep{job, sample, sampled_corners});
    const std::uint32_t count = is_listed ? job.counters().sampled_corners : sample.corners;
    const FindSuspectsStep find_suspects{job, {seen, count + 1}};
    run_stage(count + 1, [&](std::uint32_t slot) { seen[slot] = {}; });
    run_stage(count, [&](std::uint32_t index) {
      if (is_listed || sample.has(job, index)) find_suspects(is_listed ? sampled_corners[index] : index);
    });
    return job.counters().is_suspect != 0 || job.counters().folds > sample.max_stray_folds();
  }

  VOXHOOD_HD void close_holes(std::uint32_t faces, std::uint32_t rims) const {
    run_stage(2 * rims, WeldStep{{job}});
    run_stage(2 * rims, MoveEndsStep{{job}});
    run_stage(2 * rims, JoinRimsStep{job});
    run_stage(rims, MeasureLoopsStep{job});
    run_both(rims, ZipSlitsStep{job}, faces, GatherFaultsStep{job});
    const MeasureFacesStep measure_faces{job, faces};
    run_both(kCapsPerEdge * rims, MeasureCapsStep{{job}}, measure_faces.steps(), measure_faces);
    run_both(kCapsPerEdge * rims, AddCapsStep{{job}}, faces, AssignRolesStep{job});
  }

  /// Two independent steps share a stage, which saves a barrier.
  template <class First, class Second>
  VOXHOOD_HD static void run_both(std::uint32_t first_count, const First& first, std::uint32_t second_count,
                                  const Second& second) {
    run_stage(first_count + second_count,
              [&](std::uint32_t index) { index < first_count ? first(index) : second(index - first_count); });
  }
};

}  // namespace

void repair_mesh(const Context& context, const BuildJob& job, const SolidArrays& arrays) {
  const RepairLimits limits = RepairLimits::of(job.triangles.count(), job.table.limits.capacity);
  const RimJob rims{{job,
                     {arrays.face_slots, limits.face_slots()},
                     {arrays.edges, limits.edges()},
                     arrays.faces,
                     arrays.irregular_faces,
                     arrays.sides,
                     arrays.part_links,
                     arrays.parts},
                    {arrays.joints, limits.joints()},
                    {arrays.cells, limits.cells()},
                    arrays.rims,
                    limits.rims,
                    limits.caps};
  run_script(context, std::size_t{3} * limits.triangles,
             RepairScript{rims, arrays.seen, arrays.sampled_corners, ZeroStep(arrays.repair_tables),
                          ZeroStep(arrays.walls)});
}

void find_sealed_space(const Context& context, const BuildJob& job, const SolidArrays& arrays) {
  auto* const walls = reinterpret_cast<BrickWalls*>(arrays.walls.data());
  rasterize(context, WallPass{job, walls});
  run_script(context, job.table.scratch.slot_count(),
             FloodScript{job, walls, arrays.region_links, arrays.seals});
}

}  // namespace voxhood::detail
