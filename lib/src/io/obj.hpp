#pragma once

#include <string_view>

#include "voxhood/io/mesh.hpp"

namespace voxhood::detail {

io::Mesh parse_obj(std::string_view file);

}  // namespace voxhood::detail
