#pragma once

#include <filesystem>
#include <string>

namespace cli {

/// The path that an argument names. On Windows, a plain string would be read in the C runtime's code page.
inline std::filesystem::path utf8_path(const std::string& argument) {
  return std::u8string(argument.begin(), argument.end());
}

}  // namespace cli
