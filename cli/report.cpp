#include "report.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "measures.hpp"
#include "voxhood/voxhood.hpp"

namespace cli {
namespace {

std::string hexadecimal(std::uint64_t number) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << number;
  return text.str();
}

Report facts_from(const voxhood::Statistics& table, const voxhood::Grid& grid, const CommonOptions& options) {
  Report report{
      {"voxels", table.voxels},
      {"min_voxel", list_of(table.min_voxel)},
      {"max_voxel", list_of(table.max_voxel)},
      {"bricks", table.bricks},
      {"bytes", table.bytes},
      {"load_factor", table.load_factor},
      {"mean_probe_distance", table.mean_probe_distance},
      {"max_probe_distance", std::max<std::size_t>(table.probe_histogram.size(), 1) - 1},
      {"digest", hexadecimal(table.digest)},
      {"colors", grid.channels().colors},
  };
  Report& layers = report["layers"] = Report::object();
  for (const voxhood::LayerInfo& layer : grid.layers()) layers[layer.name] = voxhood::name_of(layer.type);
  if (options.json) report["probe_histogram"] = table.probe_histogram;
  return report;
}

}  // namespace

Report table_facts(const voxhood::Grid& grid, const CommonOptions& options) {
  return facts_from(voxhood::statistics(grid), grid, options);
}

Report backend_facts(voxhood::Backend used, const CommonOptions& options) {
  Report report{{"backend", voxhood::name_of(used)}};
  if (options.backend == voxhood::Backend::automatic && used == voxhood::Backend::cpu) {
    report["why_no_cuda"] = voxhood::why_no_cuda();
  }
  return report;
}

Report grid_facts(const voxhood::Grid& grid, const CommonOptions& options) {
  Report report{
      {"mode", voxhood::name_of(grid.mode())},
      {"voxel_size", grid.space().voxel_size},
      {"origin", list_of(grid.space().origin)},
  };
  report.update(backend_facts(grid.backend(), options));
  return report;
}

Report body_facts(const voxhood::Grid& grid) {
  const std::size_t pieces = voxhood::PieceFinder().find(grid).size();
  const voxhood::MassProperties mass = voxhood::mass_properties(grid);
  return {
      {"pieces", pieces},
      {"volume", mass.volume},
      {"center_of_mass", pieces > 0 ? list_of(mass.center_of_mass) : Report()},
      {"inertia", mass.inertia},
  };
}

Report field_facts(const voxhood::DistanceField& field, const CommonOptions& options) {
  const voxhood::Grid& bricks = field.bricks();
  const std::size_t distances = voxhood::layer_range<std::int16_t>(bricks, "distances").size();
  voxhood::Statistics table = voxhood::statistics(bricks);
  table.digest = digest_with_distances(table.digest, field);
  for (const voxhood::LayerInfo& layer : bricks.layers()) {
    table.bytes += distances * layer.type.bytes();
  }

  const voxhood::FieldSettings settings = field.settings();
  Report report{
      {"band", settings.band},
      {"encloses", settings.encloses},
      {"sheet_thickness", settings.sheet_thickness},
      {"distances", distances},
  };
  report.update(facts_from(table, bricks, options));
  report.update(grid_facts(bricks, options));
  report.erase("mode");
  return report;
}

void print(const Report& report, const CommonOptions& options) {
  if (options.json) {
    std::cout << report.dump() << '\n';
  } else {
    for (const auto& field : report.items()) {
      const Report& value = field.value();
      std::cout << std::left << std::setw(21) << field.key()
                << (value.is_string() ? value.get<std::string>() : value.dump()) << '\n';
    }
  }
  if (!std::cout.flush()) throw voxhood::Error("cannot write to standard output");
}

}  // namespace cli
