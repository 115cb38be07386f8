// What a run of the tests is given through its environment.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "voxhood/grid.hpp"

namespace voxhood::test {

inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// The CPU, unless VOXHOOD_TEST_BACKEND is "cuda".
inline Backend backend() {
  return environment("VOXHOOD_TEST_BACKEND") == "cuda" ? Backend::cuda : Backend::cpu;
}

inline detail::Context default_context() { return {detail::place_for(backend()), nullptr}; }

/// Voxels of size 1 from the world's origin, on the back end under test.
inline GridSettings unit_settings(Mode mode = Mode::conservative, Channels channels = {}) {
  return {.mode = mode, .channels = channels, .backend = backend()};
}

inline constexpr Channels kAllChannels{true, true, true, true, true, true};

/// How many cases a property test draws: VOXHOOD_TEST_REPEATS times the usual number.
inline std::size_t cases(std::size_t usual) {
  const std::string repeats(environment("VOXHOOD_TEST_REPEATS"));
  return repeats.empty() ? usual : usual * std::stoul(repeats);
}

/// Where the tests and the other programs lie; main sets it.
inline std::filesystem::path& programs_folder() {
  static std::filesystem::path folder;
  return folder;
}

/// The folder of other people's meshes, which the repository does not hold.
inline std::filesystem::path real_meshes() { return environment("VOXHOOD_TEST_MESHES"); }

}  // namespace voxhood::test
