// Holds the CPU's vector routines against the shared steps, at each target that the machine has.
#include "exec/vector_target.hpp"

#include <bit>
#include <tuple>

#include "raster/prepare_cpu.hpp"
#include "support/awkward.hpp"
#include "support/fields.hpp"
#include "support/lattice.hpp"

namespace voxhood::test {
namespace {

using detail::VectorTarget;

/// Checks that compute() gives at each target what it gives without vector instructions.
template <class Compute>
void check_each_target(Compute compute) {
  detail::vector_target() = VectorTarget::none;
  const auto expected = compute();
  // The last is the usual one.
  for (const VectorTarget target : detail::usable_vector_targets()) {
    detail::vector_target() = target;
    CAPTURE(static_cast<int>(target));
    const bool is_same = target == VectorTarget::none || compute() == expected;
    CHECK(is_same);
  }
}

using FloatBits = std::array<std::uint32_t, 3>;

FloatBits bits_of(const Float3& vector) { return std::bit_cast<FloatBits>(vector); }

/// Tetrahedra with corners on coarse lattices, so that they tie and collapse, and one open triangle. They lie
/// anywhere in the range, and reach `extent` units from there.
io::Mesh tying_mesh(Dice& dice, std::int64_t extent, int count) {
  const LatticePoint center = dice.place(2 * extent + 64 * kUnits);
  std::vector<LatticeTriangle> triangles{dice.triangle_near(center, extent)};
  for (const std::int64_t step : {std::int64_t{1}, kUnits / 2, extent / 2}) {
    const std::vector<LatticeTriangle> faces =
        tetrahedra(dice, count, center, std::max<std::int64_t>(extent / step, 1), step);
    triangles.insert(triangles.end(), faces.begin(), faces.end());
  }
  return mesh_of(triangles);
}

/// Tiny triangles, those of a few bricks, those of many, and those whose numbers need 64 bits.
io::Mesh tying_mesh(std::uint32_t seed) {
  constexpr std::array<std::pair<std::int64_t, int>, 5> kSizes{
      {{4, 9}, {512, 2}, {2048, 9}, {6144, 2}, {20'480, 1}}};
  Dice dice(seed);
  const auto [extent, count] = kSizes[seed % kSizes.size()];
  return tying_mesh(dice, extent, count);
}

auto built(const MeshView& mesh, GridSettings settings) {
  settings.backend = Backend::cpu;
  Grid grid(settings);
  Voxelizer().build(grid, mesh);
  const std::vector<std::uint32_t> ids = settings.channels.triangle_ids
                                             ? read_layer<std::uint32_t>(grid, "triangle_ids")
                                             : std::vector<std::uint32_t>{};
  return std::tuple(digest_of(grid), grid.status().needed_capacity, ids);
}

/// Each footprint's corners and columns, and where its last column lies.
std::vector<std::int64_t> footprints_of(const io::Mesh& mesh, const Transform& transform) {
  const detail::MeshArrays arrays{detail::contiguous_array(std::span(mesh.vertices)),
                                  detail::contiguous_array(std::span(mesh.indices)),
                                  {}};
  std::vector<detail::Footprint> footprints(detail::kGroupTriangles);
  std::vector<std::uint32_t> first_columns(footprints.size());
  detail::TableCounters table{};
  detail::RasterCounters counters{};
  const detail::BuildJob job{.table = {&table, {nullptr, 0, nullptr}, nullptr, 0, {}, nullptr, nullptr},
                             .counters = &counters,
                             .triangles = {arrays, transform, {}},
                             .footprints = footprints.data(),
                             .first_columns = first_columns.data()};
  const detail::PrepareGroup tuned = detail::vector_prepare_group();
  (tuned != nullptr ? tuned : detail::prepare_group)(job, {0, job.triangles.count()});

  std::vector<std::int64_t> numbers{table.skipped};
  for (const detail::Footprint& footprint : std::span(footprints).first(counters.work.footprints())) {
    for (const auto& corner : footprint.triangle().corner) numbers.insert(numbers.end(), corner, corner + 3);
    const auto columns = static_cast<std::uint32_t>(footprint.column_count());
    for (const std::uint32_t column : {0U, columns / 2, columns - 1}) {
      const detail::Candidates found = footprint.candidates(column);
      numbers.insert(numbers.end(), {column, found.u, found.v, found.first_w, found.count, found.depth_axis});
    }
  }
  return numbers;
}

/// A solid with full cells, a surface, a single brick, a grid at the end of the range, and an empty one.
Grid sample_grid(int kind) {
  const GridSettings settings{.mode = kind == 0 ? Mode::solid : Mode::conservative, .backend = Backend::cpu};
  if (kind < 2) return voxelize(torus_mesh(24, 15, 12).view(), settings);
  constexpr std::int32_t kEnd = kCoordinateLimit - 1;
  const std::array<std::vector<Int3>, 3> voxels{
      {{{0, 1, 2}, {3, 3, 3}}, {{kEnd, kEnd, -kEnd - 1}, {kEnd - 9, kEnd - 20, -kEnd}}, {}}};
  return grid_of(voxels[static_cast<std::size_t>(kind - 2)], settings);
}

Point middle_of(const Grid& grid) {
  const Statistics table = statistics(grid);
  return table.voxels > 0 ? glm::floor((point_of(table.min_voxel) + point_of(table.max_voxel)) / 2.0)
                          : Point(0);
}

Float3 float_point(const Point& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

}  // namespace

TEST_CASE("Each vector target snaps and cuts triangles alike", "[vectors][property]") {
  for (std::uint32_t seed = 0; seed < cases(26); ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    io::Mesh mesh = tying_mesh(dice, std::int64_t{4} << seed % 26, 20);
    mesh.vertices[4].y = std::nan("");
    mesh.vertices[40].z = kCoordinateLimit;
    mesh.indices[70] = ~0U;
    const Transform mirror{{{-0.7, 0.1, 0.02, 3}, {0.1, 0.6, -0.2, 0.3}, {0, 0.3, 0.5, -9}}};
    check_each_target([&] { return std::pair(footprints_of(mesh, {}), footprints_of(mesh, mirror)); });
  }
}

TEST_CASE("Each vector target builds the same grids", "[vectors][property]") {
  for (std::uint32_t seed = 0; seed < cases(10); ++seed) {
    const io::Mesh mesh = tying_mesh(seed);
    for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) {
      CAPTURE(seed, static_cast<int>(mode));
      const Channels channels{.triangle_ids = seed % 2 == 1};
      check_each_target([&] { return built(mesh.view(), {.mode = mode, .channels = channels}); });
    }
  }
}

TEST_CASE("Each vector target builds the same grid from long needles", "[vectors][property]") {
  Dice dice(1);
  std::vector<LatticeTriangle> needles;
  // Around the longest edges that a lane takes.
  for (const std::int64_t length : {1 << 16, 1 << 17, 1 << 18}) {
    for (std::size_t count = 0; count < cases(4); ++count) {
      const LatticePoint start = dice.place(2 * length);
      const LatticePoint end = dice.near(start, 2, length / 2);
      needles.push_back({start, end, dice.near(end, 2, count % 2 == 0 ? 1 : kUnits)});
    }
  }
  const io::Mesh mesh = mesh_of(needles);
  for (const Mode mode : {Mode::conservative, Mode::thin, Mode::filled}) {
    check_each_target([&] { return built(mesh.view(), {.mode = mode}); });
  }
}

TEST_CASE("Each vector target builds the same fields", "[vectors][property]") {
  for (std::uint32_t seed = 0; seed < cases(8); ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    io::Mesh mesh = tying_mesh(dice, std::int64_t{4} << seed % 4 * 3, 3);
    // A sliver that is too long for a lane.
    const Point start = point_of(mesh.vertices[0]);
    mesh.vertices[1] = start + Point(seed % 2 == 0 ? 0 : 140, 3, 1);
    const FieldSettings settings{.band = seed % 3 == 0 ? 6.5 : 2.5,
                                 .encloses = seed % 8 < 6,
                                 .channels = {.triangle_ids = true},
                                 .backend = Backend::cpu};
    check_each_target([&] {
      const DistanceField field = distance_field(mesh.view(), settings);
      return std::pair(contents_of(field), read_layer<std::uint32_t>(field.bricks(), "triangle_ids"));
    });
  }
}

TEST_CASE("At each vector target, a batch of samples has the bits of single ones", "[vectors][property]") {
  const DistanceField field = distance_field(torus_mesh(14, 9, 8).view(), {.backend = Backend::cpu});
  Awkward awkward(1);
  std::vector<Double3> points{
      {1e30, 0, 0}, {0, kInfinity, 0}, {-kCoordinateLimit, 0, 3.0 * kCoordinateLimit}};
  while (points.size() < cases(3001)) points.emplace_back(awkward.point(30));
  std::vector<Float3> floats(points.size());
  std::ranges::transform(points, floats.begin(),
                         [](const Double3& point) { return float_point(point_of(point)); });
  const auto wrong_samples = [&](const auto& at) {
    const auto key = [](const FieldSample& own) {
      return std::tuple(std::bit_cast<std::uint32_t>(own.distance), bits_of(own.gradient), own.is_in_band);
    };
    const std::vector<FieldSample> samples = sample(field, at);
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < at.size(); ++index) {
      wrong += key(samples[index]) == key(field.view().sample(at[index])) ? 0U : 1U;
    }
    return wrong;
  };
  for (const VectorTarget target : detail::usable_vector_targets()) {
    detail::vector_target() = target;
    CHECK(wrong_samples(points) + wrong_samples(floats) == 0);
  }
}

TEST_CASE("Each vector target answers lookups alike", "[vectors][property]") {
  const int kind = GENERATE(range(0, 5));
  const Grid grid = sample_grid(kind);
  const Point middle = middle_of(grid);
  Awkward awkward(kind);
  constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
  std::vector<Int3> voxels{{kMost, 0, 0}, {0, -kMost - 1, 0}, {0, 1 + 2 * kCoordinateLimit, 2}};
  std::vector<Double3> points;
  while (voxels.size() < cases(5001)) {
    const Int3 voxel = grid.space().voxel_at(points.emplace_back(middle + awkward.point(kind < 2 ? 42 : 11)));
    // Some in a row, which share bricks.
    for (int step = awkward.below(6); step >= 0; --step) {
      voxels.emplace_back(voxel.x - step, voxel.y, voxel.z);
    }
  }
  points.resize(voxels.size());
  check_each_target([&] { return std::pair(contains_voxels(grid, voxels), contains_points(grid, points)); });
}

TEST_CASE("Each vector target casts rays alike", "[vectors][property]") {
  const int kind = GENERATE(range(0, 5));
  const Grid grid = sample_grid(kind);
  const Point middle = middle_of(grid);
  Awkward awkward(kind);
  std::vector<Ray> rays{{middle, {}}, {middle, {kInfinity, 0, 0}}};
  while (rays.size() < cases(2500)) {
    const Point direction = awkward.direction();
    rays.push_back({middle + awkward.point(kind < 2 ? 40 : 10) - direction * (50.0 * awkward.below(2)),
                    direction, awkward.below(3) == 0 ? std::abs(awkward.coordinate(60)) : kInfinity});
  }
  std::vector<FloatRay> floats(rays.size());
  std::ranges::transform(rays, floats.begin(), [](const Ray& ray) {
    return FloatRay{float_point(point_of(ray.origin)), float_point(point_of(ray.direction)),
                    static_cast<float>(ray.max_distance)};
  });
  check_each_target([&] {
    std::vector<std::tuple<double, Double3, Int3, FloatBits, bool>> hits;
    for (const Hit& hit : cast_rays(grid, rays)) {
      hits.emplace_back(hit.distance, hit.point, hit.voxel, bits_of(hit.normal), hit.started_inside);
    }
    for (const FloatHit& hit : cast_rays(grid, floats)) {
      hits.emplace_back(hit.distance, hit.point, hit.voxel, bits_of(hit.normal), false);
    }
    return std::tuple(hits, rays_hit(grid, rays), rays_hit(grid, floats));
  });
}

}  // namespace voxhood::test
