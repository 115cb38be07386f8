// Changing the bytes of a .vxh file, as another program might.
#pragma once

#include <zlib.h>

#include <string>

#include "support/files.hpp"

namespace voxhood::test {

inline std::string with_good_checksum(std::string file) {
  file.resize(file.size() - 4);
  return file + little_endian(static_cast<std::uint32_t>(
                    crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size())));
}

inline std::string chunk_of(const std::string& tag, std::string content) {
  const std::uint64_t bytes = content.size();
  content.resize((bytes + 15) / 16 * 16);
  return tag + little_endian(0U, bytes) + content;
}

/// A file of version 2 with one more chunk at its end, laid out as docs/files.md says.
inline std::string with_chunk(std::string file, const std::string& chunk) {
  file.insert(file.size() - 4, chunk);
  return with_good_checksum(file.replace(16, 8, little_endian(std::uint64_t{file.size()})));
}

inline std::string layer_chunk(std::string name, ScalarType scalar, const std::string& values) {
  name.resize(64);
  return chunk_of("LAYR", name + little_endian(static_cast<std::uint32_t>(scalar), 1U, 1U, 0U) + values);
}

}  // namespace voxhood::test
