#pragma once

#include <cstdlib>
#include <string_view>
#include <voxhood/backend.hpp>

/// The CPU, unless VOXHOOD_TEST_BACKEND is "cuda".
inline voxhood::Backend backend() {
  const char* const name = std::getenv("VOXHOOD_TEST_BACKEND");
  return name != nullptr && std::string_view(name) == "cuda" ? voxhood::Backend::cuda : voxhood::Backend::cpu;
}
