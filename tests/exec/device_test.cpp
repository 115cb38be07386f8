// Machines with two GPUs are rare, so these tests give the context a runtime that plays two.
#include <map>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "voxhood/detail/exec/staging.hpp"
#include "voxhood/map.hpp"

namespace voxhood::test {
namespace {

/// Its blocks are host memory, booked to the device that was current when they were allocated.
class TwoDevices final : public detail::Runtime, public MemoryResource {
 public:
  int current = 0;
  std::vector<int> devices_of_calls;

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  MemoryResource& default_memory() override { return *this; }
  int current_device() noexcept override { return current; }

  bool set_device(int device) noexcept override {
    if (device > 1) return false;
    current = device;
    return true;
  }

  void* allocate(std::size_t bytes, Stream stream) override {
    devices_of_calls.push_back(current);
    void* const block = voxhood::default_memory(Backend::cpu).allocate(bytes, stream);
    owners_[block] = current;
    return block;
  }

  void deallocate(void* block, std::size_t bytes, Stream stream) noexcept override {
    devices_of_calls.push_back(current);
    owners_.erase(block);
    voxhood::default_memory(Backend::cpu).deallocate(block, bytes, stream);
  }

  detail::Residence locate(const void* address) override {
    const auto owner = owners_.find(address);
    if (owner == owners_.end()) return {detail::Access::pageable, detail::kHostDevice};
    return {owner->second == current ? detail::Access::local : detail::Access::other_device, owner->second};
  }

  void copy(void* destination, const void* source, std::size_t bytes, Stream /*stream*/) override {
    devices_of_calls.push_back(current);
    std::memcpy(destination, source, bytes);
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes, Stream /*stream*/) override {
    std::memset(destination, byte, bytes);
  }

  void synchronize(Stream /*stream*/) override {}
  bool is_capturing(Stream /*stream*/) override { return false; }

  detail::Place place_on(int device) { return {this, device, this}; }

 private:
  std::map<const void*, int> owners_;
};

}  // namespace

TEST_CASE("Memory is used and freed on its own device, and the caller's stays current", "[memory]") {
  TwoDevices machine;
  {
    detail::Allocation block(detail::Context(machine.place_on(1), nullptr), 1, sizeof(int));
    CHECK(machine.current == 0);
    const int value = 7;
    block.write(&value, sizeof value, nullptr);
    CHECK(block.download<int>(nullptr) == std::vector{7});
    CHECK(machine.current == 0);
  }
  CHECK(machine.current == 0);
  CHECK(machine.devices_of_calls == std::vector{1, 1, 1, 1});
  CHECK_THROWS_WITH(detail::Context(machine.place_on(2), nullptr), says("cannot switch to CUDA device 2"));
}

TEST_CASE("Memory of another device is refused by the names of both", "[memory]") {
  TwoDevices machine;
  const detail::Allocation foreign(detail::Context(machine.place_on(0), nullptr), 4, sizeof(int));
  const std::span<const int> array(foreign.data<int>(), 4);
  const auto names_both =
      says("the input is in the memory of CUDA device 0, but the object is on CUDA device 1");
  CHECK_THROWS_WITH(
      detail::Context(machine.place_on(1), nullptr).require_reachable(array.data(), "the input"), names_both);
  CHECK_THROWS_WITH(detail::Staged(detail::Context(machine.place_on(1), nullptr), array, "the input"),
                    names_both);
  CHECK(machine.current == 0);
  CHECK(detail::Staged(detail::Context(machine.place_on(0), nullptr), array, "the input").get().data() ==
        array.data());
}

TEST_CASE("Objects say which device they are on", "[memory]") {
  CHECK(Grid(unit_settings()).device() == (backend() == Backend::cuda ? 0 : -1));
  CHECK(Map<std::uint32_t, std::uint32_t>({.backend = Backend::cpu}).device() == -1);
}

}  // namespace voxhood::test
