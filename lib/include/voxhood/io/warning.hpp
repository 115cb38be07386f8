#pragma once

#include <functional>
#include <string>

namespace voxhood::io {

/// Told of what was left out or changed in a file that is otherwise fine. The message starts with the file's
/// name. Throw to refuse the file.
using OnWarning = std::function<void(const std::string&)>;

}  // namespace voxhood::io
