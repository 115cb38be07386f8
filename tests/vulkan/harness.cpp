#include "vulkan/harness.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string>

#include "support/environment.hpp"

namespace voxhood::test {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr std::uint32_t kGridBinding = 3;
constexpr std::size_t kGroupThreads = 32;

void require_success(VkResult result, const std::string& doing) {
  if (result == VK_SUCCESS) return;
  throw std::runtime_error("the test failed to " + doing + ": VkResult " + std::to_string(result));
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties;
}

vulkan::Renderer choose_physical_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  require_success(vkCreateInstance(&info, nullptr, &instance),
                  "find a Vulkan driver (Debian's is mesa-vulkan-drivers; VK_DRIVER_FILES can name another)");
  std::uint32_t count = 0;
  require_success(vkEnumeratePhysicalDevices(instance, &count, nullptr), "count the Vulkan devices");
  std::vector<VkPhysicalDevice> devices(count);
  require_success(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list the Vulkan devices");

  const bool wants_gpu = backend() == Backend::cuda;
  const auto preferred = std::ranges::find_if(devices, [&](VkPhysicalDevice device) {
    constexpr std::uint32_t kNvidia = 0x10de;
    const VkPhysicalDeviceProperties properties = properties_of(device);
    return wants_gpu ? properties.vendorID == kNvidia : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  });
  if (devices.empty() || (wants_gpu && preferred == devices.end())) {
    throw std::runtime_error("none of " + std::to_string(count) +
                             " Vulkan devices suits the back end; VK_DRIVER_FILES can name a driver");
  }
  VkPhysicalDevice chosen = preferred != devices.end() ? *preferred : devices.front();
  std::cout << "Vulkan runs on " << properties_of(chosen).deviceName << ", with shaders in";
  for (const Language& language : languages()) std::cout << ' ' << language.name;
  std::cout << '\n' << std::flush;
  return {vkGetInstanceProcAddr, instance, chosen};
}

/// The instance stays, since some drivers cannot be loaded many times.
const vulkan::Renderer& physical_device() {
  static const vulkan::Renderer chosen = choose_physical_device();
  return chosen;
}

std::vector<const char*> available_extensions(VkPhysicalDevice device) {
  std::uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, offered.data());
  std::vector<const char*> names;
  for (const char* name : vulkan::device_extensions()) {
    const auto is_it = [&](const VkExtensionProperties& other) {
      return std::string_view(other.extensionName) == name;
    };
    if (std::ranges::any_of(offered, is_it)) names.push_back(name);
  }
  return names;
}

}  // namespace

template <class Handle, class Create, class Info, class Destroy>
Handle VulkanHarness::make(Create create, const Info& info, Destroy destroy) {
  Handle handle = VK_NULL_HANDLE;
  require_success(create(renderer_.device, &info, nullptr, &handle),
                  "create an object from VkStructureType " + std::to_string(info.sType));
  destroyers_.emplace_back([this, handle, destroy] { destroy(renderer_.device, handle, nullptr); });
  return handle;
}

VulkanHarness::VulkanHarness(bool enables_extensions) : renderer_(physical_device()) {
  create_device(enables_extensions);
  create_layouts();
  commands_ = make<VkCommandPool>(vkCreateCommandPool,
                                  VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                          .queueFamilyIndex = renderer_.queue_family},
                                  vkDestroyCommandPool);
}

VulkanHarness::~VulkanHarness() {
  vkDeviceWaitIdle(renderer_.device);
  for (std::size_t left = destroyers_.size(); left > 0; --left) destroyers_[left - 1]();
  vkDestroyDevice(renderer_.device, nullptr);
}

void VulkanHarness::create_device(bool enables_extensions) {
  // Every driver that is tested has compute in its first queue family.
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkPhysicalDeviceVulkan12Features timelines{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.shaderStorageBufferArrayDynamicIndexing = VK_TRUE};
  std::vector<const char*> extensions;
  if (enables_extensions) extensions = available_extensions(renderer_.physical_device);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &timelines,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  require_success(vkCreateDevice(renderer_.physical_device, &info, nullptr, &renderer_.device),
                  "create a device");
  vkGetDeviceQueue(renderer_.device, renderer_.queue_family, 0, &renderer_.queue);
}

void VulkanHarness::create_layouts() {
  constexpr VkShaderStageFlags kStage = VK_SHADER_STAGE_COMPUTE_BIT;
  const std::vector<VkDescriptorSetLayoutBinding> own{
      {0, kStorage, 1, kStage}, {1, kStorage, 1, kStage}, {2, kStorage, 1, kStage}};
  const std::vector<VkDescriptorSetLayoutBinding> grids{{kGridBinding, kStorage, 2, kStage}};
  for (const auto& bindings : {own, grids}) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                               .pBindings = bindings.data()};
    set_layouts_.push_back(
        make<VkDescriptorSetLayout>(vkCreateDescriptorSetLayout, info, vkDestroyDescriptorSetLayout));
  }
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 2,
                                          .pSetLayouts = set_layouts_.data()};
  layout_ = make<VkPipelineLayout>(vkCreatePipelineLayout, layout, vkDestroyPipelineLayout);
  const VkDescriptorPoolSize size{kStorage, 1000};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 400,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &size};
  descriptors_ = make<VkDescriptorPool>(vkCreateDescriptorPool, pool, vkDestroyDescriptorPool);
}

VkPhysicalDeviceLimits VulkanHarness::limits() const {
  return properties_of(renderer_.physical_device).limits;
}

vulkan::Interop VulkanHarness::interop(bool always_copy) const {
  vulkan::Interop link(renderer_, {.backend = backend(), .always_copy = always_copy});
  if (backend() == Backend::cuda && !always_copy && !link.why_copying().empty()) {
    throw std::runtime_error("the interop copies, because " + std::string(link.why_copying()));
  }
  return link;
}

VulkanHarness::HostBuffer VulkanHarness::host_buffer(std::size_t bytes) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
  VkBuffer buffer = make<VkBuffer>(vkCreateBuffer, info, vkDestroyBuffer);
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(renderer_.device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties types{};
  vkGetPhysicalDeviceMemoryProperties(renderer_.physical_device, &types);
  // Vulkan promises such a type for every buffer.
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  std::uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1U) == 0 ||
         (~types.memoryTypes[type].propertyFlags & kMapped) != 0) {
    ++type;
  }
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
  VkDeviceMemory memory = make<VkDeviceMemory>(vkAllocateMemory, allocation, vkFreeMemory);
  require_success(vkBindBufferMemory(renderer_.device, buffer, memory, 0), "bind memory");
  void* first = nullptr;
  require_success(vkMapMemory(renderer_.device, memory, 0, bytes, 0, &first), "map memory");
  std::memset(first, 0, bytes);
  return {{buffer, 0, bytes}, {static_cast<std::byte*>(first), bytes}};
}

VkPipeline VulkanHarness::pipeline_for(const Language& language, Question question) {
  VkPipeline& pipeline = pipelines_[{&language, question}];
  if (pipeline != VK_NULL_HANDLE) return pipeline;
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = language.spirv.size_bytes(),
                                      .pCode = language.spirv.data()};
  const auto number = static_cast<std::int32_t>(question);
  const VkSpecializationMapEntry entry{0, 0, sizeof number};
  const VkSpecializationInfo constants{1, &entry, sizeof number, &number};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                make<VkShaderModule>(vkCreateShaderModule, code, vkDestroyShaderModule), "main", &constants},
      .layout = layout_};
  const auto create = [](VkDevice device, const VkComputePipelineCreateInfo* one, std::nullptr_t,
                         VkPipeline* made) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, one, nullptr, made);
  };
  return pipeline = make<VkPipeline>(create, info, vkDestroyPipeline);
}

void VulkanHarness::submit(const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, commands_,
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  require_success(vkAllocateCommandBuffers(renderer_.device, &info, &commands), "allocate commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require_success(vkBeginCommandBuffer(commands, &begin), "begin commands");
  record(commands);
  require_success(vkEndCommandBuffer(commands), "end commands");
  const VkSubmitInfo batch{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  require_success(vkQueueSubmit(renderer_.queue, 1, &batch, VK_NULL_HANDLE), "submit commands");
}

std::function<void()> VulkanHarness::stall_queue() {
  const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                           VK_SEMAPHORE_TYPE_TIMELINE, 0};
  VkSemaphore gate = make<VkSemaphore>(
      vkCreateSemaphore, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0},
      vkDestroySemaphore);
  static constexpr std::uint64_t kOpen = 1;
  const VkTimelineSemaphoreSubmitInfo value{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1,
                                            &kOpen};
  const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO, &value, 1, &gate, &stages};
  require_success(vkQueueSubmit(renderer_.queue, 1, &batch, VK_NULL_HANDLE), "stall the queue");
  return [device = renderer_.device, gate] {
    const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate, kOpen};
    require_success(vkSignalSemaphore(device, &signal), "let the queue go on");
  };
}

VulkanHarness::Prepared VulkanHarness::prepare(const Language& language, const ShaderTask& task,
                                               std::span<const ShaderQuery> queries) {
  // The last group's spare threads ask queries of zeros.
  const std::size_t groups = queries.size() / kGroupThreads + 1;
  const HostBuffer input = host_buffer(groups * kGroupThreads * sizeof(ShaderQuery));
  const HostBuffer output = host_buffer(groups * kGroupThreads * sizeof(ShaderAnswer));
  const HostBuffer zeros = host_buffer(256);
  std::memcpy(input.bytes.data(), queries.data(), queries.size_bytes());

  std::array<VkDescriptorSet, 2> sets{};
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         descriptors_, 2, set_layouts_.data()};
  require_success(vkAllocateDescriptorSets(renderer_.device, &info, sets.data()), "allocate descriptors");
  const auto bind = [&](std::size_t set, std::uint32_t binding, std::uint32_t element,
                        const VkDescriptorBufferInfo& range) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     sets.at(set),
                                     binding,
                                     element,
                                     1,
                                     kStorage,
                                     nullptr,
                                     &range};
    vkUpdateDescriptorSets(renderer_.device, 1, &write, 0, nullptr);
  };
  bind(0, 0, 0, input.range);
  bind(0, 1, 0, output.range);
  bind(0, 2, 0, task.words.buffer != VK_NULL_HANDLE ? task.words : zeros.range);
  bind(1, kGridBinding, language.grid, task.table);
  bind(1, kGridBinding, 1 - language.grid, zeros.range);

  VkPipeline pipeline = pipeline_for(language, task.question);
  const auto record = [this, pipeline, sets, groups](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 2, sets.data(), 0, nullptr);
    vkCmdDispatch(commands, static_cast<std::uint32_t>(groups), 1, 1);
  };
  return {record, {reinterpret_cast<const ShaderAnswer*>(output.bytes.data()), queries.size()}};
}

std::span<const ShaderAnswer> VulkanHarness::submit(const Language& language, const ShaderTask& task,
                                                    std::span<const ShaderQuery> queries) {
  const Prepared prepared = prepare(language, task, queries);
  submit(prepared.record);
  return prepared.answers;
}

void VulkanHarness::finish() {
  submit([](VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
  });
  require_success(vkQueueWaitIdle(renderer_.queue), "wait for the queue");
}

std::vector<ShaderAnswer> VulkanHarness::ask(const Language& language, const ShaderTask& task,
                                             std::span<const ShaderQuery> queries) {
  const std::span<const ShaderAnswer> answers = submit(language, task, queries);
  finish();
  return {answers.begin(), answers.end()};
}

}  // namespace voxhood::test
