#pragma once

#include <string>
#include <string_view>

namespace voxhood::detail {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Turns UTF-16 and UTF-32 of either byte order into UTF-8, and drops a byte-order mark. Other bytes stay as
/// they are. The result may point into `scratch`.
std::string_view decoded(std::string_view file, std::string& scratch);

/// Without the zeros and the Ctrl-Z that some programs leave at the end. Throws at any other zero.
std::string_view without_padding(std::string_view text);

}  // namespace voxhood::detail
