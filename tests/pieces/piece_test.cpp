#include <map>

#include "grid/host_table.hpp"
#include "support/piece_model.hpp"

namespace voxhood::test {
namespace {

/// Holds the pieces, each voxel's piece and all mass properties against the plain methods and the CPU.
void require_pieces(PieceFinder& finder, const Grid& grid, Adjacency adjacency) {
  const std::vector<Int3> voxels = list_voxels(grid);
  const std::vector<std::vector<Int3>> model = flood_fill(voxels, adjacency);
  const std::vector<Piece> found = finder.find(grid, adjacency);
  const std::vector<MassProperties> masses = finder.mass_properties();
  REQUIRE(found.size() == model.size());
  REQUIRE(masses.size() == model.size());
  std::vector<Piece> expected;
  std::vector<Int3> queries;
  std::vector<std::uint32_t> numbers;
  std::size_t wrong_masses = 0;
  for (const std::vector<Int3>& piece : model) {
    if (!are_close(masses[expected.size()], plain_mass(piece, grid.space()))) ++wrong_masses;
    queries.insert(queries.end(), piece.begin(), piece.end());
    numbers.resize(queries.size(), static_cast<std::uint32_t>(expected.size()));
    expected.push_back({piece.size(), box_around(piece).first, box_around(piece).second, piece.front()});
  }
  REQUIRE((found == expected));
  REQUIRE(wrong_masses == 0);
  REQUIRE(are_close(mass_properties(grid), plain_mass(voxels, grid.space())));
  REQUIRE((finder.pieces_of_voxels(queries) == numbers));

  for (Int3& voxel : queries) voxel = {voxel.x + 3, voxel.y - 5, voxel.z + 1};
  std::vector<std::uint8_t> have_piece;
  for (const std::uint32_t number : finder.pieces_of_voxels(queries)) {
    have_piece.push_back(number != kNoPiece ? 1 : 0);
  }
  REQUIRE((have_piece == contains_voxels(grid, queries)));

  if (backend() == Backend::cpu) return;
  const Grid on_cpu = grid.copy_to(default_memory(Backend::cpu));
  PieceFinder oracle;
  oracle.find(on_cpu, adjacency);
  REQUIRE((oracle.mass_properties() == masses));
  REQUIRE((mass_properties(on_cpu) == mass_properties(grid)));
}

Grid grid_with_voxels(const std::vector<Int3>& voxels, const GridSettings& settings = unit_settings()) {
  Grid grid(settings);
  Voxelizer().build_voxels(grid, voxels);
  return grid;
}

/// A solid of whole cells of one level, given by their coordinates from the lowest corner of the range.
Grid solid_of_cells(const std::vector<Int3>& cells, std::uint32_t level) {
  std::map<detail::Order, std::uint64_t> masks;
  for (const Int3& cell : cells) {
    const auto brick = [](std::int32_t coordinate) { return static_cast<std::uint32_t>(coordinate) / 4; };
    masks[detail::BrickKey{brick(cell.x), brick(cell.y), brick(cell.z), level}.order()] |=
        std::uint64_t{1} << detail::cell_index(cell);
  }
  std::map<detail::Order, std::uint64_t> with_ancestors = masks;
  for (const auto& [order, mask] : masks) {
    for (auto key = detail::BrickKey::of_order(order); !key.is_root(); key = key.parent()) {
      with_ancestors[key.parent().order()] |= key.bit_in_parent();
    }
  }
  std::vector<detail::BrickSlot> bricks;
  bricks.reserve(with_ancestors.size());
  for (const auto& [order, mask] : with_ancestors) bricks.push_back({order, mask});
  return detail::grid_with(detail::pack_table(bricks, 0.9, false), unit_settings(Mode::solid), nullptr);
}

std::vector<Int3> checkerboard(std::int32_t side) {
  std::vector<Int3> voxels = voxels_between({-3, -3, -3}, {side - 4, side - 4, side - 4});
  std::erase_if(voxels, [](Int3 voxel) { return (voxel.x + voxel.y + voxel.z) % 2 != 0; });
  return voxels;
}

}  // namespace

TEST_CASE("The pieces of edited rubble agree with a flood fill, anywhere in the range",
          "[pieces][property]") {
  constexpr std::int32_t kTop = kCoordinateLimit - 48;
  const std::array<Int3, 3> corners{
      {{-16, -32, -16}, {kTop, -kCoordinateLimit, kTop}, {-kCoordinateLimit, kTop, 1 << 20}}};
  PieceFinder finder;
  for (std::uint32_t seed = 0; seed < cases(5); ++seed) {
    CAPTURE(seed);
    GridSettings settings = unit_settings(seed % 5 == 3 ? Mode::thin : Mode::solid, {.index = seed % 5 == 4});
    settings.space = {0.25, {1e6, -3, 0.125}};
    settings.load_factor = seed % 2 == 0 ? 0.9 : 0.3;
    const Grid grid = rubble(seed, corners[seed % 3], settings);
    require_pieces(finder, grid, Adjacency::faces);
    require_pieces(finder, grid, Adjacency::corners);
  }
}

TEST_CASE("So do those of meshes, dust, a snake and nothing", "[pieces]") {
  const Adjacency adjacency = GENERATE(Adjacency::faces, Adjacency::corners);
  CAPTURE(adjacency);
  PieceFinder finder;
  const io::Mesh links = joined(transformed(torus_mesh(11, 3, 12), slanted(0.3)), torus_mesh(25, 4, 12));
  for (const Mode mode : {Mode::thin, Mode::solid}) {
    require_pieces(finder, voxelize(links.view(), unit_settings(mode)), adjacency);
  }
  require_pieces(finder, grid_with_voxels(checkerboard(26)), adjacency);
  for (const std::size_t count : {1500U, 5000U}) {
    require_pieces(finder, grid_with_voxels(random_voxels(count, 12, 1)), adjacency);
  }

  std::vector<Int3> snake = voxels_between({-80, -79, 0}, {80, 79, 0});
  std::erase_if(snake, [](Int3 at) { return at.y % 2 == 0 && at.x != (at.y % 4 == 0 ? 80 : -80); });
  Grid grid = grid_with_voxels(snake);
  require_pieces(finder, grid, adjacency);
  CHECK(finder.status().count == 1);

  Editor().carve(grid, snake);
  require_pieces(finder, grid, adjacency);
  require_pieces(finder, Grid({.capacity = 0, .backend = backend()}), adjacency);
  CHECK(finder.pieces_of_voxels(snake).front() == kNoPiece);
  CHECK((mass_properties(grid) == MassProperties{}));
}

TEST_CASE("Pieces at opposite ends of the range do not touch, and points find them", "[pieces]") {
  constexpr std::int32_t kLast = kCoordinateLimit - 1;
  const std::vector<Int3> ends{
      {-kLast - 1, -kLast - 1, -kLast - 1}, {-kLast - 1, 0, 0}, {kLast, 0, 0}, {kLast, kLast, kLast}};
  const Grid grid = grid_with_voxels(ends, {.space = {2, {1, 0, 0}}, .backend = backend()});
  PieceFinder finder;
  CHECK(finder.find(grid, Adjacency::corners).size() == 4);
  CHECK(are_close(mass_properties(grid), plain_mass(ends, grid.space())));
  const std::vector<Double3> points{grid.space().center_of(ends[3]), {}, {NAN, 0, 0}, {1e300, 0, 0}};
  CHECK(finder.pieces_of_points(points) == std::vector{3U, kNoPiece, kNoPiece, kNoPiece});
  CHECK(finder.pieces_of_points(std::vector<Float3>{{2.0F * kLast + 2, 1, 1}}) == std::vector{2U});
  if (backend() == Backend::cpu) CHECK(finder.view().piece_of_point(points[0]) == 3);
}

TEST_CASE("Full cells of any level give the pieces and moments of voxels of their size", "[pieces]") {
  const std::uint32_t level = GENERATE(2U, 5U, 9U);
  const Adjacency adjacency = GENERATE(Adjacency::faces, Adjacency::corners);
  CAPTURE(level, adjacency);
  // At level 9 these span the range, and hold some 2^63 voxels.
  std::vector<Int3> cells = random_voxels(600, 8, level);
  for (Int3& cell : cells) cell = {cell.x + 8, cell.y + 8, cell.z + 8};
  const Grid grid = solid_of_cells(cells, level);
  const std::int32_t side = 1 << 2 * level;
  const GridSpace coarse{1.0 * side,
                         {-1.0 * kCoordinateLimit, -1.0 * kCoordinateLimit, -1.0 * kCoordinateLimit}};
  const auto voxel_at = [&](Int3 cell, std::int32_t within) {
    const auto along = [&](std::int32_t coordinate) { return coordinate * side + within - kCoordinateLimit; };
    return Int3{along(cell.x), along(cell.y), along(cell.z)};
  };
  PieceFinder finder;
  const std::vector<Piece> found = finder.find(grid, adjacency);
  const std::vector<MassProperties> masses = finder.mass_properties();
  const std::vector<std::vector<Int3>> model = flood_fill(cells, adjacency);
  REQUIRE(found.size() == model.size());
  for (std::size_t number = 0; number < model.size(); ++number) {
    const auto [low, high] = box_around(model[number]);
    REQUIRE((found[number] == Piece{model[number].size() << 6 * level, voxel_at(low, 0),
                                    voxel_at(high, side - 1), voxel_at(model[number].front(), 0)}));
    REQUIRE(are_close(masses[number], plain_mass(model[number], coarse)));
  }
  CHECK(are_close(mass_properties(grid), plain_mass(cells, coarse)));
  CHECK(finder.pieces_of_voxels(std::vector{voxel_at(model[1].back(), side / 2)}) == std::vector{1U});
  CHECK(digest_of(finder.split(grid, 0)) == digest_of(solid_of_cells(model[0], level)));
}

TEST_CASE("Inertia has the textbook's values and signs, and moments add", "[pieces]") {
  const GridSettings eighths{.space = {.voxel_size = 0.125}, .mode = Mode::solid, .backend = backend()};
  const MassProperties box = mass_properties(voxelize(box_mesh({{1, 1, 1}, {2, 3, 7}}).view(), eighths));
  CHECK(are_close(box, {12, {1.5, 2, 4}, {{4 + 36, 0, 0}, {0, 1 + 36, 0}, {0, 0, 1 + 4}}}));
  const Grid grid = grid_with_voxels({{0, 0, 0}, {1, 1, 0}});
  CHECK(mass_properties(grid).inertia[0][1] == -0.5);

  PieceFinder finder;
  finder.find_async(grid);
  Buffer<Moments> moments(4, grid.memory());
  sum_moments_async(grid, moments.data() + 3);
  finder.sum_moments_async({moments.data(), 3});
  const std::vector<Moments> sums = moments.download();
  CHECK((sums[0] + sums[1] == sums[3] && sums[2] == Moments{}));
  finder.sum_moments_async({moments.data(), 1});
  CHECK((moments.download() == sums));
}

TEST_CASE("An enqueued search reports an overflow, and the capacity that is enough", "[pieces]") {
  // The smaller board has too many pieces, and the larger too many regions as well.
  const std::vector<Int3> voxels = checkerboard(GENERATE(14, 26));
  const Grid grid = grid_with_voxels(voxels);
  PieceFinder finder;
  finder.find_async(grid);
  const PieceStatus status = finder.status();
  CHECK((status.overflowed && !status.ok() && status.count == 0));
  CHECK_THROWS_WITH(finder.read(), says("needs a capacity of " + std::to_string(voxels.size())));
  CHECK_THROWS_WITH(finder.mass_properties(), says("overflowed"));
  CHECK_THROWS_WITH(finder.pieces_of_voxels(voxels), says("overflowed"));
  const Buffer<Int3> local(voxels, grid.memory());
  Buffer<std::uint32_t> answers(voxels.size(), grid.memory());
  finder.pieces_of_voxels_async(local, answers);
  CHECK((answers.download() == std::vector(voxels.size(), kNoPiece)));
  Grid result(unit_settings());
  finder.split_async(result, grid, 0);
  CHECK(result.status().overflowed);

  finder.reserve(grid, status.needed_capacity);
  CHECK_THROWS_WITH(finder.read(), says("call find"));
  const std::size_t bytes = finder.scratch_bytes();
  finder.find_async(grid);
  CHECK(finder.read().size() == voxels.size());
  CHECK(finder.scratch_bytes() == bytes);
}

TEST_CASE("A few pieces take little memory, however often they pass through each brick", "[pieces]") {
  std::vector<Int3> rods = voxels_between({0, 0, 0}, {19, 19, 199});
  std::erase_if(rods, [](Int3 voxel) { return (voxel.x + voxel.y) % 2 != 0; });
  const Grid grid = grid_with_voxels(rods);
  PieceFinder finder;
  finder.find_async(grid);
  const PieceStatus status = finder.status();
  REQUIRE(status.overflowed);
  require_pieces(finder, grid, Adjacency::faces);
  PieceFinder reserved;
  reserved.reserve(grid, status.needed_capacity);
  reserved.find_async(grid);
  CHECK(reserved.status().count == 200);
  CHECK(finder.scratch_bytes() < reserved.scratch_bytes() / 2);
}

TEST_CASE("A finder refuses what it cannot answer", "[pieces]") {
  Grid grid({.capacity = 3, .backend = backend()});
  PieceFinder finder;
  CHECK_THROWS_WITH(finder.status(), says("call find"));
  CHECK_THROWS_WITH(finder.reserve(grid, kMaxPieces + 1), says("past the limit"));
  const Buffer<Int3> voxels(checkerboard(9), grid.memory());
  Voxelizer().build_voxels_async(grid, voxels);
  CHECK_THROWS_WITH(finder.find(grid), says("last build failed"));
  CHECK_THROWS_WITH(mass_properties(grid), says("last build failed"));
  finder.find_async(grid);
  CHECK(finder.status().grid_overflowed);
  CHECK_THROWS_WITH(finder.read(), says("last build failed"));
  CHECK_THROWS_WITH(finder.pieces_of_voxels_async(voxels, {}), says("only 0 answers"));
  CHECK_THROWS_WITH(sum_moments_async(grid, nullptr), says("null"));

  Voxelizer().build_voxels(grid, voxels);
  finder.find(grid);
  const PieceFinder keeper = std::exchange(finder, {});
  CHECK(keeper.status().count == voxels.size());
  CHECK_THROWS_WITH(finder.view(), says("call find"));
}

}  // namespace voxhood::test
