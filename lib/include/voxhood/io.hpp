// All of the target voxhood::io.
#pragma once

#include "voxhood/io/read.hpp"
#include "voxhood/io/replace_file.hpp"
#include "voxhood/io/write.hpp"
