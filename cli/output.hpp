// Writing a command's file.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "voxhood/io/write.hpp"

namespace cli {

/// In either case of letters, as the library reads it.
bool has_extension(const std::string& path, std::string_view extension);

/// Refuses a path that cannot be written, so that no build is wasted on it.
void require_writable(const std::string& name);

/// Calls `write` with settings that show its progress and its warnings. Ctrl-C cancels it cleanly, so that no
/// partial file is left beside the output.
void write_with_progress(const std::string& path,
                         const std::function<void(const voxhood::io::WriteSettings&)>& write);

}  // namespace cli
