#include "soak.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "common/audited_memory.hpp"
#include "common/shapes.hpp"
#include "resident_memory.hpp"
#include "soak_tracks.hpp"

namespace voxhood::bench {
namespace {

constexpr std::size_t kPoses = 100;
constexpr std::size_t kPosesThatFit = 90;
constexpr std::uint32_t kInstances = 3;
constexpr std::size_t kProbes = 256;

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

/// One kind of structure, and what each pose must give in it.
struct Track {
  MakeRebuilt make;

  /// Whether it overflows exactly if its capacity is below the one that the pose needs.
  bool knows_its_need = false;

  std::vector<std::uint64_t> digests{};
  std::vector<std::uint32_t> needs{};
  std::uint32_t capacity = 0;
  std::unique_ptr<Rebuilt> built{};

  void learn_on_cpu(const Subject& subject, const std::vector<Pose>& poses) {
    MemoryResource& memory = default_memory(Backend::cpu);
    Stage stage(subject, memory, nullptr);
    const std::unique_ptr<Rebuilt> reference = make(1, memory, nullptr);
    for (const Pose& pose : poses) {
      needs.push_back(reference->build(stage.in(pose)));
      digests.push_back(reference->digest());
    }
    std::vector<std::uint32_t> rising = needs;
    std::ranges::sort(rising);
    capacity = rising[kPosesThatFit - 1];
  }
};

class Soak {
 public:
  static constexpr std::size_t kTracks = 4;

  Soak(const Subject& subject, Machine& machine)
      : stream_(machine.stream()),
        memory_(machine.backend()),
        stage_(subject, memory_, stream_),
        tracks_{Track{rebuilt_grid(subject.space, Mode::conservative, {.instance_ids = true}), true},
                Track{rebuilt_grid(subject.space, Mode::solid, {}), true},
                Track{rebuilt_field(subject.space)},
                Track{rebuilt_index(
                    std::span(subject.vertices).first(std::min(subject.vertices.size(), kProbes)))}} {
    for (std::size_t number = 0; number < kPoses; ++number) poses_.push_back(pose_of(subject, number));
    for (Track& track : tracks_) {
      track.learn_on_cpu(subject, poses_);
      track.built = track.make(track.capacity, memory_, stream_);
    }
  }

  [[nodiscard]] std::size_t live_bytes() const { return memory_.live_bytes; }

  /// Frames take turns among the tracks. Returns whether this one overflowed.
  bool run(std::size_t frame, std::size_t pose) {
    const Track& track = tracks_.at(frame % kTracks);
    const Scene& scene = stage_.in(poses_[pose]);
    const bool has_overflowed = !track.built->build_within_capacity(scene);
    std::unique_ptr<Rebuilt> larger;
    if (has_overflowed) {
      // Another takes the frame, so that this one stays small enough to overflow again.
      larger = track.make(track.capacity, memory_, stream_);
      larger->build(scene);
    }
    if ((has_overflowed ? larger : track.built)->digest() != track.digests[pose] ||
        (track.knows_its_need && has_overflowed != (track.needs[pose] > track.capacity))) {
      throw std::runtime_error("frame " + std::to_string(frame) + " of the soak is wrong");
    }
    return has_overflowed;
  }

 private:
  Stream stream_;
  test::AuditedMemory memory_;
  Stage stage_;
  std::vector<Pose> poses_;
  std::array<Track, kTracks> tracks_;
};

}  // namespace

Section soak(const Subject& subject, std::size_t frames, const Stopwatch& stopwatch) {
  Soak scene(subject, *stopwatch.machine);
  for (std::size_t frame = 0; frame < Soak::kTracks * kPoses; ++frame) {
    scene.run(frame, frame / Soak::kTracks);
  }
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
