#include "io/bytes.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "io/limits.hpp"

namespace voxhood::detail {

std::string read_bytes(const std::filesystem::path& path, std::uint64_t max_bytes) {
  // libc++ would read a folder as an empty file.
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw Error("cannot read it: " + std::generic_category().message(EISDIR));
  }
  std::string bytes;
  // A pipe has no size, so it is checked as it comes.
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    check_limit(size, max_bytes, "bytes");
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    const auto count = static_cast<std::size_t>(file.gcount());
    check_limit(bytes.size() + count, max_bytes, "bytes");
    bytes.append(block.data(), count);
  }
  if (!file.eof()) throw Error("cannot read it: " + std::generic_category().message(errno));
  return bytes;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

void refuse_offset(std::size_t offset, const std::string& cause) {
  throw Error("offset " + std::to_string(offset) + ": " + cause);
}

}  // namespace voxhood::detail
