// A camera as --camera takes it: YAW,PITCH[,DISTANCE[,X,Y,Z]].
#pragma once

#include <string>

#include "camera.hpp"

namespace voxhood::view {

/// Throws, naming the cause, if the words are no camera.
CameraChoice camera_in(const std::string& words);

/// With as many digits as give the same camera again.
std::string words_for(const Camera& camera);

}  // namespace voxhood::view
