#include "io/gltf/track.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <set>
#include <utility>

#include "io/gltf/accessors.hpp"
#include "io/text.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail::gltf {
namespace {

Track read_track(const Document& document, const tinygltf::Animation& animation,
                 const tinygltf::AnimationChannel& channel, Path path) {
  using enum Track::Interpolation;
  static const std::map<std::string, Track::Interpolation> kinds{
      {"STEP", step}, {"LINEAR", linear}, {"CUBICSPLINE", cubic}};
  if (std::cmp_greater_equal(channel.sampler, animation.samplers.size())) {
    throw Error("there is no sampler " + std::to_string(channel.sampler));
  }
  const tinygltf::AnimationSampler& sampler = at(animation.samplers, channel.sampler);
  if (!kinds.contains(sampler.interpolation)) {
    throw Error(in_quotes(sampler.interpolation) + " is not an interpolation");
  }
  Track track{static_cast<std::size_t>(channel.target_node),
              path,
              kinds.at(sampler.interpolation),
              read_accessor(document, sampler.input, 1),
              {}};
  if (track.times.empty() || !std::ranges::is_sorted(track.times)) {
    refuse("accessors", sampler.input, "expected times that rise");
  }
  const std::size_t keys = track.times.size() * (track.interpolation == cubic ? 3 : 1);
  if (path != Path::weights) {
    track.values = read_accessor(document, sampler.output, path == Path::rotation ? 4 : 3, keys);
    return track;
  }
  track.values = read_accessor(document, sampler.output, 1);
  if (track.values.size() % keys != 0) {
    refuse("accessors", sampler.output, "expected as many weights for each time");
  }
  return track;
}

}  // namespace

std::vector<double> Track::at_time(double seconds) const {
  const std::size_t parts = interpolation == Interpolation::cubic ? 3 : 1;
  const std::size_t width = values.size() / times.size() / parts;
  const auto passed = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
  const std::size_t before = std::max<std::size_t>(passed, 1) - 1;
  const std::size_t after = std::min(passed, times.size() - 1);
  const double span = times[after] - times[before];
  const double t = span == 0 || interpolation == Interpolation::step ? 0 : (seconds - times[before]) / span;
  const std::size_t from = (before * parts + parts / 2) * width;
  const std::size_t to = (after * parts + parts / 2) * width;

  if (path == Path::rotation && parts == 1) {
    const auto rotation = [&](std::size_t x) {
      return glm::normalize(glm::dquat(values[x + 3], values[x], values[x + 1], values[x + 2]));
    };
    const glm::dquat between = glm::slerp(rotation(from), rotation(to), t);
    return {between.x, between.y, between.z, between.w};
  }
  std::vector<double> result(width);
  for (std::size_t part = 0; part < width; ++part) {
    result[part] = std::lerp(values[from + part], values[to + part], parts == 1 ? t : t * t * (3 - 2 * t));
    if (parts == 3) {
      result[part] +=
          span * t * (1 - t) * ((1 - t) * values[from + width + part] - t * values[to - width + part]);
    }
  }
  return result;
}

std::vector<Track> read_tracks(const Document& document) {
  using enum Path;
  static const std::map<std::string, Path> paths{
      {"translation", translation}, {"rotation", rotation}, {"scale", scale}, {"weights", weights}};
  std::vector<Track> tracks;
  std::set<std::pair<int, std::string>> taken;
  for (const tinygltf::Animation& animation : document.model.animations) {
    if (std::ranges::any_of(animation.channels, [&](const auto& channel) {
          return taken.contains({channel.target_node, channel.target_path});
        })) {
      continue;
    }
    try {
      for (const tinygltf::AnimationChannel& channel : animation.channels) {
        if (channel.target_node < 0 || !paths.contains(channel.target_path)) continue;
        if (taken.emplace(channel.target_node, channel.target_path).second) {
          tracks.push_back(read_track(document, animation, channel, paths.at(channel.target_path)));
        }
      }
    } catch (const Error& error) {
      refuse("animations", &animation - document.model.animations.data(), error.what());
    }
  }
  return tracks;
}

}  // namespace voxhood::detail::gltf
