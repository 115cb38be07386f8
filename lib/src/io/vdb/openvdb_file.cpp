#include <openvdb/io/Archive.h>

#include "io/vdb/grids.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

/// openvdb::io::File wants a name, and io::Stream leaves out the offsets that let readers load one grid.
class VdbArchive : public openvdb::io::Archive {
 public:
  void put(const VdbGrids& grids, std::ostream& file) const {
    openvdb::GridCPtrVec list{grids.values};
    if (grids.colors) list.emplace_back(grids.colors);
    write(file, list, /*seekable=*/file.tellp() != -1);
  }
};

void put_vdb(const VdbGrids& grids, Output& output) {
  output.put_through_stream([&](std::ostream& file) { VdbArchive().put(grids, file); });
}

}  // namespace

void write_vdb(const HostGrid& grid, WriteJob& job) {
  put_vdb(vdb_grids_of_voxels(grid, job.progress), job.output);
}

void write_field_vdb(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job) {
  put_vdb(vdb_grids_of_field(bricks, settings, job.progress), job.output);
}

}  // namespace voxhood::detail
