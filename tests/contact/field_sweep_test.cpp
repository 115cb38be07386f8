// Sweeps through distance fields.
#include <cmath>
#include <random>

#include "support/contacts.hpp"

namespace voxhood::test {
namespace {

std::vector<FieldHit> swept(const DistanceField& field, const Probe& probe,
                            const std::vector<ProbePose>& poses, const std::vector<Point>& motions) {
  return sweep(field, span_of(probe.placed(poses)), motions);
}

TEST_CASE("A sweep stops where the shape touches a plane, at any angle and from any distance",
          "[contact][property]") {
  const Ground ground({{0.3, 0.7, 0.1}, turn_by(23, {1, 0.3, 2})}, 60, 8);
  const Point along = ground.pose.rotation * Point(1, 0, 0);
  std::mt19937 random(1);
  for (const ProbeKind kind : kProbeKinds) {
    for (const double size : {0.6, 7.0}) {
      const Probe probe(kind, size, test_memory());
      std::vector<ProbePose> poses;
      std::vector<Point> motions;
      for (std::size_t round = 0; round < cases(1); ++round) {
        for (const auto& [slope, way] : {std::pair(100.0, 3.0), {1.0, 1e9}, {0.2, 20.0}, {0.01, 30.0}}) {
          const Point motion = glm::normalize(along - ground.up() * slope) * way;
          poses.push_back(
              ground.under(probe, {random_point(random, 5), random_rotation(random)}, 0).moved(-motion));
          motions.push_back(motion * 2.0);
        }
      }
      const std::vector<FieldHit> hits = swept(ground.field, probe, poses, motions);
      for (std::size_t index = 0; index < hits.size(); ++index) {
        const double way = glm::length(motions[index]) / 2;
        const double slope = -glm::dot(glm::normalize(motions[index]), ground.up());
        CAPTURE(probe.name(), size, index, way, hits[index].distance);
        REQUIRE(hits[index]);
        CHECK_FALSE(hits[index].started_inside);
        CHECK(std::abs(hits[index].distance - way) < 0.02 / slope + 1e-6 * way);
        CHECK(degrees_between(point_of(hits[index].normal), ground.up()) < 1);
        CHECK(std::abs(glm::dot(point_of(hits[index].point) - ground.pose.center, ground.up())) < 0.1);
      }
    }
  }
}

TEST_CASE("A shape within the skin slides up to a wall, and a deeper one starts inside", "[contact]") {
  const DistanceField room =
      built(FieldDifference{Box{{-40, -10, -20}, {40, 30, 20}}, Box{{-60, 0.3, -40}, {20.4, 60, 40}}});
  std::mt19937 random(2);
  for (const ProbeKind kind : kProbeKinds) {
    const Probe probe(kind, 4, test_memory());
    ProbePose resting{{-20, 0, 0}, random_rotation(random)};
    resting.center.y = 0.3 + probe.reach_along(resting, {0, -1, 0}) - 0.01;
    const std::vector<FieldHit> hits =
        swept(room, probe, {resting, resting, resting, resting, resting, resting.moved({0, -0.1, 0})},
              {{20, 0, 3}, {1, 1, 0}, {}, {100, 0, 0}, {1, -1, 0}, {0, 5, 0}});
    CAPTURE(probe.name());
    CHECK_FALSE(hits[0]);
    CHECK_FALSE(hits[1]);
    CHECK_FALSE(hits[2]);
    // Interpolation fills the crease, which stops a sharp corner early.
    CHECK(std::abs(hits[3].distance - (40.4 - probe.reach_along(resting, {1, 0, 0}))) <
          (kind == ProbeKind::sphere ? 0.02 : 1));
    CHECK((hits[4] && hits[4].distance == 0 && !hits[4].started_inside && hits[4].normal.y > 0.999F));
    CHECK((hits[5].started_inside && hits[5].normal.y > 0.999F));
  }
}

TEST_CASE("No shape tunnels through a thin wall or a thin rod", "[contact][property]") {
  const DistanceField wall = field_of_mesh(box_mesh({{0.35, -30, -30}, {0.65, 30, 30}}));
  const DistanceField rod = field_of(Capsule{{0.4, 0.3, -40}, {0.1, 0.6, 40}, 1});
  std::mt19937 random(3);
  for (const ProbeKind kind : kProbeKinds) {
    const Probe probe(kind, 0.2, test_memory());
    const Probe large(kind, 9, test_memory());
    std::vector<ProbePose> poses(cases(8));
    std::vector<Point> motions;
    for (ProbePose& pose : poses) {
      motions.push_back((random_point(random, 1) + Point(1.5, 0, 0)) * 1e4);
      pose = {Point(0.25, 0.45, 10 * random_point(random, 1).z) - motions.back() / 3.0,
              random_rotation(random)};
    }
    CAPTURE(probe.name());
    const auto all_hit = [](const std::vector<FieldHit>& hits) {
      return std::ranges::all_of(hits, &FieldHit::is_hit);
    };
    CHECK(all_hit(swept(wall, probe, poses, motions)));
    CHECK(all_hit(swept(rod, probe, poses, motions)));
    CHECK(all_hit(swept(rod, large, poses, motions)));
  }
}

TEST_CASE("A sphere's sweep is the same whether the band holds it or not", "[contact][property]") {
  const Ring ring;
  const DistanceField narrow = field_of_mesh(ring.mesh);
  const DistanceField wide = field_of_mesh(ring.mesh, unit_field(5));
  const DistanceField host = on_host(wide);
  const Probe probe(ProbeKind::sphere, 2.5, test_memory());
  std::mt19937 random(5);
  std::vector<Sphere> spheres(cases(100));
  std::vector<Point> motions;
  for (Sphere& sphere : spheres) {
    sphere = {Ring::pose_near(probe, random, 2 + 3 * random_point(random, 1).x).center, 2.5};
    motions.push_back(random_direction(random) * 40.0);
  }
  const std::vector<FieldHit> walked = sweep(narrow, spheres, motions);
  const std::vector<FieldHit> cast = sweep(wide, spheres, motions);
  for (std::size_t index = 0; index < spheres.size(); ++index) {
    CAPTURE(index, walked[index].distance, cast[index].distance);
    CHECK(cast[index].distance == sweep(host.view(), spheres[index], motions[index]).distance);
    const FieldHit& hit = walked[index] ? walked[index] : cast[index];
    const double slope = -glm::dot(point_of(hit.normal), motions[index]) / 40;
    if (hit && (slope < 0.2 || hit.distance > 39.5)) continue;
    CHECK(cast[index].is_hit == walked[index].is_hit);
    CHECK(std::abs(cast[index].distance - walked[index].distance) * slope < 0.1);
  }
}

TEST_CASE("Shapes slide along a crease that they touch on both sides, up to the next wall",
          "[contact][property]") {
  std::mt19937 random(6);
  const glm::dquat turn = random_rotation(random);
  const Rotation rotation{turn.x, turn.y, turn.z, turn.w};
  const DistanceField room =
      built(FieldDifference{OrientedBox{{}, {16, 16, 30}, rotation},
                            OrientedBox{turn * Point(30, 30, 0), {30, 30, 22}, rotation}},
            unit_field(5));
  std::size_t caught = 0;
  for (const ProbeKind kind : kProbeKinds) {
    const Probe probe(kind, 3, test_memory());
    std::vector<ProbePose> poses(cases(4));
    for (ProbePose& pose : poses) {
      pose = {turn * Point(0, 0, 5 * random_point(random, 1).z),
              &pose == poses.data() ? turn : random_rotation(random)};
      for (const Point& wall : {turn * Point(1, 0, 0), turn * Point(0, 1, 0)}) {
        pose = pose.moved(wall * probe.reach_along(pose, -wall));
      }
    }
    const Point along = turn * Point(0, 0, 1);
    const std::vector<FieldHit> hits = swept(room, probe, poses, std::vector(poses.size(), along * 40.0));
    for (std::size_t index = 0; index < poses.size(); ++index) {
      const double free = 22 - glm::dot(poses[index].center, along) - probe.reach_along(poses[index], along);
      CAPTURE(probe.name(), index, free, hits[index].distance, hits[index].started_inside);
      CHECK(hits[index].distance < free + 0.25);
      // In a corner of three walls, too few samples show a plane.
      caught += hits[index].distance < free - 2 ? 1U : 0U;
    }
  }
  CHECK(caught <= cases(4) * kProbeKinds.size() / 20);
}

TEST_CASE("A small shape that slides over a floor stops at a thin wall", "[contact][property]") {
  std::mt19937 random(7);
  const glm::dquat turn = random_rotation(random);
  const Rotation rotation{turn.x, turn.y, turn.z, turn.w};
  const DistanceField room =
      built(FieldUnion{OrientedBox{turn * Point(0, -5, 0), {12, 5, 24}, rotation},
                       OrientedBox{turn * Point(0.875, 0, 0), {0.875, 9, 24}, rotation}});
  const Point up = turn * Point(0, 1, 0);
  const Point across = turn * Point(1, 0, 0);
  for (const ProbeKind kind : kProbeKinds) {
    const Probe probe(kind, 0.2, test_memory());
    std::vector<ProbePose> poses(cases(20));
    std::vector<Point> motions;
    for (ProbePose& pose : poses) {
      const Point noise = random_point(random, 1);
      pose = {turn * Point(noise.x - 4, 0, noise.z - 10), random_rotation(random)};
      pose = pose.moved(up * probe.reach_along(pose, -up));
      motions.push_back(turn * Point(10, 0, 14 + 14 * noise.y));
    }
    const std::vector<FieldHit> hits = swept(room, probe, poses, motions);
    for (std::size_t index = 0; index < poses.size(); ++index) {
      const ProbePose stopped =
          poses[index].moved(glm::normalize(motions[index]) * double{hits[index].distance});
      CAPTURE(probe.name(), index);
      REQUIRE(hits[index]);
      CHECK(glm::dot(stopped.center, across) + probe.reach_along(stopped, across) < 0.2);
    }
  }
}

TEST_CASE("Sweeps past a curved mesh agree with brute force", "[contact][property]") {
  const Ring ring;
  const DistanceField field = field_of_mesh(ring.mesh);
  std::mt19937 random(4);
  for (const ProbeKind kind : kProbeKinds) {
    const Probe probe(kind, 5, test_memory());
    std::vector<ProbePose> poses(cases(3));
    std::vector<Point> motions;
    for (ProbePose& pose : poses) {
      pose = Ring::pose_near(probe, random, 1.5);
      motions.push_back((Ring::pose_near(probe, random, 0).center - pose.center) * 0.4);
    }
    const std::vector<FieldHit> hits = swept(field, probe, poses, motions);
    for (std::size_t index = 0; index < hits.size(); ++index) {
      CAPTURE(probe.name(), index, hits[index].is_hit, hits[index].distance);
      const auto gap_after = [&](double way) {
        return least_distance(ring.mesh, probe, poses[index].moved(glm::normalize(motions[index]) * way));
      };
      if (hits[index]) CHECK(gap_after(hits[index].distance) < 0.1);
      if (hits[index].started_inside) continue;
      // Steps as long as the gap miss nothing.
      const double end = hits[index] ? hits[index].distance : glm::length(motions[index]);
      double way = 0;
      while (way < end) {
        const double gap = gap_after(way);
        CHECK(gap > -0.1);
        way += std::max(gap, 1.0);
      }
      const std::vector<ProbePose> stopped{poses[index].moved(glm::normalize(motions[index]) * end)};
      CHECK_FALSE(swept(field, probe, stopped, {{}})[0]);
    }
  }
}

}  // namespace
}  // namespace voxhood::test
