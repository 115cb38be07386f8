// A writer checks its limits before it allocates or writes anything.
#pragma once

#include <cerrno>
#include <ostream>
#include <string>
#include <system_error>

#include "io/host_grid.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"
#include "voxhood/io/mesh.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace voxhood::detail {

inline constexpr std::string_view kUseVxh = " in this format; use .vxh or larger voxels";

/// Gathers small pieces into blocks. A stream would format numbers slowly, and by the user's locale.
class Output {
 public:
  explicit Output(std::ostream& file) : file_(&file) {}

  /// Numbers go in as text.
  template <class... Pieces>
  void put(const Pieces&... pieces) {
    (put_one(pieces), ...);
    if (block_.size() >= kBlockBytes) flush();
  }

  void put_large(std::string_view bytes) {
    flush();
    write(bytes);
  }

  void flush() {
    write(block_);
    block_.clear();
  }

 private:
  static constexpr std::size_t kBlockBytes = 1 << 16;

  template <class Piece>
  void put_one(const Piece& piece) {
    if constexpr (std::is_arithmetic_v<Piece> && !std::is_same_v<Piece, char>) {
      append_number(piece, block_);
    } else {
      block_ += piece;
    }
  }

  void write(std::string_view bytes) {
    if (!file_->write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
      throw std::system_error(errno, std::generic_category());
    }
  }

  std::ostream* file_;
  std::string block_;
};

io::Mesh faces_of(const HostGrid& grid, Progress& progress);

void write_csv(const HostGrid& grid, Output& output, Progress& progress);
void write_binvox(const HostGrid& grid, Output& output, Progress& progress);
void write_vox(const HostGrid& grid, Output& output, Progress& progress);
void write_ply(const HostGrid& grid, Output& output, Progress& progress);
void write_obj(const HostGrid& grid, Output& output, Progress& progress);
void write_vxh(const HostGrid& grid, Output& output, Progress& progress);

void write_field_vxh(const HostGrid& bricks, const FieldSettings& settings, Output& output);
void write_mesh_ply(const ExtractedMesh& mesh, Output& output, Progress& progress);
void write_mesh_obj(const ExtractedMesh& mesh, Output& output, Progress& progress);

}  // namespace voxhood::detail
