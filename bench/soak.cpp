#include "soak.hpp"

#include <cmath>
#include <random>

#include "common/audited_memory.hpp"
#include "common/shapes.hpp"
#include "resident_memory.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

constexpr std::size_t kPoses = 100;
constexpr std::size_t kPosesThatFit = 90;
constexpr std::uint32_t kInstances = 3;

/// The host's allocator may take this much more once all poses have been seen.
#ifdef __SANITIZE_ADDRESS__
constexpr std::int64_t kHostSlackKibibytes = 1 << 20;  // It holds freed memory back.
#else
constexpr std::int64_t kHostSlackKibibytes = 16 << 10;
#endif

struct Pose {
  std::vector<Float3> vertices;
  std::vector<Transform> transforms;
};

/// The last two poses are far larger than the others, and so spill from the scratch table.
Pose pose_of(const Subject& subject, std::size_t number) {
  const double length = subject.space.voxel_size * subject.resolution;
  const auto phase = static_cast<double>(number);
  const double scale = number + 2 < kPoses ? 0.6 + 0.4 * phase / kPoses : 2.5;
  Pose pose;
  for (const Float3& vertex : subject.vertices) {
    const double bend = 0.1 * length * std::sin(phase + 6 * vertex.y / length);
    pose.vertices.push_back(rounded({vertex.x + bend, vertex.y, vertex.z}));
  }
  for (std::uint32_t instance = 0; instance < kInstances; ++instance) {
    pose.transforms.push_back(test::slanted(phase + instance, scale, {instance * length / 2, 0, 0}));
  }
  return pose;
}

/// A scene that takes any pose, in one back end's memory.
class Stage {
 public:
  Stage(const Subject& subject, MemoryResource& memory, Stream stream)
      : stream_(stream),
        vertices_(subject.vertices, memory, stream),
        indices_(subject.indices, memory, stream),
        scene_(std::vector<MeshView>{{vertices_, indices_}}, std::vector<Instance>(kInstances), memory,
               stream) {}

  const Scene& in(const Pose& pose) {
    vertices_.upload(pose.vertices, stream_);
    scene_.move_async(pose.transforms, stream_);
    return scene_;
  }

 private:
  Stream stream_;
  Buffer<Float3> vertices_;
  Buffer<std::uint32_t> indices_;
  Scene scene_;
};

/// One kind of grid, and what each pose must give in it.
struct Track {
  GridSettings settings;
  std::vector<std::uint64_t> digests{};
  std::vector<std::uint32_t> capacities{};
};

Track track_on_cpu(const Subject& subject, const std::vector<Pose>& poses, Mode mode, Channels channels) {
  Track track{
      {.space = subject.space, .mode = mode, .channels = channels, .memory = &default_memory(Backend::cpu)}};
  Stage stage(subject, *track.settings.memory, nullptr);
  Grid grid(track.settings);
  Voxelizer voxelizer;
  for (const Pose& pose : poses) {
    voxelizer.build(grid, stage.in(pose));
    track.digests.push_back(statistics(grid).digest);
    track.capacities.push_back(grid.status().needed_capacity);
  }
  std::vector<std::uint32_t> rising = track.capacities;
  std::ranges::sort(rising);
  track.settings.capacity = rising[kPosesThatFit - 1];
  return track;
}

class Soak {
 public:
  Soak(const Subject& subject, Machine& machine)
      : stream_(machine.stream()), memory_(machine.backend()), stage_(subject, memory_, stream_) {
    for (std::size_t number = 0; number < kPoses; ++number) poses_.push_back(pose_of(subject, number));
    tracks_ = {track_on_cpu(subject, poses_, Mode::conservative, {.instance_ids = true}),
               track_on_cpu(subject, poses_, Mode::solid, {})};
    for (Track& track : tracks_) {
      track.settings.memory = &memory_;
      grids_.emplace_back(track.settings, stream_);
    }
  }

  [[nodiscard]] std::size_t live_bytes() const { return memory_.live_bytes; }

  /// Frames take turns among the tracks. Returns whether this one overflowed.
  bool run(std::size_t frame, std::size_t pose) {
    const Track& track = tracks_[frame % tracks_.size()];
    Grid& grid = grids_[frame % tracks_.size()];
    const Scene& scene = stage_.in(poses_[pose]);
    voxelizer_.build_async(grid, scene, stream_);
    const BuildStatus status = grid.status(stream_);
    const Statistics table = statistics(grid, stream_);
    bool is_right = status.overflowed == (track.capacities[pose] > grid.capacity());
    if (status.overflowed) {
      // Another grid takes the frame, so that this one stays small enough to overflow again.
      Grid larger(track.settings, stream_);
      Voxelizer().build(larger, scene, stream_);
      is_right = is_right && table.voxels == 0 && statistics(larger, stream_).digest == track.digests[pose];
    } else {
      is_right = is_right && table.digest == track.digests[pose];
    }
    if (!is_right) throw std::runtime_error("frame " + std::to_string(frame) + " of the soak is wrong");
    return status.overflowed;
  }

 private:
  Stream stream_;
  test::AuditedMemory memory_;
  Stage stage_;
  std::vector<Pose> poses_;
  std::vector<Track> tracks_;
  std::vector<Grid> grids_;
  Voxelizer voxelizer_;
};

}  // namespace

Section soak(const Subject& subject, std::size_t frames, const Stopwatch& stopwatch) {
  Soak scene(subject, *stopwatch.machine);
  for (std::size_t frame = 0; frame < 2 * kPoses; ++frame) scene.run(frame, frame / 2);
  const std::size_t live_bytes = scene.live_bytes();
  const std::int64_t host_kibibytes = resident_kibibytes();

  std::mt19937 random(4);
  std::size_t overflows = 0;
  const Timing timing = stopwatch.time_once("all frames, with their checks", frames, "frames", [&] {
    for (std::size_t frame = 0; frame < frames; ++frame) {
      overflows += scene.run(frame, random() % kPoses) ? 1U : 0U;
    }
  });
  const std::int64_t host_growth = resident_kibibytes() - host_kibibytes;
  if (scene.live_bytes() != live_bytes || host_growth > kHostSlackKibibytes) {
    throw std::runtime_error("the soak's memory went from " + std::to_string(live_bytes) + " to " +
                             std::to_string(scene.live_bytes()) + " bytes, and the host's grew by " +
                             std::to_string(host_growth) + " KiB");
  }
  return {"soak of " + subject.title() + ": " + std::to_string(frames) + " right frames, " +
              std::to_string(overflows) + " overflows, " + std::to_string(live_bytes) +
              " bytes throughout, the host's up by " + std::to_string(host_growth) + " KiB",
          {timing}};
}

}  // namespace voxhood::bench
