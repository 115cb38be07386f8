#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "voxhood/memory.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::bench {

using Work = std::function<void()>;

/// A back end's clock, and the plain copies and reads that measure its peak throughput.
class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual Stream stream() const = 0;

  /// How long one run of work on stream() takes, from an idle machine.
  virtual double milliseconds_of(const Work& work) = 0;

  /// The same work as one graph launch; empty if the back end has no graphs.
  virtual Work as_graph(const Work& work) = 0;

  /// Enqueues an empty kernel, by which a profile can tell the rows apart.
  virtual void mark_for_profiler() {}

  virtual void copy(std::span<const std::uint32_t> from, std::span<std::uint32_t> to) = 0;

  /// Sets results[i] to the low byte of table[random_index(i, table.size())].
  virtual void read_randomly(std::span<const std::uint32_t> table, std::span<std::uint8_t> results) = 0;

  [[nodiscard]] MemoryResource& memory() const { return default_memory(backend()); }
};

VOXHOOD_HD inline std::uint32_t random_index(std::size_t read, std::size_t table_size) {
  // MurmurHash3's finaliser.
  auto bits = static_cast<std::uint32_t>(read);
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return static_cast<std::uint32_t>(
      std::uint64_t{bits ^ bits >> 16} * static_cast<std::uint32_t>(table_size) >> 32);
}

std::unique_ptr<Machine> cpu_machine();
std::unique_ptr<Machine> cuda_machine();

}  // namespace voxhood::bench
