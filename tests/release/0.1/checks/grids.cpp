// Makes and reads the grids whose descriptions were recorded. Each description is a line of JSON.
//
//     voxhood-grids why-no-cuda                  prints nothing if CUDA can be used
//     voxhood-grids write FOLDER                 writes the fixtures as .vxh files
//     voxhood-grids read FILE...                 describes .vxh files
//     voxhood-grids voxelize MESH RESOLUTION...  describes a mesh in each mode, without and with all channels
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <voxhood/io.hpp>

#include "description.hpp"
#include "fixtures.hpp"

namespace {

void write(const std::filesystem::path& folder) {
  fixtures::for_each([&](const std::string& name, const voxhood::Grid& grid) {
    voxhood::io::write_voxels(grid, folder / (name + ".vxh"));
  });
}

void read(const std::filesystem::path& file) {
  const voxhood::Grid grid = voxhood::io::read_voxels(file, {.backend = backend()});
  std::cout << "{\"name\": " << file.filename() << ", " << contents_of(grid) << ", " << settings_of(grid) << ", "
            << answers_of(grid) << "}\n";
}

void voxelize(const std::filesystem::path& file, const std::vector<std::string>& resolutions) {
  using voxhood::Mode;
  voxhood::io::Mesh mesh = voxhood::io::read_mesh(file);
  // Without colours of its own, that channel would be all white.
  mesh.colors.resize(mesh.vertices.size());
  for (std::size_t vertex = 0; vertex < mesh.colors.size(); ++vertex) {
    const auto byte = [&](std::size_t factor) { return static_cast<std::uint8_t>(vertex * factor); };
    mesh.colors[vertex] = {byte(1), byte(37), byte(101), 255};
  }
  for (const std::string& resolution : resolutions) {
    const voxhood::GridSpace space = voxhood::GridSpace::fit(mesh.bounds(), std::stoi(resolution));
    for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) {
      for (const bool has_channels : {false, true}) {
        const voxhood::Channels channels = has_channels ? fixtures::kAllChannels : voxhood::Channels{};
        const voxhood::Grid grid = voxhood::voxelize(
            mesh.view(), {.space = space, .mode = mode, .channels = channels, .backend = backend()});
        std::cout << "{\"name\": \"" << resolution << ' ' << voxhood::name_of(mode)
                  << (has_channels ? " channels" : "") << "\", " << contents_of(grid) << "}\n";
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "why-no-cuda") {
    std::cout << voxhood::why_no_cuda();
  } else if (command == "write" && argc == 3) {
    write(argv[2]);
  } else if (command == "read" && argc > 2) {
    for (int number = 2; number < argc; ++number) read(argv[number]);
  } else if (command == "voxelize" && argc > 3) {
    voxelize(argv[2], {argv + 3, argv + argc});
  } else {
    throw std::runtime_error("give why-no-cuda, write FOLDER, read FILE... or voxelize MESH RESOLUTION...");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
