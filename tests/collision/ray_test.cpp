#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

void check_rays(const Grid& grid, const std::vector<Int3>& voxels, const std::vector<Ray>& rays,
                const InstanceFilter& filter = {}) {
  constexpr double kSlack = 2e-5;
  const std::vector<Hit> hits = cast_rays(grid, rays, filter);
  const std::vector<std::uint8_t> any = rays_hit(grid, rays, filter);
  CHECK(std::ranges::count(any, 1) > std::ssize(rays) / 10);
  std::vector<Ray> again;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    const Ray& ray = rays[number];
    const Hit& hit = hits[number];
    const double distance = hit ? hit.distance : HUGE_VAL;
    CAPTURE(number, distance);
    REQUIRE(distance >= first_entry(voxels, ray, kSlack) - kSlack);
    REQUIRE(distance <= first_entry(voxels, ray, -kSlack) + kSlack);
    REQUIRE(any[number] == (hit ? 1 : 0));
    if (!hit) continue;
    again.push_back({ray.origin, ray.direction, hit.distance});
    const Point direction = glm::normalize(point_of(ray.direction));
    REQUIRE(has(voxels, hit.voxel));
    REQUIRE(distance_to(point_of(hit.point), hit.voxel) == 0);
    REQUIRE(glm::distance(point_of(hit.point), point_of(ray.origin) + direction * distance) < 10 * kSlack);
    REQUIRE(hit.started_inside == has(voxels, grid.space().voxel_at(ray.origin)));
    const Point normal = point_of(hit.normal);
    REQUIRE(glm::length(normal) == (hit.started_inside ? 0 : 1));
    if (hit.started_inside) continue;
    REQUIRE(glm::dot(normal, direction) < 0);
    REQUIRE(glm::dot(normal, point_of(hit.point) - point_of(hit.voxel) - 0.5) == 0.5);
  }
  CHECK(std::ranges::count(rays_hit(grid, again, filter), 0) == 0);
}

std::vector<Ray> rays_through(Playground& ground, std::size_t count) {
  std::vector<Ray> rays(count);
  for (std::size_t number = 0; number < count; ++number) {
    Point direction = ground.offset(1);
    if (number % 5 < 2) direction[static_cast<int>(number % 3)] = 0;
    if (number % 5 < 1) direction[static_cast<int>((number + 1) % 3)] = 0;
    const double back = number % 7 == 0 ? 1e8 : ground.between(0, 25);
    rays[number] = {ground.center + ground.offset(11) - direction * back,
                    direction * ground.between(0.01, 100), number % 4 == 0 ? back : HUGE_VAL};
  }
  return rays;
}

}  // namespace

TEST_CASE("A ray hits the first voxel that it enters", "[collision]") {
  Playground ground(GENERATE(Mode::conservative, Mode::thin, Mode::solid), GENERATE(0, 1));
  check_rays(ground.grid, ground.voxels, rays_through(ground, 500));
}

TEST_CASE("A long batch of scattered rays gives what short ones do", "[collision]") {
  // A GPU's lanes take one ray after another only in a batch that fills it several times.
  const std::size_t count = backend() == Backend::cuda ? 1'200'003 : 3003;
  const io::Mesh ring = torus_mesh(70, 20, 12);
  const std::vector<Instance> instances{{0, slanted(0.2), 4}, {0, slanted(1.5), 5}};
  Grid grid({.mode = GENERATE(Mode::conservative, Mode::filled),
             .channels = {.instance_ids = true},
             .backend = backend()});
  Voxelizer().build(grid, Scene(std::vector<MeshView>{ring.view()}, instances, grid.memory()));
  const InstanceFilter filter = GENERATE(InstanceFilter{}, InstanceFilter::only(5));

  std::mt19937 random(8);
  std::uniform_real_distribution<double> any(-120, 120);
  std::vector<Ray> rays(count);
  for (Ray& ray : rays) {
    ray = {
        {any(random), any(random), any(random)}, {any(random), any(random), any(random)}, 200 + any(random)};
  }
  rays[1].origin.x = std::nan("");
  const std::vector<Hit> hits = cast_rays(grid, rays, filter);
  const std::vector<std::uint8_t> any_hit = rays_hit(grid, rays, filter);
  CHECK(std::ranges::count(any_hit, 1) > std::ssize(rays) / 50);

  std::size_t index = 0;
  std::size_t differences = 0;
  while (index < count) {
    const std::span<const Ray> part = std::span(rays).subspan(index, std::min(count / 100, count - index));
    for (const Hit& expected : cast_rays(grid, part, filter)) {
      const Hit& hit = hits[index];
      const bool is_same = hit.is_hit == expected.is_hit && hit.is_hit == (any_hit[index] == 1) &&
                           hit.voxel == expected.voxel && hit.distance == expected.distance &&
                           hit.index == expected.index;
      differences += is_same ? 0 : 1;
      ++index;
    }
  }
  CHECK(differences == 0);
}

TEST_CASE("Rays stay exact in a grid that spans the whole range", "[collision]") {
  const std::vector<Int3> voxels = random_voxels(500, kCoordinateLimit, 3);
  Playground dice(Mode::thin, 0);
  std::vector<Ray> rays;
  rays.reserve(voxels.size());
  for (const Int3& voxel : voxels) {
    const Point origin = dice.offset(3e6);
    rays.push_back({origin, point_of(voxel) + 0.5 + dice.offset(0.9) - origin});
  }
  check_rays(grid_of(voxels), voxels, rays);
}

TEST_CASE("No ray slips between the voxels of a closed shell", "[collision]") {
  // They touch only at edges and corners, and the rays pass exactly through those.
  std::vector<Int3> shell = voxels_between({-9, -9, -9}, {9, 9, 9});
  std::erase_if(shell,
                [](Int3 voxel) { return std::abs(voxel.x) + std::abs(voxel.y) + std::abs(voxel.z) != 9; });
  std::vector<Ray> rays;
  for (const Int3& direction : voxels_between({-3, -3, -3}, {3, 3, 3})) {
    if (direction == Int3{}) continue;
    for (const Int3& origin : voxels_between({-1, -1, -1}, {2, 2, 2})) {
      rays.push_back({point_of(origin) / 2.0, point_of(direction)});
    }
  }
  CHECK(std::ranges::count(rays_hit(grid_of(shell), rays), 0) == 0);
}

TEST_CASE("A hit is in world units, and a faulty ray meets nothing", "[collision]") {
  Grid grid({.space = {0.5, {100, 0, 0}}, .channels = {.voxels = true}, .backend = backend()});
  Voxelizer().build_voxels(grid, std::vector<Int3>{{4, 0, 0}, {9, 9, 9}});
  const Double3 before{100, 0.25, 0.125};
  const Double3 within{102.25, 0.25, 0.25};
  const std::vector<Hit> hits = cast_rays(grid, std::vector<Ray>{{before, {1e-320, 0, 0}},
                                                                 {before, {1e308, 0, 0}, 2},
                                                                 {within, {}},
                                                                 {before, {1, 0, 0}, 1.99},
                                                                 {before, {}},
                                                                 {before, {NAN, 0, 0}},
                                                                 {within, {HUGE_VAL, 0, 0}},
                                                                 {{-1e300, 0.25, 0.25}, {1, 0, 0}},
                                                                 {within, {1, 0, 0}, -1},
                                                                 {within, {1, 0, 0}, NAN}});
  for (const Hit& hit : {hits[0], hits[1]}) {
    CHECK(hit.distance == 2);
    CHECK(hit.point == Double3{102, 0.25, 0.125});
    CHECK(hit.normal == Float3{-1, 0, 0});
    CHECK(read_attributes(grid).voxels.at(hit.index) == Int3{4, 0, 0});
  }
  CHECK(hits[2].started_inside);
  CHECK(std::ranges::count_if(hits, &Hit::is_hit) == 3);
  CHECK_FALSE(cast_rays(Grid(unit_settings()), std::vector<Ray>{{{}, {1, 1, 1}}}).front());
}

TEST_CASE("A filter hides instances from every query", "[collision]") {
  const io::Mesh ring = torus_mesh(7, 2, 8);
  const std::vector<Instance> instances{{0, slanted(0.2), 4}, {0, slanted(1.5), 5}, {0, slanted(2.6), 6}};
  Grid grid(
      unit_settings(GENERATE(Mode::conservative, Mode::filled), {.voxels = true, .instance_ids = true}));
  Voxelizer().build(grid, Scene(std::vector{ring.view()}, instances, grid.memory()));
  const auto [filter, ids] = GENERATE(std::pair(InstanceFilter::only(5), std::vector{5U}),
                                      std::pair(InstanceFilter::except(4), std::vector{5U, 6U}),
                                      std::pair(InstanceFilter{1, 0, false}, std::vector{4U, 6U}));
  std::vector<Instance> passing = instances;
  std::erase_if(passing, [&](const Instance& instance) { return std::ranges::count(ids, instance.id) == 0; });
  Grid surfaces(unit_settings());
  Voxelizer().build(surfaces, Scene(std::vector{ring.view()}, passing, grid.memory()));
  const std::vector<Int3> seen = voxels_of(surfaces);
  Playground dice(Mode::thin, 0);
  check_rays(grid, seen, rays_through(dice, 300), filter);

  const Grid alone = grid_of(seen);
  const std::vector<Sphere> spheres = dice.shapes<Sphere>(100, 4);
  const std::vector<Double3> motions(spheres.size(), {3, -9, 5});
  const auto same_distances = [](const std::vector<Hit>& a, const std::vector<Hit>& b) {
    return std::ranges::equal(
        a, b, [](double x, double y) { return std::abs(x - y) < 1e-5; }, &Hit::distance, &Hit::distance);
  };
  CHECK(count_overlaps(grid, spheres, filter) == count_overlaps(alone, spheres));
  CHECK(same_distances(closest_points(grid, spheres, filter), closest_points(alone, spheres)));
  CHECK(same_distances(sweep(grid, spheres, motions, filter), sweep(alone, spheres, motions)));
  const auto size = [](const std::vector<Contact>& contacts) { return contacts.size(); };
  CHECK(std::ranges::equal(find_contacts(grid, spheres, 0, filter), find_contacts(alone, spheres), {}, size,
                           size));
  CHECK_THROWS_WITH(overlaps(alone, spheres, filter), says("instance ids"));
}

}  // namespace voxhood::test
