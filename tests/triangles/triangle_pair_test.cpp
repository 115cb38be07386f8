// Intersections, candidates and near pairs on input that is full of exact contacts.
#include <mutex>

#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"
#include "voxhood/triangle_candidates.hpp"

namespace voxhood::test {
namespace {

/// The vertices must have whole coordinates.
std::vector<TrianglePair> exact_intersections(const io::Mesh& mesh) {
  std::vector<LatticeTriangle> triangles(mesh.indices.size() / 3);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const auto [x, y, z] = mesh.vertices[mesh.indices[corner]];
    triangles[corner / 3][corner % 3] = {std::llround(x), std::llround(y), std::llround(z)};
  }
  const auto indices_of = [&](std::size_t triangle) {
    return std::span(mesh.indices).subspan(3 * triangle, 3);
  };
  std::vector<TrianglePair> pairs;
  for (std::uint32_t first = 0; first < triangles.size(); ++first) {
    const auto own = indices_of(first);
    for (std::uint32_t second = first + 1; second < triangles.size(); ++second) {
      if (std::ranges::find_first_of(own, indices_of(second)) == own.end() &&
          have_common_point(triangles[first], triangles[second])) {
        pairs.push_back({{0, first}, {0, second}});
      }
    }
  }
  return pairs;
}

void require_intersections(const io::Mesh& mesh, const std::vector<TrianglePair>& expected) {
  const std::vector<TrianglePair> found = TrianglePairFinder().intersections(index_of(mesh));
  const auto [one, other] = std::ranges::mismatch(found, expected);
  if (one != found.end()) UNSCOPED_INFO("found " << one->first.triangle << ", " << one->second.triangle);
  if (other != expected.end()) {
    UNSCOPED_INFO("expected " << other->first.triangle << ", " << other->second.triangle);
  }
  REQUIRE((one == found.end() && other == expected.end()));
}

}  // namespace

TEST_CASE("Intersections on a lattice are those of exact arithmetic, at any scale", "[triangles][property]") {
  for (int seed = 0; std::cmp_less(seed, cases(30)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const io::Mesh soup = lattice_soup(random, 40, 2 + seed % 6);
    const std::vector<TrianglePair> expected = exact_intersections(soup);
    CHECK_FALSE(expected.empty());
    require_intersections(soup, expected);

    // An affine map keeps all contacts. This one is exact, and its results fill most of a double's digits.
    Transform skew;
    const double unit = std::ldexp(1, random.below(180) - 140);
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column) {
        skew.rows[row][column] =
            unit * std::round(random.between(-0x1p45, 0x1p45) + (row == column ? 0x1p47 : 0));
      }
    }
    require_intersections(transformed(soup, skew), expected);
  }
}

TEST_CASE("Triangles that touch or miss by the last bit are told apart", "[triangles][property]") {
  std::size_t changed = 0;
  for (int seed = 0; std::cmp_less(seed, cases(30)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const io::Mesh soup = lattice_soup(random, 30, 2 + seed % 2);
    // On so small a lattice, a nudge of 2^-16 decides each contact as every smaller one does.
    io::Mesh whole = soup;
    io::Mesh nudged = soup;
    for (std::size_t vertex = 0; vertex < soup.vertices.size(); ++vertex) {
      Point nudge(0);
      nudge[random.below(3)] = 1;
      nudge *= random.below(3) - 1;
      whole.vertices[vertex] = point_of(soup.vertices[vertex]) * 0x1p16 + nudge;
      nudged.vertices[vertex] = point_of(soup.vertices[vertex]) + 5.0 + nudge * 0x1p-50;
    }
    const std::vector<TrianglePair> expected = exact_intersections(whole);
    require_intersections(nudged, expected);
    if (seed < 5) changed += exact_intersections(soup).size() - expected.size();
  }
  CHECK(changed > 50);
}

TEST_CASE("Candidates and near pairs on a lattice agree with brute force", "[triangles][property]") {
  for (int seed = 0; std::cmp_less(seed, cases(6)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const io::Mesh soup = lattice_soup(random, 20, 3 + seed % 6);
    const TriangleModel model(soup);
    const TriangleIndex index = index_of(soup, 0.6);
    CHECK(check_candidates(index, model) < check_candidates(index, model, {.keeps_neighbors = true}));
    CHECK(check_near_pairs(index, model, {.margin = 0.01}) < check_near_pairs(index, model));
    CHECK(check_impacts(index, model, {.margin = 0}) > 0);
  }
}

TEST_CASE("Neighbouring triangles have near pairs among the features that share no vertex", "[triangles]") {
  // A book that is almost closed, with its spine from vertex 0 to vertex 1.
  const io::Mesh book{{{0, 0, 0}, {0, 4, 0}, {4, 2, 0}, {2, 2, 0.25}}, {0, 1, 2, 1, 0, 3}};
  const TriangleIndex index = index_of(book, 0.25);
  TrianglePairFinder finder;
  CHECK(finder.candidates(index).empty());
  CHECK(finder.intersections(index, {.keeps_neighbors = true}).empty());
  CHECK(finder.near_pairs(index, {.margin = 0.2499, .keeps_neighbors = true}).empty());
  const std::vector<FeaturePair> pairs = finder.near_pairs(index);
  REQUIRE(pairs.size() == 1);
  const FeaturePair& pair = pairs.front();
  CHECK((pair.kind == FeatureKind::vertex_face && pair.first.triangle == 1 && pair.second.triangle == 0));
  CHECK(std::ranges::equal(pair.vertices, std::array{3U, 0U, 1U, 2U}));
  CHECK(std::ranges::equal(pair.weights, std::array{1.0F, 0.25F, 0.25F, 0.5F}));
  CHECK((pair.first_point == Float3{2, 2, 0.25F} && pair.second_point == Float3{2, 2, 0}));
  CHECK((pair.distance == 0.25F && pair.normal == Float3{0, 0, -1}));
}

TEST_CASE("A normal tells the side of a huge floor that a vertex is on", "[triangles]") {
  for (const double height : {1e-2, -1e-2, 1e-5, -1e-5}) {
    CAPTURE(height);
    const io::Mesh mesh{{{-5e5, -5e5, 0}, {5e5, -5e5, 0}, {0, 5e5, 0}, {1, 2, height}}, {0, 1, 2, 3, 3, 3}};
    const std::vector<FeaturePair> pairs = TrianglePairFinder().near_pairs(index_of(mesh, 0.1));
    REQUIRE(pairs.size() == 1);
    CHECK(std::abs(double{pairs.front().distance} * pairs.front().normal.z / height + 1) < 1e-4);
  }
}

TEST_CASE("A margin of several triangles finds each pair of a sheet once", "[triangles]") {
  const io::Mesh sheet = shuffled(sheet_mesh(5), 2);
  const TriangleIndex index = index_of(sheet, GENERATE(0.75, 2.6));
  CHECK(check_near_pairs(index, TriangleModel(sheet)) > 0);
  CHECK(check_candidates(index, TriangleModel(sheet), {.margin = 0}) > 0);
}

TEST_CASE("A lambda gets the candidates that a finder lists", "[triangles]") {
  Awkward random(6);
  for (const auto& [name, moving] : hard_meshes(random)) {
    const TriangleIndex index = index_of(moving, 0.1 * moving.size, Backend::cpu);
    for (const TrianglePairQuery& query : {TrianglePairQuery{}, TrianglePairQuery{.keeps_neighbors = true},
                                           TrianglePairQuery{.skips_same_instance = true}}) {
      CAPTURE(name, query.keeps_neighbors, query.skips_same_instance);
      std::mutex mutex;
      std::vector<TrianglePair> visited;
      for_each_candidate(index, query, [&](TrianglePair pair) {
        const std::scoped_lock lock(mutex);
        visited.push_back(pair);
      });
      std::ranges::sort(visited, {}, [](const TrianglePair& pair) {
        return std::pair(pair.first.triangle, pair.second.triangle);
      });
      CHECK((visited == TrianglePairFinder().candidates(index, query)));
    }
  }
}

}  // namespace voxhood::test
