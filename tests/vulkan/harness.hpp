// A Vulkan device for one test, and a way to ask questions.comp and questions.hlsl about a grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/glm.hpp>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "voxhood/vulkan.hpp"
#include "vulkan/spirv.hpp"

namespace voxhood::test {

/// The shaders number them in this order.
enum class Question : std::uint8_t {
  voxel,  ///< With a `reach` it also reads the voxel's word, and with a `spread` it adds that to the word.
  point,
  ray,
  ray_in_voxels,
  field_sample,
  field_ray,
  field_light,
  chain_sample,
  chain_cones,
};

struct ShaderQuery {
  glm::vec3 origin{};
  float reach = 0;
  glm::vec3 direction{};
  float spread = 0;
  Int3 voxel{};
  std::uint32_t unused = 0;
};

struct ShaderAnswer {
  glm::vec4 first;
  glm::vec3 normal;
  std::uint32_t holds;
  Int3 voxel;
  std::uint32_t word;
};

struct ShaderTask {
  Question question;
  VkDescriptorBufferInfo table;
  VkDescriptorBufferInfo words{};  ///< A layer, if the queries use one.
};

/// For the CUDA back end it is on the NVIDIA GPU, and otherwise on the CPU if a driver runs there.
class VulkanHarness {
 public:
  /// A mapped buffer, which lasts as long as the harness.
  struct HostBuffer {
    VkDescriptorBufferInfo range;
    std::span<std::byte> bytes;
  };

  /// Commands to submit, and the answers that they will give.
  struct Prepared {
    std::function<void(VkCommandBuffer)> record;
    std::span<const ShaderAnswer> answers;
  };

  explicit VulkanHarness(bool enables_extensions = true);
  VulkanHarness(const VulkanHarness&) = delete;
  VulkanHarness& operator=(const VulkanHarness&) = delete;
  ~VulkanHarness();

  [[nodiscard]] const vulkan::Renderer& renderer() const { return renderer_; }
  [[nodiscard]] VkPhysicalDeviceLimits limits() const;

  /// On the back end under test. For CUDA it throws if the interop copies without being asked to.
  [[nodiscard]] vulkan::Interop interop(bool always_copy = false) const;

  HostBuffer host_buffer(std::size_t bytes);

  /// Submits, with no barrier before the commands, and does not wait.
  void submit(const std::function<void(VkCommandBuffer)>& record);

  /// Makes the queue stand still until the result is called, from any thread.
  std::function<void()> stall_queue();

  Prepared prepare(const Language& language, const ShaderTask& task, std::span<const ShaderQuery> queries);

  /// Only submits. The answers are there after `finish`.
  std::span<const ShaderAnswer> submit(const Language& language, const ShaderTask& task,
                                       std::span<const ShaderQuery> queries);
  void finish();

  std::vector<ShaderAnswer> ask(const Language& language, const ShaderTask& task,
                                std::span<const ShaderQuery> queries);

 private:
  template <class Handle, class Create, class Info, class Destroy>
  Handle make(Create create, const Info& info, Destroy destroy);

  void create_device(bool enables_extensions);
  void create_layouts();
  VkPipeline pipeline_for(const Language& language, Question question);

  vulkan::Renderer renderer_;
  VkCommandPool commands_ = VK_NULL_HANDLE;
  VkDescriptorPool descriptors_ = VK_NULL_HANDLE;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::map<std::pair<const Language*, Question>, VkPipeline> pipelines_;
  std::vector<std::function<void()>> destroyers_;
};

}  // namespace voxhood::test
