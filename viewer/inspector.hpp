#pragma once

#include <map>
#include <optional>

#include "report.hpp"
#include "shaders.hpp"

namespace voxhood::view {

/// Looks into a table where it lies, in GL's buffer. Only a Report crosses to the host.
class Inspector {
 public:
  [[nodiscard]] Report measure(const Sight& sight, std::optional<float> scroll);

  /// Casts the ray of a point on the screen, given from 0 to 1 with y up.
  [[nodiscard]] Report pick(const Sight& sight, glm::vec2 point);

 private:
  [[nodiscard]] Report run(const Sight& sight, glm::vec2 picked, float scroll);

  std::map<Variant, std::optional<Program>> programs_;
  Name buffer_ = make_buffer(std::vector<Report>(1));
};

}  // namespace voxhood::view
