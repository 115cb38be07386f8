// A writer checks its limits before it allocates or writes anything.
#pragma once

#include <cerrno>
#include <ostream>
#include <string>
#include <system_error>

#include "io/host_grid.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"
#include "voxhood/io/write.hpp"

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

  /// For a library that writes the file itself: calls write(std::ostream&).
  template <class Write>
  void put_through_stream(Write write) {
    flush();
    write(*file_);
    if (!*file_) throw std::system_error(errno, std::generic_category());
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

struct WriteJob {
  Output output;
  Progress progress;
  io::WriteSettings settings;

  void warn(const std::string& words) const {
    if (settings.on_warning) settings.on_warning(words);
  }
};

void write_csv(const HostGrid& grid, WriteJob& job);
void write_npy(const HostGrid& grid, WriteJob& job);
void write_binvox(const HostGrid& grid, WriteJob& job);
void write_vox(const HostGrid& grid, WriteJob& job);
void write_vxh(const HostGrid& grid, WriteJob& job);
void write_vdb(const HostGrid& grid, WriteJob& job);
void write_nvdb(const HostGrid& grid, WriteJob& job);

void write_field_vxh(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job);
void write_field_vdb(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job);
void write_field_nvdb(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job);

/// These three take a mesh that faces_to_write gave, or that check_mesh_to_write passed.
void write_ply(const ExtractedMesh& mesh, WriteJob& job);
void write_obj(const ExtractedMesh& mesh, WriteJob& job);
void write_glb(const ExtractedMesh& mesh, WriteJob& job);

ExtractedMesh faces_to_write(const HostGrid& grid, WriteJob& job);

/// A caller may have changed the mesh since its extraction.
void check_mesh_to_write(const ExtractedMesh& mesh);

}  // namespace voxhood::detail
