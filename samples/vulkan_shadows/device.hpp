// The plain Vulkan 1.3 that any renderer has already: a device, memory and commands. Only the extensions and
// the features are there for voxhood.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include <voxhood/vulkan.hpp>

inline void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("Vulkan failed with VkResult " + std::to_string(result));
}

class Device {
 public:
  Device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) {
      throw std::runtime_error("no Vulkan driver was found");
    }
    choose_gpu();
    create_device();
    pool_ = make<VkCommandPool>(vkCreateCommandPool, vkDestroyCommandPool,
                                VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
  }

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  ~Device() {
    vkDeviceWaitIdle(device);
    for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }

  /// An object that lasts as long as the device.
  template <class Handle, class Create, class Destroy, class Info>
  Handle make(Create create, Destroy destroy, const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle));
    destroyers_.emplace_back([this, destroy, handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1U) == 0 ||
          (~memory.memoryTypes[type].propertyFlags & flags) != 0) {
        continue;
      }
      const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
      return make<VkDeviceMemory>(vkAllocateMemory, vkFreeMemory, info);
    }
    throw std::runtime_error("the device has no suitable memory");
  }

  void submit(const std::function<void(VkCommandBuffer)>& record) const {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device, &info, &commands));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo batch{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE));
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;  ///< Of the first family, which can draw on every common driver.

 private:
  void choose_gpu() {
    std::uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    std::vector<VkPhysicalDevice> candidates(count);
    check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()));
    for (VkPhysicalDevice candidate : candidates) {
      VkPhysicalDeviceProperties properties{};
      vkGetPhysicalDeviceProperties(candidate, &properties);
      const bool is_better =
          gpu == VK_NULL_HANDLE || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
      if (is_better && properties.apiVersion >= VK_API_VERSION_1_3) gpu = candidate;
    }
    if (gpu == VK_NULL_HANDLE) throw std::runtime_error("no device has Vulkan 1.3");
  }

  void create_device() {
    std::uint32_t count = 0;
    check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, nullptr));
    std::vector<VkExtensionProperties> offered(count);
    check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, offered.data()));

    std::vector<const char*> extensions;
    for (const char* name : voxhood::vulkan::device_extensions()) {
      for (const VkExtensionProperties& offer : offered) {
        if (std::string_view(offer.extensionName) == name) extensions.push_back(name);
      }
    }
    VkPhysicalDeviceVulkan12Features features_12{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
    const VkPhysicalDeviceFeatures features{.shaderStorageBufferArrayDynamicIndexing = VK_TRUE};

    const VkPhysicalDeviceVulkan13Features features_13{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &features_12,
        .dynamicRendering = VK_TRUE};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features_13,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queues,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data(),
                                  .pEnabledFeatures = &features};
    check(vkCreateDevice(gpu, &info, nullptr, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
  }

  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> destroyers_;
};
