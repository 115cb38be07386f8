#include "io/lzf.hpp"

#ifdef VOXHOOD_WITH_LZF
extern "C" {
#include <lzf.h>
}

namespace voxhood::detail {

bool has_lzf() { return true; }

bool expand_lzf(std::string_view packed, std::span<char> output) {
  return lzf_decompress(packed.data(), static_cast<unsigned>(packed.size()), output.data(),
                        static_cast<unsigned>(output.size())) == output.size();
}

}  // namespace voxhood::detail

#else

namespace voxhood::detail {

bool has_lzf() { return false; }

bool expand_lzf(std::string_view /*packed*/, std::span<char> /*output*/) { return false; }

}  // namespace voxhood::detail

#endif
