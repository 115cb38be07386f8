// Catch2 2 cannot skip a single test, so the entire run is skipped if it lacks what it was asked to use.
#define CATCH_CONFIG_RUNNER
#include <exception>
#include <iostream>

#include "support/catch.hpp"
#include "support/environment.hpp"

int main(int argc, char** argv) try {
  using namespace voxhood;
  constexpr int kSkipped = 77;
  test::programs_folder() = std::filesystem::absolute(argv[0]).parent_path();
  if (test::backend() == Backend::cuda && !why_no_cuda().empty()) {
    std::cout << "skipped: " << why_no_cuda() << '\n';
    return kSkipped;
  }
  if (!test::real_meshes().empty() && !std::filesystem::is_directory(test::real_meshes())) {
    std::cout << "skipped: these tests read meshes from " << test::real_meshes() << ", which is absent\n";
    return kSkipped;
  }
  // Catch2 2 returns the number of failures, which could be kSkipped.
  return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
