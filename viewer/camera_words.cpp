#include "camera_words.hpp"

#include <array>
#include <charconv>

#include "common/options.hpp"

namespace voxhood::view {

CameraChoice camera_in(const std::string& words) {
  const auto require = [](bool holds, const std::string& cause) {
    if (!holds) throw CLI::ValidationError("--camera", cause);
  };
  std::vector<float> numbers;
  for (std::string& word : CLI::detail::split(words, ',')) {
    const std::string fault = decimal_number()(CLI::detail::trim(word));
    require(fault.empty(), fault);
    numbers.push_back(std::strtof(word.c_str(), nullptr));
    require(std::abs(numbers.back()) <= Camera::kMostDistance, word + " is not from -10000 to 10000");
  }
  require(numbers.size() == 2 || numbers.size() == 3 || numbers.size() == 6,
          "\"" + words + "\" is not YAW,PITCH or YAW,PITCH,DISTANCE or YAW,PITCH,DISTANCE,X,Y,Z");
  CameraChoice choice{.yaw = numbers[0], .pitch = numbers[1]};
  if (numbers.size() > 2) choice.distance = numbers[2];
  if (numbers.size() > 3) choice.target = {numbers[3], numbers[4], numbers[5]};
  require(std::abs(choice.pitch) <= 90, "the pitch must be from -90 to 90 degrees");
  require(choice.distance.value_or(1) > 0, "the distance must be positive");
  return choice;
}

std::string words_for(const Camera& camera) {
  const glm::vec3 target = camera.target();
  std::string words;
  for (const float number : {camera.yaw(), camera.pitch(), camera.distance(), target.x, target.y, target.z}) {
    std::array<char, 32> digits{};
    if (!words.empty()) words += ',';
    words.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }
  return words;
}

}  // namespace voxhood::view
