#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "voxhood/memory.hpp"

namespace voxhood::detail {

struct BuildJob;
struct ContainsJob;
struct GatherJob;

/// What a back end provides: memory, and a way to spread each job's elements over its threads.
/// Everything that takes a stream, except synchronize, only enqueues.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual MemoryResource& memory() = 0;

  /// Between any two of host memory and the back end's own.
  virtual void copy(void* destination, const void* source, std::size_t bytes, Stream stream) = 0;
  virtual void synchronize(Stream stream) = 0;

  /// Whether work on the stream is being recorded in a graph, when nothing may wait for it.
  virtual bool is_capturing(Stream stream) = 0;

  /// Whether the address is in the back end's own memory, where jobs read fastest.
  virtual bool is_local(const void* address) = 0;

  /// Whether jobs can use the address at all.
  virtual bool can_reach(const void* address) = 0;

  /// The room that BuildJob::tile_states needs.
  virtual std::size_t tile_state_bytes(std::uint32_t tiles) = 0;

  virtual void run(const BuildJob& job, Stream stream) = 0;
  virtual void run(const ContainsJob& job, Stream stream) = 0;
  virtual void run(const GatherJob& job, Stream stream) = 0;
};

/// Throws if CUDA is asked for by name and cannot be used.
Executor& executor_for(Backend backend);

/// Waits for the stream. `purpose` completes the error that a capturing stream gets instead.
void wait_for(Executor& executor, Stream stream, const char* purpose);

// Each back end defines its own.
Executor& cpu_executor();
Executor& cuda_executor();
std::string find_cuda_obstacle();

}  // namespace voxhood::detail
