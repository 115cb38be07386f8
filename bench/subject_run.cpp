#include "subject_run.hpp"

#include <algorithm>
#include <iterator>

#include "query_sets.hpp"
#include "voxhood/voxhood.hpp"

#ifdef VOXHOOD_WITH_OPENVDB
#include "openvdb_peer.hpp"
#endif

namespace voxhood::bench {
namespace {

class SubjectRun {
 public:
  SubjectRun(const Subject& subject, double load_factor, const Stopwatch& stopwatch)
      : subject_(&subject),
        stopwatch_(stopwatch),
        stream_(stopwatch.machine->stream()),
        settings_{
            .space = subject.space, .load_factor = load_factor, .backend = stopwatch.machine->backend()},
        grid_(settings_),
        vertices_(subject.vertices, grid_.memory()),
        indices_(subject.indices, grid_.memory()) {
    // The capacity is what a user gets: the one that the blocking build finds.
    voxelizer_.build(grid_, {vertices_, indices_}, {}, stream_);
    result_.table = statistics(grid_, stream_);
    result_.scratch_bytes = voxelizer_.scratch_bytes();
  }

  [[nodiscard]] const SubjectResult& result() const { return result_; }
  [[nodiscard]] std::vector<Int3> voxels() const { return list_voxels(grid_, stream_); }

  void time_rebuild() {
    // The oracle runs on the CPU, with the triangles reversed.
    GridSettings on_cpu = settings_;
    on_cpu.backend = Backend::cpu;
    on_cpu.capacity = result_.table.bricks;
    const std::vector<std::uint32_t> reversed(subject_->indices.rbegin(), subject_->indices.rend());
    const std::uint64_t digest = statistics(voxelize({subject_->vertices, reversed}, on_cpu)).digest;

    const auto time_checked = [&](const char* name, const Work& work) {
      voxelizer_.build(grid_, {}, {}, stream_);
      const Timing& timing = time(name, result_.table.voxels, "voxels", work);
      require_right(statistics(grid_, stream_).digest == digest, timing);
    };
    const Work rebuild = [&] { voxelizer_.build_async(grid_, {vertices_, indices_}, {}, stream_); };
    time_checked("rebuild", rebuild);
    if (const Work graph = stopwatch_.machine->as_graph(rebuild)) time_checked("rebuild, as a graph", graph);
  }

  void time_voxel_lookups(const QuerySet& set) {
    const Buffer<Int3> queries(set.queries, grid_.memory());
    time_lookups("voxels " + set.name, set.answers, [&](std::span<std::uint8_t> answers) {
      contains_voxels_async(grid_, queries, answers, stream_);
    });
  }

  void time_point_lookups(const QuerySet& set, const VoxelList& list) {
    std::vector<Float3> points;
    std::vector<Int3> voxels;
    voxels.reserve(set.queries.size());
    for (const Int3& voxel : set.queries) {
      voxels.push_back(grid_.space().voxel_at(points.emplace_back(rounded(grid_.space().center_of(voxel)))));
    }
    const Buffer<Float3> queries(points, grid_.memory());
    time_lookups("points " + set.name, list.answers_to(voxels), [&](std::span<std::uint8_t> answers) {
      contains_points_async(grid_, queries, answers, stream_);
    });
  }

  void time_collision(const VoxelList& list) {
    const double step = subject_->space.voxel_size * subject_->resolution / 16;
    const Grid moved =
        voxelize({vertices_, indices_}, settings_, Transform::translation({step, step / 2, 0}), stream_);
    const VoxelList moved_list(list_voxels(moved, stream_));
    std::vector<Int3> shared;
    std::set_intersection(list.voxels().begin(), list.voxels().end(), moved_list.voxels().begin(),
                          moved_list.voxels().end(), std::back_inserter(shared));

    Buffer<std::uint64_t> count(1, grid_.memory());
    const Timing& counting = time("count shared with a moved copy", list.voxels().size(), "voxels",
                                  [&] { count_shared_voxels_async(grid_, moved, count.data(), stream_); });
    require_right(count.download().front() == shared.size(), counting);
    time_listing("list shared with a moved copy", shared, [&](std::span<Int3> output) {
      list_shared_voxels_async(grid_, moved, output, count.data(), stream_);
    });
    time_listing("list all voxels", list.voxels(),
                 [&](std::span<Int3> output) { list_voxels_async(grid_, output, count.data(), stream_); });
  }

 private:
  const Timing& time(std::string name, std::size_t amount, std::string unit, const Work& work) {
    return result_.timings.emplace_back(stopwatch_.time(std::move(name), amount, std::move(unit), work));
  }

  template <class LookUp>
  void time_lookups(std::string name, const std::vector<std::uint8_t>& expected, LookUp look_up) {
    Buffer<std::uint8_t> answers(std::vector<std::uint8_t>(expected.size(), 2), grid_.memory());
    const Timing& timing = time(std::move(name), expected.size(), "lookups", [&] { look_up(answers); });
    require_right(answers.download() == expected, timing);
  }

  template <class List>
  void time_listing(std::string name, const std::vector<Int3>& expected, List list) {
    Buffer<Int3> output(std::vector<Int3>(expected.size()), grid_.memory());
    const Timing& timing = time(std::move(name), result_.table.voxels, "voxels", [&] { list(output); });
    require_right(VoxelList(output.download()).voxels() == expected, timing);
  }

  const Subject* subject_;
  Stopwatch stopwatch_;
  Stream stream_;
  GridSettings settings_;
  Grid grid_;
  Buffer<Float3> vertices_;
  Buffer<std::uint32_t> indices_;
  Voxelizer voxelizer_;
  SubjectResult result_;
};

}  // namespace

SubjectResult run_subject(const Subject& subject, const SubjectSettings& settings,
                          const Stopwatch& stopwatch) {
  SubjectRun run(subject, settings.load_factor, stopwatch);
  run.time_rebuild();
  const VoxelList list(settings.queries > 0 ? run.voxels() : std::vector<Int3>{});
  std::vector<QuerySet> sets;
  if (settings.queries > 0) {
    sets = make_query_sets(list, run.result().table, settings.queries);
    for (const QuerySet& set : sets) run.time_voxel_lookups(set);
    run.time_point_lookups(sets.front(), list);
    run.time_collision(list);
  }
  SubjectResult result = run.result();
#ifdef VOXHOOD_WITH_OPENVDB
  if (stopwatch.machine->backend() == Backend::cpu) {
    result.timings.push_back(time_openvdb_build(subject, stopwatch));
    for (const QuerySet& set : sets) result.timings.push_back(time_openvdb_lookups(list, set, stopwatch));
  }
#endif
  return result;
}

}  // namespace voxhood::bench
