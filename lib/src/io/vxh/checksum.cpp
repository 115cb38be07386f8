#include <zlib.h>

#include "io/vxh/format.hpp"

namespace voxhood::detail::vxh {

Checksum checksum_of(std::string_view bytes, Checksum before) {
  // zlib takes a null pointer for a request to start anew.
  if (bytes.empty()) return before;
  return static_cast<Checksum>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace voxhood::detail::vxh
