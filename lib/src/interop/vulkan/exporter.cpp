#include "interop/vulkan/exporter.hpp"

#include <string>

#ifdef _WIN32
#include <windows.h>
// This one needs the types of <windows.h>.
#include <vulkan/vulkan_win32.h>
#else
#include <unistd.h>
#endif

namespace voxhood {
namespace {

#ifdef _WIN32
constexpr std::array kExtensions{"VK_KHR_external_memory_win32", "VK_KHR_external_semaphore_win32"};
constexpr std::array kExportFunctions{"vkGetMemoryWin32HandleKHR", "vkGetSemaphoreWin32HandleKHR"};
constexpr auto kMemoryHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT;
constexpr auto kSemaphoreHandle = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT;
constexpr VkStructureType kMemoryRequest = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR;
constexpr VkStructureType kSemaphoreRequest = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR;
using MemoryRequest = VkMemoryGetWin32HandleInfoKHR;
using SemaphoreRequest = VkSemaphoreGetWin32HandleInfoKHR;

void close_native(void* handle) { CloseHandle(handle); }
#else
constexpr std::array kExtensions{"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd"};
constexpr std::array kExportFunctions{"vkGetMemoryFdKHR", "vkGetSemaphoreFdKHR"};
constexpr auto kMemoryHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto kSemaphoreHandle = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkStructureType kMemoryRequest = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR;
constexpr VkStructureType kSemaphoreRequest = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR;
using MemoryRequest = VkMemoryGetFdInfoKHR;
using SemaphoreRequest = VkSemaphoreGetFdInfoKHR;

void close_native(int descriptor) { close(descriptor); }
#endif

template <class Request>
detail::SystemHandle exported(const detail::VulkanDevice& device, const char* function,
                              const Request& request, const char* doing) {
  using Export = VkResult(VKAPI_PTR*)(VkDevice, const Request*, detail::SystemHandle::Native*);
  detail::SystemHandle::Native native = detail::SystemHandle::kNone;
  detail::check_vulkan(device.function<Export>(function)(device.renderer().device, &request, &native), doing);
  return detail::SystemHandle(native);
}

}  // namespace

std::span<const char* const> vulkan::device_extensions() { return kExtensions; }

namespace detail {

SystemHandle::~SystemHandle() {
  if (native_ != kNone) close_native(native_);
}

DeviceUuid uuid_of(const VulkanDevice& device) {
  if (!device.has_function("vkWaitSemaphores") && !device.has_function("vkWaitSemaphoresKHR")) {
    throw Error("the device was made without timeline semaphores; ask for Vulkan 1.2");
  }
  VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &ids};
  device.instance_function<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2")(
      device.renderer().physical_device, &properties);
  return std::to_array(ids.deviceUUID);
}

void require_exports(const VulkanDevice& device) {
  for (std::size_t number = 0; number < kExtensions.size(); ++number) {
    if (device.has_function(kExportFunctions.at(number))) continue;
    throw Error(std::string("the device was made without ") + kExtensions.at(number));
  }
}

BoundBuffer create_exportable_buffer(const VulkanDevice& device, VkDeviceSize bytes,
                                     VkBufferUsageFlags usage) {
  const VkPhysicalDeviceExternalBufferInfo info{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                nullptr, 0, usage, kMemoryHandle};
  VkExternalBufferProperties found{.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  device.instance_function<PFN_vkGetPhysicalDeviceExternalBufferProperties>(
      "vkGetPhysicalDeviceExternalBufferProperties")(device.renderer().physical_device, &info, &found);
  if ((found.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) ==
      0) {
    throw Error("the device cannot export a buffer with the usage flags " + std::to_string(usage));
  }
  return device.create_buffer(bytes, usage, kMemoryHandle);
}

VulkanObject<VkSemaphore> create_exportable_timeline(const VulkanDevice& device) {
  const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                           VK_SEMAPHORE_TYPE_TIMELINE, 0};
  const VkPhysicalDeviceExternalSemaphoreInfo info{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                   &timeline, kSemaphoreHandle};
  VkExternalSemaphoreProperties found{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  device.instance_function<PFN_vkGetPhysicalDeviceExternalSemaphoreProperties>(
      "vkGetPhysicalDeviceExternalSemaphoreProperties")(device.renderer().physical_device, &info, &found);
  if ((found.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) == 0) {
    throw Error("the device cannot export a timeline semaphore");
  }
  return device.create_timeline(kSemaphoreHandle);
}

SystemHandle export_memory(const VulkanDevice& device, VkDeviceMemory memory) {
  return exported(device, kExportFunctions[0], MemoryRequest{kMemoryRequest, nullptr, memory, kMemoryHandle},
                  "export a buffer's memory");
}

SystemHandle export_semaphore(const VulkanDevice& device, VkSemaphore semaphore) {
  return exported(device, kExportFunctions[1],
                  SemaphoreRequest{kSemaphoreRequest, nullptr, semaphore, kSemaphoreHandle},
                  "export a timeline semaphore");
}

}  // namespace detail
}  // namespace voxhood
