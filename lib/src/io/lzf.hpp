#pragma once

#include <span>
#include <string_view>

namespace voxhood::detail {

/// Whether this build has liblzf.
bool has_lzf();

/// Returns whether the bytes fill the output exactly. Neither may be empty, or as long as 4 GiB.
bool expand_lzf(std::string_view packed, std::span<char> output);

}  // namespace voxhood::detail
