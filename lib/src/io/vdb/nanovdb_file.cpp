#include <nanovdb/util/IO.h>
#include <nanovdb/util/OpenToNanoVDB.h>

#include "io/vdb/grids.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

void put_nvdb(const VdbGrids& grids, Output& output) {
  std::vector<nanovdb::GridHandle<>> handles;
  handles.push_back(nanovdb::openToNanoVDB(*grids.values));
  if (grids.colors) handles.push_back(nanovdb::openToNanoVDB(*grids.colors));
  output.put_through_stream([&](std::ostream& file) {
    try {
      nanovdb::io::writeGrids(file, handles);
    } catch (const std::runtime_error&) {
      // NanoVDB's message lacks the cause.
      throw std::system_error(errno, std::generic_category());
    }
  });
}

}  // namespace

void write_nvdb(const HostGrid& grid, WriteJob& job) {
  put_nvdb(vdb_grids_of_voxels(grid, job.progress), job.output);
}

void write_field_nvdb(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job) {
  put_nvdb(vdb_grids_of_field(bricks, settings, job.progress), job.output);
}

}  // namespace voxhood::detail
