#include <chrono>
#include <cstring>
#include <future>
#include <optional>

#include "support/layers.hpp"
#include "vulkan/voxel_answers.hpp"

#ifdef VOXHOOD_WITH_CUDA
#include "common/cuda_handles.cuh"
#endif

namespace voxhood::test {
namespace {

const Language& glsl() { return languages().front(); }

/// For CUDA, one that does not synchronise with the default stream.
std::shared_ptr<CUstream_st> side_stream() {
#ifdef VOXHOOD_WITH_CUDA
  if (backend() == Backend::cuda) return new_stream();
#endif
  return nullptr;
}

Grid built_on_cpu(const io::Mesh& mesh, const Transform& transform, Channels channels = {}) {
  return voxelize(mesh.view(), {.channels = channels, .backend = Backend::cpu}, transform);
}

VKAPI_ATTR void VKAPI_CALL describe_another_gpu(VkPhysicalDevice device, VkPhysicalDeviceProperties2* found) {
  vkGetPhysicalDeviceProperties2(device, found);
  ++static_cast<VkPhysicalDeviceIDProperties*>(found->pNext)->deviceUUID[15];
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_for_another_gpu(VkInstance instance, const char* name) {
  if (std::string_view(name) != "vkGetPhysicalDeviceProperties2") {
    return vkGetInstanceProcAddr(instance, name);
  }
  return reinterpret_cast<PFN_vkVoidFunction>(describe_another_gpu);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_nothing(VkInstance /*instance*/, const char* /*name*/) {
  return nullptr;
}

}  // namespace

TEST_CASE("CUDA works in Vulkan's buffers, or the interop says why it copies and still works", "[vulkan]") {
  VulkanHarness harness;
  const bool is_cuda = backend() == Backend::cuda;
  CHECK(harness.interop().backend() == backend());
  CHECK(harness.interop().why_copying() == (is_cuda ? "" : "the CPU back end was asked for"));

  const std::vector<Int3> voxels = voxels_between({-9, -9, -3}, {9, 9, 3});
  const io::Mesh ring = torus_mesh(6, 2, 8);
  const auto check_copies = [&](VulkanHarness& on, const vulkan::Interop& link, const std::string& cause) {
    // Without a GPU, that is the cause that is given. With one, the CPU's tests may run on another driver.
    const std::string other_cause = why_no_cuda().empty() ? "" : "CUDA cannot be used: ";
    CHECK(!link.why_copying().empty());
    CHECK_THAT(std::string(link.why_copying()), says(is_cuda ? cause : other_cause));
    vulkan::SharedGrid shared(link, {});
    link.with_mapped({shared}, [&] { Voxelizer().build(shared.grid(), ring.view()); });
    CHECK(wrong_voxels(built_on_cpu(ring, {}), voxels,
                       on.ask(glsl(), {Question::voxel, shared.range()}, voxel_queries(voxels))) == 0);
  };
  check_copies(harness, vulkan::Interop(harness.renderer(), {.always_copy = true}), "copying was asked for");
  vulkan::Renderer elsewhere = harness.renderer();
  elsewhere.load = load_for_another_gpu;
  check_copies(harness, vulkan::Interop(elsewhere), "no CUDA device has its UUID");
  VulkanHarness plain(/*enables_extensions=*/false);
  check_copies(plain, vulkan::Interop(plain.renderer()),
               std::string("made without ") + vulkan::device_extensions().front());
}

TEST_CASE("Each frame in flight sees its own build, also as the buffer grows", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop(GENERATE(false, true));
  const std::shared_ptr<CUstream_st> stream = side_stream();
  const Channels channels{.triangle_ids = true};
  vulkan::SharedGrid shared(link, {.channels = channels, .capacity = 64}, stream.get());
  Voxelizer voxelizer;
  const io::Mesh ring = torus_mesh(3, 1, 12);
  const std::vector<Int3> voxels = voxels_between({-45, -45, -1}, {45, 45, 0});
  const std::vector<double> scales{0.8, 1, 4, 3.5, 11, 2, 10, 9};

  std::vector<std::span<const ShaderAnswer>> frames;
  std::vector<VkDeviceSize> sizes;
  for (const double scale : scales) {
    link.with_mapped(
        {shared}, [&] { voxelizer.build(shared.grid(), ring.view(), slanted(scale, scale), stream.get()); },
        stream.get());
    sizes.push_back(shared.range().range);
    frames.push_back(harness.submit(glsl(), {Question::voxel, shared.range(), shared.range("triangle_ids")},
                                    voxel_queries(voxels, /*reads=*/true)));
  }
  harness.finish();
  for (std::size_t frame = 0; frame < scales.size(); ++frame) {
    CAPTURE(frame);
    const Grid expected = built_on_cpu(ring, slanted(scales[frame], scales[frame]), channels);
    CHECK(wrong_voxels(expected, voxels, frames[frame], "triangle_ids") == 0);
    CHECK(std::ranges::count(frames[frame], 1U, &ShaderAnswer::holds) > 10);
  }
  CHECK(sizes[1] < sizes[2]);
  CHECK(sizes[2] < sizes[4]);
  CHECK(sizes[4] == sizes.back());
}

TEST_CASE("Builds follow the renderer's vertices, and with interop the host waits for neither", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop(GENERATE(false, true));
  const std::shared_ptr<CUstream_st> stream = side_stream();
  vulkan::SharedGrid shared(link, {.capacity = 4000}, stream.get());
  const io::Mesh ring = torus_mesh(14, 5, 16);
  const std::size_t vertex_bytes = std::span(ring.vertices).size_bytes();
  vulkan::SharedBuffer vertices(link, vertex_bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer<std::uint32_t> indices(ring.indices, default_memory(backend()));
  const std::vector<Int3> voxels = voxels_between({-20, -20, -2}, {20, 20, 2});

  // All that allocates comes first, since a driver may wait for the GPU to allocate.
  constexpr std::size_t kFrames = 5;
  std::vector<io::Mesh> poses;
  std::vector<VulkanHarness::HostBuffer> uploads;
  std::vector<VulkanHarness::Prepared> questions;
  for (std::size_t frame = 0; frame < kFrames; ++frame) {
    poses.push_back(transformed(ring, slanted(0.4 * static_cast<double>(frame))));
    uploads.push_back(harness.host_buffer(vertex_bytes));
    std::memcpy(uploads.back().bytes.data(), poses.back().vertices.data(), vertex_bytes);
    questions.push_back(harness.prepare(glsl(), {Question::voxel, shared.range()}, voxel_queries(voxels)));
  }
  Voxelizer voxelizer;
  const auto build = [&] {
    const std::span points(reinterpret_cast<const Double3*>(vertices.bytes().data()), ring.vertices.size());
    voxelizer.build_async(shared.grid(), {points, indices}, {}, stream.get());
  };
  const auto draw = [&](std::size_t frame) {
    harness.submit([&](VkCommandBuffer commands) {
      const VkBufferCopy all{0, 0, vertex_bytes};
      vkCmdCopyBuffer(commands, uploads[frame].range.buffer, vertices.buffer(), 1, &all);
    });
    link.with_mapped({shared, vertices}, build, stream.get());
    harness.submit(questions[frame].record);
  };
  draw(0);
  harness.finish();

  if (link.why_copying().empty()) {
    // If a frame waits for the queue, which stands still, only the time limit ends the wait.
    const std::function<void()> resume = harness.stall_queue();
    std::promise<void> enqueued;
    std::future<bool> was_in_time = std::async(std::launch::async, [&, signal = enqueued.get_future()] {
      const bool is_ready = signal.wait_for(std::chrono::seconds(5)) == std::future_status::ready;
      resume();
      return is_ready;
    });
    for (std::size_t frame = 1; frame < kFrames; ++frame) draw(frame);
    enqueued.set_value();
    CHECK(was_in_time.get());
  } else {
    for (std::size_t frame = 1; frame < kFrames; ++frame) draw(frame);
  }
  harness.finish();
  for (std::size_t frame = 0; frame < kFrames; ++frame) {
    CAPTURE(frame);
    CHECK(wrong_voxels(built_on_cpu(poses[frame], {}), voxels, questions[frame].answers) == 0);
  }
}

TEST_CASE("A layer that a Vulkan shader writes reaches the back end, and survives growth", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop(GENERATE(false, true));
  vulkan::SharedGrid shared(link, {.channels = {.voxels = true}});
  LayerModel<std::uint32_t> expected;
  std::vector<Int3> voxels;
  link.with_mapped({shared}, [&] {
    Voxelizer().build(shared.grid(), torus_mesh(9, 3, 8).view());
    shared.grid().add_layer<std::uint32_t>("count");
    CHECK_THROWS_WITH(shared.range("count"), says("the grid has changed"));
    expected = write_values<std::uint32_t>(shared.grid(), "count");
    voxels = list_voxels(shared.grid());
  });
  // The origin, which the spare threads ask about, lies in the ring's hole.
  for (const std::uint32_t capacity : {0U, 5000U, 0U}) {
    harness.submit(glsl(), {Question::voxel, shared.range(), shared.writable_range("count")},
                   voxel_queries(voxels, /*reads=*/false, 7));
    for (auto& entry : expected) entry.second += 7;
    link.with_mapped({shared}, [&] {
      shared.grid().reserve(capacity);
      require_layer<std::uint32_t>(shared.grid(), "count", {expected}, 0);
    });
  }
  CHECK_THROWS_WITH(shared.range("heat"), says("no layer \"heat\"; it has \"voxels\", \"count\""));
  CHECK_THROWS_WITH(shared.writable_range("voxels"), says("cannot be written"));
}

TEST_CASE("Shared grids survive a swap, a failed frame and the end of their interop", "[vulkan]") {
  VulkanHarness harness;
  std::optional<vulkan::Interop> link = harness.interop();
  vulkan::SharedGrid first(*link, {});
  vulkan::SharedGrid second(*link, {.capacity = 300});
  const io::Mesh ring = torus_mesh(6, 2, 8);
  const io::Mesh box = box_mesh({{-4.5, -3.5, -1.5}, {2.5, 5.5, 1.5}});
  const auto build_and_fail = [&] {
    Voxelizer().build(first.grid(), ring.view());
    Voxelizer().build(second.grid(), box.view());
    std::swap(first.grid(), second.grid());
    throw Error("the renderer's own");
  };
  CHECK_THROWS_WITH(link->with_mapped({first, second, first}, build_and_fail), says("the renderer's own"));
  link.reset();
  const std::vector<Int3> voxels = voxels_between({-9, -9, -3}, {9, 9, 3});
  const std::vector<ShaderQuery> queries = voxel_queries(voxels);
  const std::span<const ShaderAnswer> in_flight =
      harness.submit(glsl(), {Question::voxel, first.range()}, queries);
  // This destroys the buffer that the frame reads.
  first = std::move(second);
  CHECK(wrong_voxels(built_on_cpu(ring, {}), voxels,
                     harness.ask(glsl(), {Question::voxel, first.range()}, queries)) == 0);
  CHECK(wrong_voxels(built_on_cpu(box, {}), voxels, in_flight) == 0);
}

TEST_CASE("Misuse of voxhood::vulkan is refused with its cause", "[vulkan]") {
  const VulkanHarness harness;
  const auto refuses = [&](const std::function<void(vulkan::Renderer&)>& spoil, const char* words) {
    vulkan::Renderer renderer = harness.renderer();
    spoil(renderer);
    CHECK_THROWS_WITH(vulkan::Interop(renderer), says(words));
  };
  refuses([](vulkan::Renderer& renderer) { renderer = {}; }, "`load` is null");
  refuses([](vulkan::Renderer& renderer) { renderer.queue = VK_NULL_HANDLE; }, "`queue` is null");
  refuses([](vulkan::Renderer& renderer) { renderer.queue_family = 99; }, "no queue family 99");
  refuses([](vulkan::Renderer& renderer) { renderer.load = load_nothing; },
          "did not find vkGetDeviceProcAddr");

  const vulkan::Interop link = harness.interop();
  vulkan::SharedField field(link, {});
  vulkan::SharedBuffer buffer(link, 16, 0);
  CHECK_THROWS_WITH(vulkan::SharedBuffer(link, 0, 0), says("cannot be empty"));
  CHECK_THROWS_WITH(field.field(), says("only within an Interop::with_mapped"));
  CHECK_THROWS_WITH(buffer.bytes(), says("only within an Interop::with_mapped"));
  CHECK_THROWS_WITH(field.range("colors"), says("the field has no layer \"colors\""));
  CHECK_THROWS_WITH(link.with_mapped({field}, [&] { link.with_mapped({buffer}, [] {}); }), says("nested"));
  CHECK_THROWS_WITH(harness.interop().with_mapped({field}, [] {}), says("another Interop"));

  // A GPU's limit is gigabytes, which are not worth allocating.
  const std::uint32_t limit = harness.limits().maxStorageBufferRange;
  if (limit > 1U << 28) return;
  CHECK_THROWS_WITH(link.with_mapped({field}, [&] { field.field().reserve(limit / 128); }),
                    says("past the limit of " + std::to_string(limit)));
  CHECK_THROWS_WITH(field.range(), says("shaders cannot see the field"));
  link.with_mapped({field}, [&] { field.field() = DistanceField({.backend = backend()}); });
  CHECK(field.range().range < limit);
}

}  // namespace voxhood::test
