#pragma once

#include <cstddef>
#include <string>

#include "voxhood/error.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::detail {

/// A back end's memory and streams. Everything that takes a stream, except synchronize, only enqueues.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual MemoryResource& memory() = 0;

  /// Between any two of host memory and the back end's own.
  virtual void copy(void* destination, const void* source, std::size_t bytes, Stream stream) = 0;
  virtual void fill(void* destination, unsigned char byte, std::size_t bytes, Stream stream) = 0;
  virtual void synchronize(Stream stream) = 0;

  /// Whether work on the stream is being recorded in a graph, when nothing may wait for it.
  virtual bool is_capturing(Stream stream) = 0;

  /// Whether the address is in the back end's own memory, where its threads read fastest.
  virtual bool is_local(const void* address) = 0;

  /// Whether its threads can use the address at all.
  virtual bool can_reach(const void* address) = 0;

  Backend backend() { return memory().backend(); }

  /// Waits for the stream. `purpose` completes the error that a capturing stream gets instead.
  void wait_for(Stream stream, const char* purpose) {
    // Waiting would fail anyway, and would spoil the user's capture as well.
    if (is_capturing(stream)) {
      throw Error(std::string("cannot ") + purpose + " while the stream is being captured in a graph");
    }
    synchronize(stream);
  }

  void copy_and_wait(void* destination, const void* source, std::size_t bytes, Stream stream) {
    wait_for(stream, "make a blocking copy");
    copy(destination, source, bytes, stream);
    synchronize(stream);
  }

  /// A host pointer in a kernel would end the user's whole CUDA context.
  void require_reachable(const void* address, const char* name) {
    if (address == nullptr) throw Error(std::string(name) + " is null");
    if (!can_reach(address)) {
      throw Error(std::string(name) +
                  " is in host memory that the GPU cannot reach; use a Buffer, or the call without _async");
    }
  }
};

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

/// From the compiled library. Throws if CUDA is asked for by name and cannot be used.
Device& device_for(Backend backend);

}  // namespace voxhood::detail
