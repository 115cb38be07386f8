// Tells device memory from host memory without initialising CUDA, which would cost a CPU program a second and
// make fork unsafe. Only a process that has loaded NVIDIA's driver can hold device memory, so this asks the
// driver if it is loaded, and never loads it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"
#include "voxhood/detail/exec/runtime.hpp"

#ifdef _WIN32
// <windows.h> declares these too, but would bring thousands of macros into users' code.
struct HINSTANCE__;
extern "C" __declspec(dllimport) HINSTANCE__* __stdcall GetModuleHandleA(const char*);
extern "C" __declspec(dllimport) std::intptr_t (*__stdcall GetProcAddress(HINSTANCE__*, const char*))();
#else
#include <dlfcn.h>

// <link.h> declares these too, but would bring hundreds of ELF macros into users' code.
struct dl_phdr_info;
extern "C" int dl_iterate_phdr(int (*)(dl_phdr_info*, std::size_t, void*), void*);
#endif

namespace voxhood::detail {

/// cuPointerGetAttributes. It fails if nobody has initialised the driver.
using PointerQuery = int (*)(unsigned count, int* attributes, void** values, std::uintptr_t address);

#ifdef _WIN32
/// Null if the driver is not loaded.
inline PointerQuery loaded_pointer_query() {
  HINSTANCE__* const driver = GetModuleHandleA("nvcuda.dll");
  if (driver == nullptr) return nullptr;
  return with_same_bits<PointerQuery>(GetProcAddress(driver, "cuPointerGetAttributes"));
}
#else
inline int count_loaded_libraries() {
  int count = 0;
  const auto add_one = [](dl_phdr_info* /*library*/, std::size_t /*bytes*/, void* total) {
    ++*static_cast<int*>(total);
    return 0;
  };
  dl_iterate_phdr(add_one, &count);
  return count;
}

/// Null if the driver is not loaded.
inline PointerQuery loaded_pointer_query() {
  static std::atomic<PointerQuery> query = nullptr;
  static std::atomic<int> libraries_searched = 0;
  if (const PointerQuery known = query.load()) return known;
  // A dlopen that fails searches the disk, so it is tried again only when the libraries have changed.
  if (const int libraries = count_loaded_libraries(); libraries != libraries_searched.load()) {
    if (void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      query = reinterpret_cast<PointerQuery>(dlsym(driver, "cuPointerGetAttributes"));
    }
    libraries_searched = libraries;
  }
  return query.load();
}
#endif

/// The CUDA device in whose memory an address lies; kHostDevice for host memory and managed memory.
inline int device_holding(const void* address) {
  // From CUpointer_attribute and CUmemorytype, whose header needs the toolkit.
  constexpr int kMemoryType = 2;
  constexpr int kIsManaged = 8;
  constexpr int kDeviceOrdinal = 9;
  constexpr int kDeviceMemory = 2;

  const PointerQuery query = loaded_pointer_query();
  if (query == nullptr) return kHostDevice;
  int type = 0;
  int is_managed = 0;
  int device = 0;
  std::array attributes{kMemoryType, kIsManaged, kDeviceOrdinal};
  std::array<void*, attributes.size()> values{&type, &is_managed, &device};
  const int failure =
      query(attributes.size(), attributes.data(), values.data(), reinterpret_cast<std::uintptr_t>(address));
  return failure == 0 && type == kDeviceMemory && is_managed == 0 ? device : kHostDevice;
}

}  // namespace voxhood::detail
