// A robot maps a room from depth scans, remembers views of its map with their poses, and then finds its pose
// again from one noisy view.
//
//     voxhood-relocalise [VIEWS]    by default 10000
#include <chrono>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <random>

#include "memory.hpp"

namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kScansALap = 48;
constexpr std::size_t kQueries = 21;
constexpr voxhood::GridSpace kSpace{.voxel_size = 0.05};
constexpr voxhood::Capsule kVisitor{{2.6, 0.3, 1.5}, {2.6, 1.6, 1.5}, 0.25};

voxhood::Grid furnished_room(voxhood::Editor& editor) {
  voxhood::Grid room({.space = kSpace, .mode = voxhood::Mode::solid});
  editor.add(room, voxhood::Box{{-4.2, -0.2, -3.2}, {4.2, 2.8, 3.2}});
  editor.carve(room, voxhood::Box{{-4, 0, -3}, {4, 2.6, 3}});
  editor.add(room, voxhood::Box{{2.8, 0, -3}, {4, 2, -1}});
  editor.add(room, voxhood::Box{{-2.5, 0, 2.2}, {0.5, 0.9, 3}});
  editor.add(room, voxhood::Sphere{{-3.2, 0.7, -1.9}, 0.7});
  editor.add(room, voxhood::Capsule{{-0.4, 0, -2.4}, {-0.4, 2.6, -2.4}, 0.25});
  editor.add(room, voxhood::Capsule{{-3.6, 0, 2.6}, {-3.6, 2.6, 0.2}, 0.2});
  editor.add(room, voxhood::OrientedBox{{3, 0.7, 2.4}, {0.6, 0.7, 0.3}, {0, 0.3, 0, 0.95}});
  return room;
}

/// It drives around an ellipse, and strays a little from that.
Pose on_route(double lap, std::mt19937& random) {
  std::uniform_real_distribution<double> stray(-0.15, 0.15);
  const double angle = kTurn * lap;
  return {2 * std::cos(angle) + stray(random), 1.2 * std::sin(angle) + stray(random),
          angle + kTurn / 4 + stray(random)};
}

/// A visitor is there for the first lap. What no scan has seen for two laps ages out of the map.
voxhood::AgingGrid explore(voxhood::Grid& room, voxhood::Editor& editor, std::mt19937& random) {
  voxhood::AgingGrid map({.space = kSpace}, 2 * kScansALap);
  for (int lap = 0; lap < 3; ++lap) {
    if (lap == 0) editor.add(room, kVisitor);
    if (lap == 1) editor.carve(room, kVisitor);
    for (int step = 0; step < kScansALap; ++step) {
      std::vector<voxhood::Double3> points;
      for (const voxhood::Hit& hit : scan(room, on_route(1.0 * step / kScansALap, random))) {
        if (hit) points.push_back(kSpace.center_of(hit.voxel));
      }
      map.add_frame(points);
    }
    std::cout << "lap " << lap + 1 << ": the map has " << voxhood::statistics(map.grid()).voxels
              << " voxels, and the visitor is "
              << (voxhood::overlaps(map.grid(), std::vector{kVisitor}).front() != 0 ? "in it\n" : "gone\n");
  }
  return map;
}

template <class Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? NAN : values[values.size() / 2];
}

/// Prints a row of medians, and returns that of the error in position. A time runs from the view to its pose.
double try_queries(const voxhood::Grid& room, std::span<const Pose> poses,
                   std::span<const std::uint8_t> views, std::mt19937 random) {
  const bool has_gpu = room.backend() == voxhood::Backend::cuda;
  const voxhood::Buffer<std::uint8_t> gpu_views(views.first(has_gpu ? poses.size() * kPixels : 0),
                                                room.memory());
  voxhood::Buffer<std::uint8_t> gpu_view(kPixels, room.memory());
  voxhood::Buffer<std::uint32_t> gpu_distances(poses.size(), room.memory());
  std::vector<double> errors;
  std::vector<double> turns;
  std::vector<double> cpu_times;
  std::vector<double> gpu_times;
  for (std::size_t query = 0; query < kQueries; ++query) {
    const Pose truth = on_route(std::uniform_real_distribution()(random), random);
    std::vector<std::uint8_t> view = depth_view(room, truth);
    for (std::uint8_t& depth : view) {
      depth =
          static_cast<std::uint8_t>(std::clamp(depth + std::uniform_int_distribution(-2, 2)(random), 0, 255));
    }

    Pose found;
    cpu_times.push_back(milliseconds_of(
        [&] { found = recall(poses, distances_to(views.data(), view.data(), poses.size())); }));
#ifdef WITH_CUDA
    if (has_gpu) {
      gpu_times.push_back(milliseconds_of([&] {
        gpu_view.upload(view);
        enqueue_distances(gpu_views.data(), gpu_view.data(), kPixels, gpu_distances);
        if (recall(poses, gpu_distances.download()).x != found.x) {
          throw std::runtime_error("the GPU found another pose");
        }
      }));
    }
#endif
    errors.push_back(std::hypot(found.x - truth.x, found.z - truth.z));
    turns.push_back(std::abs(std::remainder(found.heading - truth.heading, kTurn)) * 360 / kTurn);
  }
  std::cout << std::setw(6) << poses.size() << std::fixed << std::setprecision(3);
  for (const double figure : {median(errors), median(turns), median(cpu_times), median(gpu_times)}) {
    (std::isnan(figure) ? std::cout << std::setw(10) << "-" : std::cout << std::setw(10) << figure)
        << std::flush;
  }
  std::cout << '\n';
  return median(errors);
}

}  // namespace

int main(int argc, char** argv) try {
  const long most = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000;
  if (most < 100 || most > 100'000) throw std::runtime_error("VIEWS must be a number from 100 to 100000");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): each run is the same.
  voxhood::Editor editor;
  voxhood::Grid room = furnished_room(editor);
  const voxhood::AgingGrid map = explore(room, editor, random);

  std::cout << " views  error, m   degrees   CPU, ms   GPU, ms\n";
  const std::mt19937 for_queries = random;
  random.discard(1 << 20);
  std::vector<Pose> poses;
  std::vector<std::uint8_t> views;
  double error = 0;
  for (long count = 100; std::ssize(poses) < most; count = std::min(10 * count, most)) {
    while (std::ssize(poses) < count) {
      // The memory holds what the map looks like, and a query is of the room itself.
      const Pose& pose = poses.emplace_back(on_route(std::uniform_real_distribution()(random), random));
      const std::vector<std::uint8_t> view = depth_view(map.grid(), pose);
      views.insert(views.end(), view.begin(), view.end());
    }
    error = try_queries(room, poses, views, for_queries);
  }
  return error < 0.5 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
