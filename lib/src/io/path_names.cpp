#include "io/path_names.hpp"

#include <utf8.h>

#include <iterator>

namespace voxhood::detail {

std::filesystem::path path_named(std::string_view name) {
#ifdef _WIN32
  // A name in an old code page then matches no file, where the conversion would throw.
  std::string valid;
  utf8::replace_invalid(name.begin(), name.end(), std::back_inserter(valid));
  return std::u8string(valid.begin(), valid.end());
#else
  return name;
#endif
}

}  // namespace voxhood::detail
