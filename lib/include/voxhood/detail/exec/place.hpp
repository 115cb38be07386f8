// Where an object lives: its back end, device and memory resource. An owner keeps a Place, and makes a
// Context from it for each call.
#pragma once

#include <string>

#include "voxhood/detail/exec/runtime.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

struct Place {
  Runtime* runtime = nullptr;
  int device = kHostDevice;
  MemoryResource* memory = nullptr;

  /// On the calling thread's current device. Null stands for the back end's default memory.
  static Place current(Runtime& runtime, MemoryResource* memory) {
    return {&runtime, runtime.current_device(), memory != nullptr ? memory : &runtime.default_memory()};
  }

  [[nodiscard]] Backend backend() const { return runtime->backend(); }

  friend bool operator==(const Place&, const Place&) = default;
};

/// "the CPU", or "CUDA device 1".
inline std::string name_of_device(int device) {
  return device == kHostDevice ? "the CPU" : "CUDA device " + std::to_string(device);
}

/// The back end that settings ask for: a memory resource decides it.
inline Backend backend_for(Backend asked, const MemoryResource* memory) {
  if (memory == nullptr) return asked;
  const Backend provided = memory->backend();
  if (provided == Backend::automatic) throw Error("a memory resource's back end must be cpu or cuda");
  if (asked != Backend::automatic && asked != provided) {
    throw Error("the back end is " + std::string(name_of(asked)) + ", but the memory resource is for " +
                std::string(name_of(provided)));
  }
  return provided;
}

/// The place that settings ask for, among the back ends of the compiled library. Throws if CUDA is asked
/// for, by name or through the resource, and cannot be used.
Place place_for(Backend asked, MemoryResource* memory = nullptr);

inline Place place_of(MemoryResource& memory) { return place_for(Backend::automatic, &memory); }

/// Makes a place's device current while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(const Place& place) noexcept
      : runtime_(place.runtime),
        previous_(runtime_->current_device()),
        has_switched_(previous_ != place.device && runtime_->set_device(place.device)),
        has_failed_(previous_ != place.device && !has_switched_) {}

  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  ~DeviceScope() {
    if (has_switched_) runtime_->set_device(previous_);
  }

  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  Runtime* runtime_;
  int previous_;
  bool has_switched_;
  bool has_failed_;
};

}  // namespace voxhood::detail
