#include "pieces.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

/// Times the calls on one grid. Each search must account for all voxels and moments, and is held against the
/// CPU's unless the grid is very large.
class PieceTimer {
 public:
  PieceTimer(std::string name, const Grid& grid, const Stopwatch& stopwatch, Section& section)
      : name_(std::move(name)),
        grid_(&grid),
        stopwatch_(&stopwatch),
        section_(&section),
        stream_(stopwatch.machine->stream()),
        table_(statistics(grid, stream_)) {
    time_search(Adjacency::corners);
    time_search(Adjacency::faces);
    time_moments();
  }

  void time_graph() {
    const Work graph =
        stopwatch_->machine->as_graph([&] { finder_.find_async(*grid_, Adjacency::faces, stream_); });
    if (!graph) return;
    const Timing& timing = time("faces, as a graph", table_.voxels, "voxels", graph);
    require_right(finder_.read(stream_) == pieces_, timing);
  }

  void time_lookups(std::size_t count) {
    if (pieces_.empty()) return;
    std::mt19937 random(2);
    const auto between = [&](std::int32_t low, std::int32_t high) {
      return std::uniform_int_distribution(low, high)(random);
    };
    std::vector<Int3> voxels(count);
    const Int3 low = table_.min_voxel;
    const Int3 high = table_.max_voxel;
    for (Int3& voxel : voxels) {
      voxel = {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }
    const Buffer<Int3> queries(voxels, grid_->memory(), stream_);
    Buffer<std::uint32_t> answers(count, grid_->memory(), stream_);
    const Timing& timing = time("pieces of random voxels", count, "lookups",
                                [&] { finder_.pieces_of_voxels_async(queries, answers, stream_); });
    const auto agree = [](std::uint32_t piece, std::uint8_t is_set) {
      return (piece != kNoPiece) == (is_set != 0);
    };
    require_right(
        std::ranges::equal(answers.download(stream_), contains_voxels(*grid_, voxels, stream_), agree),
        timing);
  }

  /// The piece of the median size.
  void time_split() {
    if (pieces_.empty()) return;
    const auto piece = static_cast<std::uint32_t>((pieces_.size() - 1) / 2);
    const std::uint64_t voxels = pieces_[piece].voxels;
    Grid result = finder_.split(*grid_, piece, stream_);
    const MassProperties expected = finder_.mass_properties(stream_)[piece];
    const auto check = [&](const Timing& timing) {
      require_right(count_shared_voxels(result, *grid_, stream_) == voxels &&
                        mass_properties(result, stream_) == expected,
                    timing);
    };
    check(time("split one off", voxels, "voxels",
               [&] { finder_.split_async(result, *grid_, piece, stream_); }));
    check(time("split one into a new grid", voxels, "voxels",
               [&] { result = finder_.split(*grid_, piece, stream_); }));
  }

 private:
  Timing& time(const std::string& what, std::size_t amount, const char* unit, const Work& work) {
    return section_->timings.emplace_back(stopwatch_->time(name_ + ": " + what, amount, unit, work));
  }

  void time_search(Adjacency adjacency) {
    constexpr std::uint32_t kMostCheckedBricks = 2'000'000;
    const std::size_t count = finder_.find(*grid_, adjacency, stream_).size();
    Timing& timing =
        time((adjacency == Adjacency::faces ? "faces, " : "corners, ") + std::to_string(count) + " pieces",
             table_.voxels, "voxels", [&] { finder_.find_async(*grid_, adjacency, stream_); });
    timing.footprint = {table_.bricks, table_.bytes, finder_.scratch_bytes()};
    pieces_ = finder_.read(stream_);
    std::uint64_t voxels = 0;
    for (const Piece& piece : pieces_) voxels += piece.voxels;
    require_right(pieces_.size() == count && voxels == table_.voxels, timing);
    if (grid_->backend() == Backend::cpu || table_.bricks > kMostCheckedBricks) return;
    require_right(
        pieces_ == PieceFinder().find(grid_->copy_to(default_memory(Backend::cpu), stream_), adjacency),
        timing);
  }

  /// The two sums share no method but that for one brick.
  void time_moments() {
    Buffer<Moments> whole(1, grid_->memory(), stream_);
    Buffer<Moments> parts(pieces_.size(), grid_->memory(), stream_);
    time("moments of the grid", table_.voxels, "voxels",
         [&] { sum_moments_async(*grid_, whole.data(), stream_); });
    const Timing& timing = time("moments of each piece", table_.voxels, "voxels",
                                [&] { finder_.sum_moments_async(parts, stream_); });
    const std::vector<Moments> each = parts.download(stream_);
    const Moments sum = std::accumulate(each.begin(), each.end(), Moments{});
    require_right(sum == whole.download(stream_).front() &&
                      sum.properties({}).volume == static_cast<double>(table_.voxels),
                  timing);
  }

  std::string name_;
  const Grid* grid_;
  const Stopwatch* stopwatch_;
  Section* section_;
  Stream stream_;
  Statistics table_;
  PieceFinder finder_;
  std::vector<Piece> pieces_;
};

/// Carves seven slabs, each one voxel thick, across each axis.
void cut_into_blocks(Grid& grid, std::int32_t resolution) {
  const GridSpace& space = grid.space();
  const auto slab = [&](Int3 low, Int3 high) {
    const auto corner = [&](Int3 at) {
      return Double3{space.origin.x + at.x * space.voxel_size, space.origin.y + at.y * space.voxel_size,
                     space.origin.z + at.z * space.voxel_size};
    };
    return Box{corner(low), corner(high)};
  };
  Editor editor;
  for (std::int32_t cut = 1; cut < 8; ++cut) {
    const std::int32_t at = resolution * cut / 8 + 1;
    editor.carve(grid, slab({at, 0, 0}, {at + 1, resolution, resolution}));
    editor.carve(grid, slab({0, at, 0}, {resolution, at + 1, resolution}));
    editor.carve(grid, slab({0, 0, at}, {resolution, resolution, at + 1}));
  }
}

/// Up to `count` voxels at even coordinates, so that no two touch.
Grid dust_in_cube(std::size_t count, std::int32_t side, Backend backend) {
  std::mt19937 random(1);
  std::uniform_int_distribution<std::int32_t> half(0, side / 2);
  std::vector<Int3> voxels(count);
  for (Int3& voxel : voxels) voxel = {2 * half(random), 2 * half(random), 2 * half(random)};
  Grid grid({.backend = backend});
  Voxelizer().build_voxels(grid, voxels);
  return grid;
}

}  // namespace

Section time_pieces(const Subject& subject, const Stopwatch& stopwatch) {
  constexpr std::size_t kMostRepeats = 20;
  constexpr std::int32_t kHighestResolution = 4096;
  const Stopwatch brief{stopwatch.machine, std::min(stopwatch.repeats, kMostRepeats)};
  const Backend backend = stopwatch.machine->backend();
  Section section{"pieces of " + subject.title()};
  const auto solid_of = [&](const Subject& of) {
    return voxelize({of.vertices, of.indices}, {.space = of.space, .mode = Mode::solid, .backend = backend});
  };
  const auto time_solid_at = [&](std::int32_t resolution) {
    const Grid solid = solid_of(rescaled(subject, resolution));
    PieceTimer("solid at " + std::to_string(resolution), solid, brief, section).time_graph();
  };
  time_solid_at((subject.resolution + 3) / 4);
  time_solid_at(subject.resolution);
  if (backend != Backend::cpu && 4 * subject.resolution <= kHighestResolution) {
    time_solid_at(4 * subject.resolution);
  }

  const Grid surface = subject.voxelized(backend);
  PieceTimer("surface", surface, brief, section).time_split();

  const std::int32_t side = std::min(subject.resolution, 1024);
  const std::size_t count = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
  Grid cut = solid_of(subject);
  cut_into_blocks(cut, subject.resolution);
  PieceTimer blocks("cut solid", cut, brief, section);
  blocks.time_lookups(count);
  blocks.time_split();

  const Grid dust = dust_in_cube(count, side, backend);
  PieceTimer("dust", dust, brief, section).time_split();
  return section;
}

}  // namespace voxhood::bench
