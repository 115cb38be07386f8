#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "voxhood/detail/exec/place.hpp"

namespace voxhood::detail {

/// Where and how one call runs its work: back end, device, stream and memory. The device is the calling
/// thread's current one for as long as the context lives.
class Context {
 public:
  Context(const Place& place, Stream stream) : place_(place), stream_(stream), scope_(place) {
    if (scope_.has_failed()) throw Error("cannot switch to " + name_of_device(place.device));
  }

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] Backend backend() const { return place_.backend(); }
  [[nodiscard]] MemoryResource& memory() const { return *place_.memory; }
  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] std::size_t cache_bytes() const { return place_.runtime->cache_bytes(); }

  /// These two only enqueue. A copy takes any memory that check_copyable accepts, on either side.
  void copy(void* destination, const void* source, std::size_t bytes) const {
    if (bytes == 0) return;
    check_copyable(destination, "the destination of a copy");
    check_copyable(source, "the source of a copy");
    place_.runtime->copy(destination, source, bytes, stream_);
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes) const {
    if (bytes > 0) place_.runtime->fill(destination, byte, bytes, stream_);
  }

  [[nodiscard]] bool is_capturing() const { return place_.runtime->is_capturing(stream_); }
  void synchronize() const { place_.runtime->synchronize(stream_); }

  /// Waits for the stream. Throws if the stream is being captured, with `purpose` in the message.
  void wait_to(std::string_view purpose) const {
    // Waiting would fail anyway, and would spoil the user's capture as well.
    if (is_capturing()) {
      throw Error("cannot " + std::string(purpose) + " while the stream is being captured in a graph");
    }
    synchronize();
  }

  void copy_and_wait(void* destination, const void* source, std::size_t bytes) const {
    if (bytes == 0) return;
    wait_to("make a blocking copy");
    copy(destination, source, bytes);
    synchronize();
  }

  /// Throws for device memory on the CPU back end. A GPU can copy from and to anything.
  void check_copyable(const void* address, std::string_view name) const {
    if (backend() == Backend::cpu) static_cast<void>(checked_access(address, name));
  }

  /// Whether an array needs no upload. Throws if it is on another device.
  [[nodiscard]] bool is_local(const void* address, std::string_view name) const {
    return checked_access(address, name) == Access::local;
  }

  /// Throws unless the back end's threads can use the address. A fault in a kernel would end the user's whole
  /// CUDA context.
  void require_reachable(const void* address, std::string_view name) const {
    if (address == nullptr) throw Error(std::string(name) + " is null");
    if (checked_access(address, name) == Access::pageable) {
      throw Error(std::string(name) +
                  " is in host memory that the GPU cannot reach; use a Buffer, or the call without _async");
    }
  }

  /// Throws if the address is on another device.
  [[nodiscard]] Access checked_access(const void* address, std::string_view name) const {
    const Residence residence = place_.runtime->locate(address);
    if (residence.access == Access::other_device || residence.access == Access::none) {
      throw Error(std::string(name) + " is in the memory of " + name_of_device(residence.device) +
                  ", but the object is on " + name_of_device(place_.device));
    }
    return residence.access;
  }

 private:
  Place place_;
  Stream stream_;
  DeviceScope scope_;
};

}  // namespace voxhood::detail
