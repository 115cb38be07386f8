#include <numeric>
#include <optional>

#include "common/audited_memory.hpp"
#include "edit/level_model.hpp"

namespace voxhood::test {
namespace {

enum class Rock : std::uint16_t {};

enum class Fine : std::uint8_t { dust, shell, solid, edited_solid };

Grid fine_grid(Fine kind, std::uint32_t seed, Backend where = backend()) {
  Grid grid({.mode = kind >= Fine::solid ? Mode::solid : Mode::conservative,
             .channels = {.triangle_ids = true, .normals = true, .colors = true},
             .backend = where});
  const io::Mesh mesh = kind == Fine::dust ? dots_mesh(random_voxels(900, 9, seed))
                                           : transformed(torus_mesh(9, 8, 7), slanted(seed + 0.3));
  Voxelizer().build(grid, mesh.view());
  if (kind == Fine::edited_solid) {
    Editor().add(grid, Box{{-16, -16, -32}, {0, 3, -8}});
    Editor().carve(grid, Sphere{{-8, -8, -32}, 11});
  }
  speckle(grid);
  grid.add_layer<std::array<std::int32_t, 2>>("pair", {7, 7});
  grid.add_layer<Rock>("rock");
  grid.add_layer<float>("heat", 20);
  write_values<std::array<std::int32_t, 2>>(grid, "pair", seed);
  write_values<Rock>(grid, "rock", seed);
  std::vector<float> heat;
  for (const Rock rock : read_layer<Rock>(grid, "rock")) heat.push_back(static_cast<float>(rock) / 999);
  write_layer(grid, "heat", heat);
  return grid;
}

LevelChain coarsened_chain(Grid finest, std::uint32_t level_count) {
  LevelChain chain(std::move(finest), level_count);
  chain.coarsen();
  return chain;
}

/// The layers of a grid from fine_grid, or of its levels.
struct LevelValues {
  LayerModel<Color> colors;
  LayerModel<glm::vec3> normals;
  LayerModel<std::array<std::int32_t, 2>> pairs;
  LayerModel<float> heat;

  explicit LevelValues(const Grid& grid)
      : colors(layer_model_of<Color>(grid, "colors")),
        normals(layer_model_of<glm::vec3>(grid, "normals")),
        pairs(layer_model_of<std::array<std::int32_t, 2>>(grid, "pair")),
        heat(layer_model_of<float>(grid, "heat")) {}

  friend bool operator==(const LevelValues&, const LevelValues&) = default;
};

struct DirectSums {
  double indexed = 0;
  double colored = 0;
  glm::dvec3 light{};  ///< Times alpha.
  double alpha = 0;
  glm::dvec3 normal{};
  glm::dvec2 pair{};
  double heat = 0;

  DirectSums(const LevelValues& finest, const std::vector<Int3>& voxels) {
    for (const Int3& voxel : voxels) {
      if (!finest.heat.contains(voxel)) continue;
      const Color color = finest.colors.at(voxel);
      indexed += 1;
      colored += color != Color{} ? 1 : 0;
      light += linear_light_of(color) * static_cast<double>(color.alpha);
      alpha += color.alpha;
      normal += finest.normals.at(voxel);
      pair += glm::dvec2(finest.pairs.at(voxel)[0], finest.pairs.at(voxel)[1]);
      heat += finest.heat.at(voxel);
    }
  }
};

/// Each level rounds once more: integers by a half, and sRGB by half a step, which is 0.0045 at most. The
/// light is compared times alpha, whose rounding moves the weights.
bool is_mean(const LevelValues& found, Int3 voxel, const DirectSums& sums, int level) {
  const auto [first, second] = found.pairs.at(voxel);
  const Color color = found.colors.at(voxel);
  if (sums.indexed == 0) return found.heat.at(voxel) == 20 && first == 7 && color == Color{};
  const double colored = std::max(sums.colored, 1.0);
  const glm::dvec3 light_error = glm::abs(linear_light_of(color) * sums.alpha - sums.light) / colored;
  const glm::dvec2 pair_error = glm::abs(glm::dvec2(first, second) - sums.pair / sums.indexed);
  const glm::dvec3 normal = glm::dvec3(found.normals.at(voxel)) * glm::length(sums.normal);
  return std::max({light_error.x, light_error.y, light_error.z}) <=
             (0.0045 * sums.alpha / colored + 0.5) * level &&
         std::abs(color.alpha - sums.alpha / colored) <= 0.5 * level &&
         std::max(pair_error.x, pair_error.y) <= 0.5 * level &&
         std::abs(found.heat.at(voxel) - sums.heat / sums.indexed) < 1e-4 &&
         glm::distance(normal, sums.normal) <= 1e-5 * sums.indexed;
}

/// The mean of some values in one coarse voxel.
template <class T>
T coarse_mean(const std::vector<T>& values) {
  std::vector<Int3> voxels = voxels_between({-2, -2, -2}, {-1, -1, -1});
  voxels.resize(values.size());
  Grid grid = grid_of(voxels);
  grid.add_layer<T>("value");
  write_layer(grid, "value", values);
  const LevelChain chain = coarsened_chain(std::move(grid), 2);
  return read_layer<T>(chain.levels().back(), "value").at(0);
}

}  // namespace

TEST_CASE("A checkerboard averages to grey, and otherwise takes its first voxel's colour", "[edit]") {
  const std::vector<Int3> voxels = voxels_between({-4, -4, 0}, {3, 3, 0});
  Grid board = grid_of(voxels, unit_settings(Mode::conservative, {.colors = true}));
  std::vector<Color> colors;
  colors.reserve(voxels.size());
  for (const Int3& voxel : voxels) {
    colors.push_back((voxel.x + voxel.y) % 2 == 0 ? Color{0, 0, 0, 255} : Color{255, 255, 255, 255});
  }
  Voxelizer().scatter_layer(board, "colors", voxels, colors);

  Grid coarse({.space = {.voxel_size = 2}, .channels = {.colors = true}, .backend = backend()});
  Editor().build(coarse, Coarsening{board});
  CHECK(read_layer<Color>(coarse, "colors") == std::vector(16, Color{0, 0, 0, 255}));
  CHECK(!coarse.has_layer(kCoverageLayer));
  Editor().build(coarse, Coarsening{.grid = board, .averages = true});
  CHECK(read_layer<Color>(coarse, "colors") == std::vector(16, Color{188, 188, 188, 255}));
  CHECK(read_layer<float>(coarse, kCoverageLayer) == std::vector(16, 0.5F));
}

TEST_CASE("A transparent voxel thins a mean, but does not tint it", "[edit]") {
  const auto mean_of = [](const std::vector<Color>& colors) {
    const std::vector<Int3> voxels = voxels_between({0, 0, 0}, {1, 0, 0});
    Grid pair = grid_of(voxels, unit_settings(Mode::conservative, {.colors = true}));
    Voxelizer().scatter_layer(pair, "colors", voxels, colors);
    const LevelChain chain = coarsened_chain(std::move(pair), 2);
    return read_layer<Color>(chain.levels().back(), "colors").at(0);
  };
  CHECK(mean_of({{0, 200, 0, 255}, {255, 255, 255, 0}}) == Color{0, 200, 0, 128});
  CHECK(mean_of({{0, 200, 0, 0}, {0, 200, 0, 0}}) == Color{0, 200, 0, 0});
}

TEST_CASE("Each level of a chain is the mean over the finest voxels", "[edit][property]") {
  const Fine kind = GENERATE(Fine::dust, Fine::shell, Fine::solid, Fine::edited_solid);
  for (std::uint32_t seed = 0; seed < cases(1); ++seed) {
    const LevelChain chain = coarsened_chain(fine_grid(kind, seed), 5);
    const LevelChain oracle = coarsened_chain(fine_grid(kind, seed, Backend::cpu), 5);
    const LevelValues finest(chain.levels().front());
    for (std::size_t number = 1; number < 5; ++number) {
      CAPTURE(kind, seed, number);
      const int level = static_cast<int>(number);
      const Grid& grid = chain.levels()[number];
      const LevelValues found(grid);
      const auto within = finest_within(chain.levels().front(), level);
      const std::vector<Int3> voxels = voxels_of(grid);
      const std::vector<float> coverage = gather_layer<float>(grid, kCoverageLayer, voxels);
      REQUIRE(voxels.size() == within.size());
      std::size_t wrong = 0;
      for (std::size_t place = 0; place < voxels.size(); ++place) {
        const std::vector<Int3>& parts = within.at(voxels[place]);
        const DirectSums sums(finest, parts);
        const bool has_mean = found.heat.contains(voxels[place]) ? is_mean(found, voxels[place], sums, level)
                                                                 : sums.indexed == 0;
        if (!has_mean || std::ldexp(coverage[place], 3 * level) != static_cast<float>(parts.size())) ++wrong;
      }
      CHECK(wrong == 0);
      CHECK((found == LevelValues(oracle.levels()[number])));

      Grid plain(
          {.space = grid.space(), .mode = grid.mode(), .channels = grid.channels(), .backend = backend()});
      Editor().build(plain, Coarsening{chain.levels()[number - 1]});
      CHECK((read_layer<Rock>(grid, "rock") == read_layer<Rock>(plain, "rock")));
      CHECK((read_layer<std::uint32_t>(grid, "triangle_ids") ==
             read_layer<std::uint32_t>(plain, "triangle_ids")));
    }
  }
}

TEST_CASE("Means round to the nearest, and do not overflow", "[edit]") {
  constexpr auto kMost = std::numeric_limits<std::uint64_t>::max();
  constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
  constexpr double kHuge = std::numeric_limits<double>::max();
  CHECK(coarse_mean(std::vector(8, kMost)) == kMost);
  CHECK(coarse_mean(std::vector{kMost, kMost - 3, kMost - 4}) == kMost - 2);
  CHECK(coarse_mean(std::vector(7, kLeast)) == kLeast);
  CHECK(coarse_mean(std::vector{kLeast, -(kLeast + 1), std::int64_t{-8}}) == -3);
  CHECK(coarse_mean(std::vector<std::uint8_t>{255, 254}) == 255);
  CHECK(coarse_mean(std::vector<std::int8_t>{-128, -127}) == -127);
  CHECK(coarse_mean(std::vector(7, kHuge)) == kHuge);
  CHECK(coarse_mean(std::vector(3, 0.1)) == 0.1);
  CHECK(coarse_mean(std::vector{1.0, kInfinity}) == kInfinity);
  CHECK(std::bit_cast<std::uint32_t>(coarse_mean(std::vector{1.0F, -NAN})) == 0x7fc0'0000);
}

TEST_CASE("A user's coverage weighs the means, and normals may cancel", "[edit]") {
  const std::vector<Int3> voxels = voxels_between({0, 0, 0}, {1, 1, 0});
  Grid grid = grid_of(voxels, unit_settings(Mode::conservative, {.normals = true}));
  grid.add_layer<float>(kCoverageLayer);
  grid.add_layer<float>("value");
  write_layer(grid, kCoverageLayer, std::vector{0.25F, 9.0F, NAN, -1.0F});
  write_layer(grid, "value", std::vector{10.0F, 5.0F, NAN, 1e9F});
  write_layer(grid, "normals", std::vector<Float3>{{4, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  const LevelChain chain = coarsened_chain(std::move(grid), 2);
  CHECK(read_layer<float>(chain.levels().back(), kCoverageLayer) == std::vector{1.25F / 8});
  CHECK(read_layer<float>(chain.levels().back(), "value") == std::vector{6.0F});
  CHECK(read_layer<Float3>(chain.levels().back(), "normals") == std::vector(1, Float3{}));
}

TEST_CASE("Lone voxels at the ends of the range keep their values through the longest chain", "[edit]") {
  const std::vector<Int3> ends{{-kCoordinateLimit, -kCoordinateLimit, -kCoordinateLimit},
                               {kCoordinateLimit - 1, kCoordinateLimit - 1, kCoordinateLimit - 1}};
  Grid grid =
      grid_of(ends, {.channels = {.normals = true, .colors = true}, .capacity = 32, .backend = backend()});
  write_layer(grid, "colors", std::vector(2, Color{1, 99, 254, 7}));
  write_layer(grid, "normals", std::vector(2, Float3{0, -1, 0}));
  const LevelChain chain = coarsened_chain(std::move(grid), kMaxChainLevels);
  const Grid& last = chain.levels().back();
  CHECK(voxels_of(last) == std::vector<Int3>{{-1, -1, -1}, {0, 0, 0}});
  CHECK(read_layer<float>(last, kCoverageLayer) == std::vector(2, 0x1p-63F));
  CHECK(read_layer<Color>(last, "colors") == std::vector(2, Color{1, 99, 254, 7}));
  CHECK(read_layer<Float3>(last, "normals") == std::vector(2, Float3{0, -1, 0}));
}

TEST_CASE("A solid's levels store only its surface, and keep its volume", "[edit]") {
  const Channels channels{.colors = GENERATE(false, true)};
  const LevelChain chain = coarsened_chain(
      voxelize(box_mesh({{-64, -63, -61}, {64, 66, 67}}).view(), unit_settings(Mode::solid, channels)), 3);
  const Grid& last = chain.levels().back();
  const std::vector<float> coverage = read_layer<float>(last, kCoverageLayer);
  const std::uint64_t interior = statistics(last).voxels - coverage.size();
  CHECK(interior > 8000);
  CHECK(64 * std::accumulate(coverage.begin(), coverage.end(), static_cast<double>(interior)) ==
        128 * 129 * 128);
}

TEST_CASE("A chain reports an overflow at its last level, and once sized allocates nothing", "[edit]") {
  AuditedMemory memory(backend());
  LevelChain chain(Grid({.capacity = 16, .memory = &memory}), 3);
  Voxelizer voxelizer;
  voxelizer.build_voxels(chain.finest(), random_voxels(300, 200, 1));
  chain.levels().back().reserve(2000);
  chain.coarsen_async();
  CHECK(chain.levels().back().status().overflowed);
  chain.coarsen();

  const std::vector<Int3> pair{{4, 4, 4}, {7, 7, 7}};
  voxelizer.build_voxels(chain.finest(), pair);
  memory.limit = memory.allocations;
  chain.coarsen_async();
  memory.limit = ~std::size_t{0};
  CHECK(chain.levels().back().status().ok());
  CHECK(read_layer<float>(chain.levels().back(), kCoverageLayer) == std::vector{2.0F / 64});

  voxelizer.build_voxels(chain.finest(), std::vector<Int3>{});
  chain.coarsen();
  CHECK(voxels_of(chain.levels().back()).empty());
}

TEST_CASE("A chain and a coarsening that averages refuse what they cannot do", "[edit]") {
  Grid grid = grid_of(random_voxels(9, 9, 1));
  const auto chain_of = [&](std::uint32_t count) { return LevelChain(std::move(grid), count); };
  CHECK_THROWS_WITH(chain_of(0), says("from 1 to 22"));
  CHECK_THROWS_WITH(chain_of(23), says("from 1 to 22"));
  grid.add_layer<std::uint8_t>(kCoverageLayer);
  LevelChain chain = chain_of(2);
  CHECK_THROWS_WITH(chain_of(2), says("moved from"));
  CHECK_THROWS_WITH(chain.coarsen(), says("\"coverage\" to hold float32, not uint8"));
  CHECK(chain.levels().back().layers().empty());
  const LevelChain taken = std::move(chain);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK_THROWS_WITH(chain.coarsen(), says("the chain has been moved from"));
}

TEST_CASE("A chain's failed allocation can be tried again", "[memory]") {
  Grid source({.channels = {.colors = true}, .capacity = 1, .backend = backend()});
  Editor().add(source, Sphere{{}, 3});
  source.add_layer<float>("heat", 3);
  const LevelChain expected = coarsened_chain(source.copy_to(source.memory()), 3);
  AuditedMemory memory(backend());
  std::size_t failures = 0;
  for (std::size_t allowed = 0; allowed == failures; ++allowed) {
    Grid grid = source.copy_to(memory);
    std::optional<LevelChain> chain;
    const auto finish = [&] {
      if (!chain) chain.emplace(std::move(grid), 3);
      chain->coarsen();
      return layer_model_of<float>(chain->levels().back(), kCoverageLayer);
    };
    memory.limit = memory.allocations + allowed;
    try {
      finish();
    } catch (const Error& error) {
      CHECK_THAT(error.what(), says("audit"));
      ++failures;
    }
    memory.limit = ~std::size_t{0};
    REQUIRE((finish() == layer_model_of<float>(expected.levels().back(), kCoverageLayer)));
  }
  CHECK(failures > 10);
  CHECK(memory.live_bytes + memory.mismatches == 0);
}

}  // namespace voxhood::test
