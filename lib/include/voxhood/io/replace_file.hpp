#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace voxhood::io {

/// Calls `write` on a temporary file beside `path`, then renames it, so a failure leaves the old file intact.
void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace voxhood::io
