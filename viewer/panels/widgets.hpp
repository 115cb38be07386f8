// Small parts that the panels share. Lengths are in ems.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <glm/glm.hpp>
#include <initializer_list>
#include <string>

namespace voxhood::view {

enum class Font : std::uint8_t { body, small, heading, title };

inline constexpr ImU32 kTextColor = IM_COL32(226, 230, 238, 255);
inline constexpr ImU32 kDimColor = IM_COL32(140, 149, 167, 255);
inline constexpr ImU32 kAccentColor = IM_COL32(94, 201, 160, 255);
inline constexpr ImU32 kWarningColor = IM_COL32(255, 176, 96, 255);
inline constexpr ImU32 kWellColor = IM_COL32(36, 41, 54, 255);

/// Loads the fonts, and sets the style. `em` is the body's height in pixels, of which `density` make one of
/// ImGui's units.
void apply_theme(float em, float density);

float ems(float count);
ImU32 packed(glm::vec3 color);
ImU32 color_of_slot(std::int32_t probe_distance);

std::string decimal(double value, int places);
std::string grouped(std::uint64_t count);
std::string bytes_in_words(std::size_t bytes);

void text(const std::string& words, ImU32 color = kTextColor, Font font = Font::body);
void note(const std::string& words);
void heading(const char* words);

/// A dim name, and its value at the right.
void fact(const char* name, const std::string& value, ImU32 color = kTextColor);

/// Draws small text without moving the cursor. An `anchor` of 0 puts its left end there, and 1 its right.
void label_at(ImVec2 place, float anchor, const std::string& words, ImU32 color = kDimColor);

struct Canvas {
  ImVec2 low;
  ImVec2 high;
  ImDrawList* list;

  [[nodiscard]] float x_at(float share) const { return std::round(glm::mix(low.x, high.x, share)); }
};

/// Takes a row of this height to draw in. It is the last item, for ImGui::IsItemActive.
Canvas canvas(const char* id, float height);

/// A row of buttons, of which one is chosen.
int choose(const char* id, int chosen, std::initializer_list<const char*> names);

template <class Choice>
void choose(const char* id, Choice* choice, std::initializer_list<const char*> names) {
  *choice = static_cast<Choice>(choose(id, static_cast<int>(*choice), names));
}

}  // namespace voxhood::view
