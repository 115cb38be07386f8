#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "voxhood/detail/mixing.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::bench {

using Work = std::function<void()>;

/// A back end's clock, and the plain operations that set its ceilings.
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

  virtual void copy(std::span<const std::uint32_t> from, std::span<std::uint32_t> to) = 0;

  /// Sets results[i] to the low byte of table[random_index(i, table.size())].
  virtual void read_randomly(std::span<const std::uint32_t> table, std::span<std::uint8_t> results) = 0;

  [[nodiscard]] MemoryResource& memory() const { return default_memory(backend()); }
};

VOXHOOD_HD inline std::uint32_t random_index(std::size_t read, std::size_t table_size) {
  return detail::scale_hash(detail::mix(static_cast<std::uint32_t>(read)),
                            static_cast<std::uint32_t>(table_size));
}

std::unique_ptr<Machine> cpu_machine();
std::unique_ptr<Machine> cuda_machine();

}  // namespace voxhood::bench
