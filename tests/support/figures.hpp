#pragma once

#include <string>

#include "support/catch.hpp"

namespace voxhood::test {

/// The lines "name: number" that a sample prints.
struct Figures {
  std::string text;

  double operator[](const std::string& name) const {
    const std::size_t line = ('\n' + text).find('\n' + name + ": ");
    CAPTURE(name, text);
    REQUIRE(line != std::string::npos);
    return std::stod(text.substr(line + name.size() + 2));
  }
};

}  // namespace voxhood::test
