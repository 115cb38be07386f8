// One case for each size of slot. nvcc compiles this file if it is there.
#include "support/map_model.hpp"

namespace voxhood::test {

static_assert(Or{}(0b0110, 0b0011) == 0b0111);

TEST_CASE("Random operations agree with std::unordered_map: 64-bit keys, a reduction of one's own", "[map]") {
  check_random_operations<MapModel<std::uint64_t, std::uint32_t, AddLowByte>>();
}

TEST_CASE("Random operations agree with std::unordered_map: 64-bit keys and values", "[map]") {
  check_random_operations<MapModel<std::int64_t, double, Min>>();
}

TEST_CASE("Random operations agree with std::unordered_map: signed keys, 64-bit values", "[map]") {
  check_random_operations<MapModel<std::int32_t, std::int64_t, Max>>();
}

TEST_CASE("Random operations agree with std::unordered_map: coordinates as keys", "[map]") {
  check_random_operations<MapModel<Int3, std::uint64_t, Replace>>();
}

}  // namespace voxhood::test
