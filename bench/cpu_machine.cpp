#include <omp.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "machine.hpp"

namespace voxhood::bench {
namespace {

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find_first_not_of(": ", line.find(':')));
  }
  return "CPU";
}

class CpuMachine final : public Machine {
 public:
  [[nodiscard]] std::string name() const override {
    return processor_name() + ", " + std::to_string(omp_get_max_threads()) + " threads";
  }

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  [[nodiscard]] Stream stream() const override { return nullptr; }

  double milliseconds_of(const Work& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

  Work as_graph(const Work& /*work*/) override { return {}; }

  void copy(std::span<const std::uint32_t> from, std::span<std::uint32_t> to) override {
    constexpr std::size_t kChunk = 1 << 18;
#pragma omp parallel for schedule(static)
    for (std::size_t first = 0; first < from.size(); first += kChunk) {
      std::copy_n(&from[first], std::min(kChunk, from.size() - first), &to[first]);
    }
  }

  void read_randomly(std::span<const std::uint32_t> table, std::span<std::uint8_t> results) override {
#pragma omp parallel for schedule(static) firstprivate(table, results)
    for (std::size_t read = 0; read < results.size(); ++read) {
      results[read] = static_cast<std::uint8_t>(table[random_index(read, table.size())]);
    }
  }
};

}  // namespace

std::unique_ptr<Machine> cpu_machine() { return std::make_unique<CpuMachine>(); }

}  // namespace voxhood::bench
