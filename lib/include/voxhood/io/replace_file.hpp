#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace voxhood::io {

/// Has `write` fill a file beside the path, then renames that, so a failure leaves the old file whole.
void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace voxhood::io
