#include "interop/vulkan/device.hpp"

#include <array>

namespace voxhood::detail {
namespace {

constexpr VkPipelineStageFlags kAllStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags kAnyWrite = VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | kAnyWrite;

std::string name_of_result(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of device memory";
    case VK_ERROR_DEVICE_LOST:
      return "the device is lost";
    case VK_ERROR_TOO_MANY_OBJECTS:
      return "too many objects";
    default:
      return "VkResult " + std::to_string(result);
  }
}

vulkan::Renderer checked_handles(const vulkan::Renderer& renderer) {
  const auto require = [](bool is_given, const char* member) {
    if (!is_given) throw Error(std::string("the Vulkan renderer's `") + member + "` is null");
  };
  require(renderer.load != nullptr, "load");
  require(renderer.instance != VK_NULL_HANDLE, "instance");
  require(renderer.physical_device != VK_NULL_HANDLE, "physical_device");
  require(renderer.device != VK_NULL_HANDLE, "device");
  require(renderer.queue != VK_NULL_HANDLE, "queue");
  return renderer;
}

}  // namespace

void check_vulkan(VkResult result, const std::string& doing) {
  if (result != VK_SUCCESS) throw Error("Vulkan failed to " + doing + ": " + name_of_result(result));
}

PFN_vkVoidFunction VulkanDevice::required(PFN_vkVoidFunction function, const char* name) {
  if (function == nullptr) throw Error(std::string("the Vulkan loader did not find ") + name);
  return function;
}

template <class Handle>
VulkanObject<Handle> VulkanDevice::owned(Handle handle, const char* destroyer) const {
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  return {handle, [device = renderer_.device, destroy = function<Destroy>(destroyer)](Handle object) {
            destroy(device, object, nullptr);
          }};
}

VulkanDevice::VulkanDevice(const vulkan::Renderer& renderer)
    : renderer_(checked_handles(renderer)),
      find_for_device_(instance_function<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")),
      submit_(function<PFN_vkQueueSubmit>("vkQueueSubmit")),
      wait_for_queue_(function<PFN_vkQueueWaitIdle>("vkQueueWaitIdle")) {
  instance_function<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties")(
      renderer.physical_device, &properties_);
  instance_function<PFN_vkGetPhysicalDeviceMemoryProperties>("vkGetPhysicalDeviceMemoryProperties")(
      renderer.physical_device, &memory_);
  std::uint32_t families = 0;
  instance_function<PFN_vkGetPhysicalDeviceQueueFamilyProperties>("vkGetPhysicalDeviceQueueFamilyProperties")(
      renderer.physical_device, &families, nullptr);
  if (renderer.queue_family >= families) {
    throw Error("there is no queue family " + std::to_string(renderer.queue_family) + "; the device has " +
                std::to_string(families));
  }
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = renderer.queue_family};
  VkCommandPool pool = VK_NULL_HANDLE;
  check_vulkan(
      function<PFN_vkCreateCommandPool>("vkCreateCommandPool")(renderer.device, &info, nullptr, &pool),
      "create a command pool");
  pool_ = owned(pool, "vkDestroyCommandPool");
}

void VulkanDevice::allocate(BoundBuffer& bound, VkMemoryPropertyFlags wanted, VkMemoryPropertyFlags preferred,
                            const void* extras) const {
  VkMemoryRequirements needs{};
  function<PFN_vkGetBufferMemoryRequirements>("vkGetBufferMemoryRequirements")(renderer_.device,
                                                                               bound.buffer.get(), &needs);
  const auto first_type_with = [&](VkMemoryPropertyFlags flags) {
    std::uint32_t type = 0;
    for (; type < memory_.memoryTypeCount; ++type) {
      const bool is_allowed = (needs.memoryTypeBits >> type & 1U) != 0;
      if (is_allowed && (memory_.memoryTypes[type].propertyFlags & flags) == flags) break;
    }
    return type;
  };
  std::uint32_t type = first_type_with(wanted | preferred);
  if (type == memory_.memoryTypeCount) type = first_type_with(wanted);
  if (type == memory_.memoryTypeCount) throw Error("the Vulkan device has no memory type for a buffer");

  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, extras, needs.size, type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check_vulkan(function<PFN_vkAllocateMemory>("vkAllocateMemory")(renderer_.device, &info, nullptr, &memory),
               "allocate " + std::to_string(needs.size) + " bytes");
  bound.memory = owned(memory, "vkFreeMemory");
  bound.allocated_bytes = needs.size;
  check_vulkan(
      function<PFN_vkBindBufferMemory>("vkBindBufferMemory")(renderer_.device, bound.buffer.get(), memory, 0),
      "bind a buffer's memory");
}

BoundBuffer VulkanDevice::create_unbound(VkDeviceSize bytes, VkBufferUsageFlags usage,
                                         const void* extras) const {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = extras, .size = bytes, .usage = usage};
  VkBuffer buffer = VK_NULL_HANDLE;
  check_vulkan(function<PFN_vkCreateBuffer>("vkCreateBuffer")(renderer_.device, &info, nullptr, &buffer),
               "create a buffer of " + std::to_string(bytes) + " bytes");
  return {.buffer = owned(buffer, "vkDestroyBuffer")};
}

BoundBuffer VulkanDevice::create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage,
                                        VkExternalMemoryHandleTypeFlags handle_type) const {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  nullptr, handle_type};
  BoundBuffer bound = create_unbound(bytes, usage, handle_type != 0 ? &external : nullptr);

  const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
  const void* const plain = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 ? &addressed : nullptr;
  // Some drivers export only dedicated allocations, and all can.
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, plain,
                                                VK_NULL_HANDLE, bound.buffer.get()};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated,
                                            handle_type};
  allocate(bound, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, handle_type != 0 ? &exported : plain);
  return bound;
}

BoundBuffer VulkanDevice::create_staging(VkDeviceSize bytes, std::byte*& mapped) const {
  BoundBuffer bound =
      create_unbound(bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, nullptr);
  allocate(bound, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
           VK_MEMORY_PROPERTY_HOST_CACHED_BIT, nullptr);
  void* first = nullptr;
  check_vulkan(function<PFN_vkMapMemory>("vkMapMemory")(renderer_.device, bound.memory.get(), 0,
                                                        VK_WHOLE_SIZE, 0, &first),
               "map a staging buffer");
  mapped = static_cast<std::byte*>(first);
  return bound;
}

VulkanObject<VkSemaphore> VulkanDevice::create_timeline(
    VkExternalSemaphoreHandleTypeFlags handle_type) const {
  const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                           VK_SEMAPHORE_TYPE_TIMELINE, 0};
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, &timeline,
                                             handle_type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
  VkSemaphore semaphore = VK_NULL_HANDLE;
  check_vulkan(
      function<PFN_vkCreateSemaphore>("vkCreateSemaphore")(renderer_.device, &info, nullptr, &semaphore),
      "create a timeline semaphore");
  return owned(semaphore, "vkDestroySemaphore");
}

VulkanDevice::Commands VulkanDevice::record(const std::function<void(VkCommandBuffer)>& write) const {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const auto release = function<PFN_vkFreeCommandBuffers>("vkFreeCommandBuffers");
  VkCommandBuffer handle = VK_NULL_HANDLE;
  check_vulkan(
      function<PFN_vkAllocateCommandBuffers>("vkAllocateCommandBuffers")(renderer_.device, &info, &handle),
      "allocate a command buffer");
  Commands commands(
      handle, [this, release](VkCommandBuffer old) { release(renderer_.device, pool_.get(), 1, &old); });
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  check_vulkan(function<PFN_vkBeginCommandBuffer>("vkBeginCommandBuffer")(handle, &begin), "record commands");
  write(handle);
  check_vulkan(function<PFN_vkEndCommandBuffer>("vkEndCommandBuffer")(handle), "record commands");
  return commands;
}

VulkanDevice::Commands VulkanDevice::record_handover(VkBuffer buffer, std::uint32_t from,
                                                     std::uint32_t to) const {
  // A release has no second half, and an acquire no first.
  const bool is_release = from == renderer_.queue_family;
  const VkBufferMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                      .srcAccessMask = is_release ? kAnyWrite : 0,
                                      .dstAccessMask = is_release ? 0 : kAnyAccess,
                                      .srcQueueFamilyIndex = from,
                                      .dstQueueFamilyIndex = to,
                                      .buffer = buffer,
                                      .size = VK_WHOLE_SIZE};
  return record([&](VkCommandBuffer commands) {
    function<PFN_vkCmdPipelineBarrier>("vkCmdPipelineBarrier")(commands, kAllStages, kAllStages, 0, 0,
                                                               nullptr, 1, &barrier, 0, nullptr);
  });
}

void VulkanDevice::submit(std::span<const VkCommandBuffer> commands, TimelinePoint wait,
                          TimelinePoint signal) const {
  const std::uint32_t waits = wait.semaphore != VK_NULL_HANDLE ? 1 : 0;
  const std::uint32_t signals = signal.semaphore != VK_NULL_HANDLE ? 1 : 0;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &wait.value, signals, &signal.value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = waits + signals > 0 ? &values : nullptr,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = &wait.semaphore,
                          .pWaitDstStageMask = &kAllStages,
                          .commandBufferCount = static_cast<std::uint32_t>(commands.size()),
                          .pCommandBuffers = commands.data(),
                          .signalSemaphoreCount = signals,
                          .pSignalSemaphores = &signal.semaphore};
  check_vulkan(submit_(renderer_.queue, 1, &info, VK_NULL_HANDLE), "submit to the renderer's queue");
}

void VulkanDevice::copy(VkBuffer source, VkBuffer destination, std::span<const VkBufferCopy> regions) const {
  const auto add_barrier = function<PFN_vkCmdPipelineBarrier>("vkCmdPipelineBarrier");
  const VkMemoryBarrier before{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAnyWrite, kAnyAccess};
  const VkMemoryBarrier after{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAnyWrite,
                              kAnyAccess | VK_ACCESS_HOST_READ_BIT};
  const Commands recorded = record([&](VkCommandBuffer commands) {
    add_barrier(commands, kAllStages, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &before, 0, nullptr, 0, nullptr);
    function<PFN_vkCmdCopyBuffer>("vkCmdCopyBuffer")(
        commands, source, destination, static_cast<std::uint32_t>(regions.size()), regions.data());
    add_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, kAllStages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                &after, 0, nullptr, 0, nullptr);
  });
  submit(std::array{recorded.get()}, {}, {});
  check_vulkan(wait_for_queue_(renderer_.queue), "copy a buffer");
}

}  // namespace voxhood::detail
