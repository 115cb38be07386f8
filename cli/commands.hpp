// The command-line tool's commands, separate from argument parsing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "voxhood/grid.hpp"

namespace cli {

struct CommonOptions {
  voxhood::Backend backend = voxhood::Backend::automatic;
  bool json = false;
};

struct InfoOptions : CommonOptions {
  std::string file;
};

struct TableOptions : CommonOptions {
  std::optional<double> voxel_size;
  std::optional<std::array<double, 3>> origin;
  std::optional<std::int32_t> resolution;  ///< Takes the place of the voxel size and the origin.
  std::optional<double> load_factor;
};

struct GridOptions : TableOptions {
  voxhood::Mode mode = voxhood::GridSettings{}.mode;
  bool cuts_out = false;
  voxhood::Coloring coloring = voxhood::Coloring::mean;
};

struct VoxelizeOptions : GridOptions {
  std::string mesh;
  std::optional<std::string> output;
  bool merges_faces = false;
};

struct CollideOptions : GridOptions {
  std::string mesh_a;
  std::string mesh_b;
  std::array<double, 3> offset{};
};

struct FieldOptions : TableOptions {
  std::string mesh;
  std::optional<double> band;
  double offset = 0;
  bool is_sheet = false;
  std::optional<double> thickness;
  std::optional<std::string> output;
};

struct IntersectOptions : CommonOptions {
  std::string mesh_a;
  std::optional<std::string> mesh_b;
  std::optional<std::string> next_a;
  std::optional<std::string> next_b;
  std::optional<double> margin;
  bool welds = false;  ///< With neither of these two, the file's format decides.
  bool never_welds = false;
  std::optional<std::string> output;

  [[nodiscard]] bool is_step() const { return next_a || next_b; }
};

void voxelize(const VoxelizeOptions& options);
void field(const FieldOptions& options);
void collide(const CollideOptions& options);
void intersect(const IntersectOptions& options);
void info(const InfoOptions& options);

}  // namespace cli
