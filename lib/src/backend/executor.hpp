#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "voxhood/detail/device.hpp"

namespace voxhood::detail {

struct AnyPass;
struct BuildJob;
struct ContainsJob;
struct GatherJob;

/// A back end's way to spread each of a grid's jobs over its threads. It only enqueues.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual Device& device() = 0;

  /// The room that TableJob::tile_states needs.
  virtual std::size_t tile_state_bytes(std::uint32_t tiles) = 0;

  // The parts of a build; see voxelize/pipeline.cpp.
  virtual void prepare(const BuildJob& job, Stream stream) = 0;
  virtual void rasterize(const AnyPass& pass, Stream stream) = 0;
  virtual void pack(const BuildJob& job, Stream stream) = 0;

  virtual void run(const ContainsJob& job, Stream stream) = 0;
  virtual void run(const GatherJob& job, Stream stream) = 0;
};

/// Throws if CUDA is asked for by name and cannot be used.
Executor& executor_for(Backend backend);

// Each back end defines its own. They are never destroyed, so a user's static objects may use them at exit.
Executor& cpu_executor();
Executor& cuda_executor();
std::string_view find_cuda_obstacle();

}  // namespace voxhood::detail
