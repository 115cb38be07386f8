#include "field_contacts.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "common/probes.hpp"
#include "rays.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

using test::Probe;
using test::ProbeKind;
using test::ProbePose;

/// How many contacts a row of the _async calls holds.
constexpr std::size_t kContactRow = 4;

/// Times a call that writes counts and rows, and holds the first counts against `expected`.
template <class Enqueue>
Timing time_manifolds(const Stopwatch& stopwatch, const std::string& name, std::size_t count,
                      const FieldContacts& expected, Enqueue enqueue) {
  MemoryResource& memory = stopwatch.machine->memory();
  Buffer<std::uint32_t> counts(std::vector(count, ~0U), memory);
  Buffer<FieldContact> rows(kContactRow * count, memory);
  const auto run = [&] { enqueue(std::span<std::uint32_t>(counts), std::span<FieldContact>(rows)); };
  const std::string each =
      std::to_string(static_cast<double>(expected.contacts.size()) / static_cast<double>(expected.size()));
  const Timing timing = stopwatch.time(name + " (" + each.substr(0, 3) + " each)", count, "queries", run);
  const std::vector<std::uint32_t> found = counts.download(stopwatch.machine->stream());
  const std::vector<FieldContact> written = rows.download(stopwatch.machine->stream());
  for (std::size_t query = 0; query < expected.size(); ++query) {
    require_right(std::min(found[query], kMaxContacts) == expected[query].size(), timing);
    require_right(
        found[query] == 0 || written[kContactRow * query].separation == expected[query][0].separation,
        timing);
  }
  return timing;
}

class ShapeRun {
 public:
  ShapeRun(const Subject& subject, double band, const Stopwatch& stopwatch)
      : stopwatch_(stopwatch),
        stream_(stopwatch.machine->stream()),
        voxel_(subject.space.voxel_size),
        host_(distance_field({subject.vertices, subject.indices},
                             {.space = subject.space, .band = band, .backend = Backend::cpu})),
        field_(host_.copy_to(stopwatch.machine->memory())),
        voxels_(list_voxels(subject.voxelized(Backend::cpu))),
        section_{"contacts with the field of " + subject.title() + ", band " +
                 std::to_string(std::lround(band))} {}

  [[nodiscard]] const Section& section() const { return section_; }

  /// The spheres that a grid's contacts are timed with: many lie inside, and many touch nothing.
  void time_scattered_spheres(std::size_t count) {
    std::vector<ProbePose> poses(count);
    for (ProbePose& pose : poses) pose.center = any_voxel() + any_point(random_, 3 * voxel_);
    time(ProbeKind::sphere, 2, poses, "scattered", true);
  }

  /// Each shape is laid on the surface, in any rotation.
  void time_resting(ProbeKind kind, double size, std::size_t count) {
    const Probe probe(kind, size * voxel_, host_.memory());
    std::vector<Point> points(count);
    for (Point& point : points) point = any_voxel();
    const std::vector<FieldContact> nearest = deepest_contacts(field_, points, 2 * voxel_, stream_);
    std::vector<ProbePose> poses;
    for (std::size_t index = 0; index < count; ++index) {
      const Point up = point_of(nearest[index].normal);
      const ProbePose pose{points[index], test::random_rotation(turns_)};
      poses.push_back(pose.moved(up * probe.reach_along(pose, -up)));
    }
    // A large shape's lowest point is not over its centre, where the surface may be higher or lower.
    const Probe local(kind, size * voxel_, field_.memory());
    const std::vector<FieldContact> first =
        deepest_contacts(field_, test::span_of(local.placed(poses)), size * voxel_, stream_);
    for (std::size_t index = 0; index < count; ++index) {
      if (first[index]) {
        poses[index].center -= point_of(first[index].normal) * double{first[index].separation};
      }
    }
    time(kind, size, poses, "resting", false);
  }

  void time_buried_points(std::size_t count) {
    const Statistics table = statistics(host_.bricks());
    const Point low = point_of(host_.space().center_of(table.min_voxel));
    const Point high = point_of(host_.space().center_of(table.max_voxel));
    std::vector<ProbePose> poses(count);
    for (ProbePose& pose : poses) pose.center = glm::mix(low, high, any_point(random_, 0.5) + 0.5);
    time(ProbeKind::point, 0, poses, "anywhere in the box", false);
  }

 private:
  Point any_voxel() { return point_of(host_.space().center_of(voxels_[random_() % voxels_.size()])); }

  /// The size is in voxels.
  void time(ProbeKind kind, double size, const std::vector<ProbePose>& poses, const std::string& how,
            bool has_no_margin) {
    const double margin = has_no_margin ? 0 : voxel_ / 2;
    const Probe probe(kind, size * voxel_, field_.memory());
    const Probe on_host(kind, size * voxel_, host_.memory());
    const Probe::Shapes checked =
        on_host.placed(std::span(poses).first(std::min<std::size_t>(poses.size(), 64)));
    const std::string name = std::to_string(poses.size()) + " " + std::string(probe.name()) +
                             (size > 0 ? " of " + std::to_string(std::lround(size)) : "") + ", " + how;
    const auto with = [&]<class Shape>(const std::vector<Shape>& shapes, auto use) {
      const Buffer<Shape> local(shapes, field_.memory());
      use(FieldShapeSpan(local));
    };
    std::visit(
        [&](const auto& shapes) {
          with(shapes, [&](const FieldShapeSpan& local) {
            time_deepest(name, local, poses.size(), test::span_of(checked), margin);
            if (kind == ProbeKind::point) return;
            section_.timings.push_back(time_manifolds(
                stopwatch_, name + ": contacts", poses.size(),
                find_contacts(host_, test::span_of(checked), margin), [&](auto counts, auto rows) {
                  find_contacts_async(field_, local, margin, counts, rows, stream_);
                }));
            time_sweeps(name, local, poses.size(), test::span_of(checked));
          });
        },
        probe.placed(poses));
  }

  void time_deepest(const std::string& name, const FieldShapeSpan& shapes, std::size_t count,
                    const FieldShapeSpan& checked, double margin) {
    Buffer<FieldContact> contacts(std::vector(count, FieldContact{.separation = NAN}), field_.memory());
    const Timing& timing =
        section_.timings.emplace_back(stopwatch_.time(name + ": deepest", count, "queries", [&] {
          deepest_contacts_async(field_, shapes, margin, contacts, stream_);
        }));
    const std::vector<FieldContact> expected = deepest_contacts(host_, checked, margin);
    const std::vector<FieldContact> found = contacts.download(stream_);
    require_right(std::ranges::equal(std::span(found).first(expected.size()), expected, {},
                                     &FieldContact::separation, &FieldContact::separation),
                  timing);
  }

  void time_sweeps(const std::string& name, const FieldShapeSpan& shapes, std::size_t count,
                   const FieldShapeSpan& checked) {
    const std::vector<Double3> motions(count, {0, -8 * voxel_, 0});
    const Buffer<Double3> local(motions, field_.memory());
    Buffer<FieldHit> hits(std::vector(count, FieldHit{NAN}), field_.memory());
    const Timing& timing = section_.timings.emplace_back(stopwatch_.time(
        name + ": sweep by 8", count, "queries", [&] { sweep_async(field_, shapes, local, hits, stream_); }));
    const std::size_t checks = std::visit([](const auto& span) { return span.size(); }, checked);
    const std::vector<FieldHit> found = hits.download(stream_);
    require_right(std::ranges::equal(std::span(found).first(checks),
                                     sweep(host_, checked, std::span(motions).first(checks)), {},
                                     &FieldHit::distance, &FieldHit::distance),
                  timing);
  }

  Stopwatch stopwatch_;
  Stream stream_;
  double voxel_;
  DistanceField host_;
  DistanceField field_;
  std::vector<Int3> voxels_;
  std::mt19937_64 random_{1};
  std::mt19937 turns_{1};
  Section section_;
};

/// Pairs of one field's bodies. Each second body has its pose from `pose_of`.
Timing time_body_pairs(const std::string& name, const DistanceField& host, std::size_t count,
                       const Stopwatch& stopwatch, auto pose_of) {
  std::vector<FieldBody> bodies(1);
  std::vector<BodyPair> pairs;
  for (std::uint32_t body = 1; body <= count; ++body) {
    bodies.push_back({0, pose_of().transform()});
    pairs.push_back({0, body});
  }
  const double margin = host.space().voxel_size / 4;
  const FieldContacts expected = find_contacts(
      FieldList({&host, 1}), bodies, std::span(pairs).first(std::min<std::size_t>(count, 64)), margin);
  const DistanceField field = host.copy_to(stopwatch.machine->memory());
  const FieldList fields({&field, 1});
  const Buffer<FieldBody> local_bodies(bodies, field.memory());
  const Buffer<BodyPair> local_pairs(pairs, field.memory());
  return time_manifolds(stopwatch, std::to_string(count) + " " + name, count, expected,
                        [&](auto counts, auto rows) {
                          find_contacts_async(fields, local_bodies, local_pairs, margin, counts, rows,
                                              stopwatch.machine->stream());
                        });
}

Section time_bodies(const Subject& whole, std::size_t count, const Stopwatch& stopwatch) {
  Section section{"pairs of bodies that are fields"};
  std::mt19937 random(1);
  for (const std::int32_t length : {16, 64}) {
    const Subject subject = rescaled(whole, length);
    const DistanceField body = subject.field(Backend::cpu);
    // The second body comes from any side, until they overlap by up to a tenth of a voxel.
    const auto touching = [&] {
      const double voxel = subject.space.voxel_size;
      const Point away = test::random_rotation(random) * Point(voxel, 0, 0);
      const glm::dquat turn = test::random_rotation(random);
      const Point middle = point_of(subject.vertices.front());
      ProbePose pose{middle - turn * middle + away * (3.5 * length), turn};
      for (int step = 0; step < 4 * length; ++step) {
        FieldContact nearest;
        find_contacts({body.view()}, {body.view(), pose.transform()}, voxel, &nearest, 1);
        if (nearest.separation < 0) break;
        pose = pose.moved(away * -(nearest ? nearest.separation / voxel + 0.1 : 1));
      }
      return pose;
    };
    // Finding such a pose costs many queries, so they repeat.
    std::vector<ProbePose> poses(std::min<std::size_t>(count, 64));
    std::ranges::generate(poses, touching);
    std::size_t next = 0;
    const std::string size = std::to_string(length);
    DistanceField cube({.backend = Backend::cpu});
    const Box box{{}, Point(length)};
    FieldBuilder().build(cube, FieldUnion{box, box});
    std::uniform_real_distribution<double> shift(-1, 1);
    for (const std::size_t pairs : {std::min<std::size_t>(count, 10), count}) {
      section.timings.push_back(time_body_pairs("touching pairs of " + subject.title(), body, pairs,
                                                stopwatch, [&] { return poses[next++ % poses.size()]; }));
      section.timings.push_back(
          time_body_pairs("cubes of " + size + ", face to face", cube, pairs, stopwatch,
                          [&] { return ProbePose{{shift(random), length - 0.05, shift(random)}}; }));
    }
  }
  return section;
}

}  // namespace

std::vector<Section> time_field_contacts(const Subject& subject, std::size_t count,
                                         const Stopwatch& stopwatch) {
  const auto share = [&](std::size_t parts) { return std::max<std::size_t>(count / parts, 1); };
  // This band holds the centre of every scattered sphere.
  ShapeRun wide(subject, 8, stopwatch);
  wide.time_scattered_spheres(count);
  ShapeRun run(subject, 3, stopwatch);
  run.time_scattered_spheres(count);
  run.time_resting(ProbeKind::point, 0, count);
  run.time_buried_points(share(64));
  for (const ProbeKind kind : std::span(test::kProbeKinds).subspan(1)) {
    run.time_resting(kind, 2, share(16));
    run.time_resting(kind, 32, share(1024));
  }
  return {wide.section(), run.section(), time_bodies(subject, share(1000), stopwatch)};
}

}  // namespace voxhood::bench
