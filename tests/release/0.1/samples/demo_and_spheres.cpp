// Two samples as one program, since most of the time to compile either goes to CLI11.
//
//     voxhood-demo-and-spheres demo|spheres [ARGUMENT...]

// All that the two include, so that none of it lands in their namespaces.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <glm/glm.hpp>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "options.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxhood.hpp"

namespace demo {
#include "demo/main.cpp"
}

namespace spheres {
#include "spheres/main.cpp"
}

int main(int argc, char** argv) {
  const std::string sample = argc > 1 ? argv[1] : "";
  if (sample == "demo") return demo::main(argc - 1, argv + 1);
  if (sample == "spheres") return spheres::main(argc - 1, argv + 1);
  std::cerr << "give demo or spheres\n";
  return 1;
}
