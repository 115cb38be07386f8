#include "panels/widgets.hpp"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "palette.hpp"
#include "report.hpp"

namespace voxhood::view {
namespace {

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

void add_font(const char* path, float pixels) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    fonts.AddFontFromFileTTF(path, std::round(pixels));
    return;
  }
  // ImGui's own font is wider.
  ImFontConfig config;
  config.SizePixels = std::round(0.8F * pixels);
  fonts.AddFontDefault(&config);
}

}  // namespace

void apply_theme(float em, float density) {
  add_font(VOXHOOD_FONT, em);
  add_font(VOXHOOD_FONT, 0.87F * em);
  add_font(VOXHOOD_BOLD_FONT, em);
  add_font(VOXHOOD_BOLD_FONT, 1.7F * em);
  ImGui::GetIO().FontGlobalScale = 1 / density;

  ImGuiStyle& style = ImGui::GetStyle();
  const float unit = em / density;
  const auto size = [&](float x, float y) { return ImVec2(std::round(x * unit), std::round(y * unit)); };
  style.WindowPadding = size(0.95F, 0.8F);
  style.FramePadding = size(0.4F, 0.22F);
  style.ItemSpacing = size(0.4F, 0.32F);
  style.WindowRounding = 0.6F * unit;
  style.FrameRounding = style.GrabRounding = 0.25F * unit;
  style.ScrollbarSize = 0.55F * unit;
  style.WindowBorderSize = 0;
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint({ImGuiCol_Text}, kTextColor);
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, IM_COL32(15, 17, 24, 232));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button}, kWellColor);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive}, IM_COL32(50, 58, 76, 255));
  paint({ImGuiCol_ButtonActive, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram}, IM_COL32(34, 118, 104, 255));
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, kAccentColor);
  paint({ImGuiCol_ScrollbarBg}, 0);
}

float ems(float count) { return std::round(count * ImGui::GetStyle().WindowRounding / 0.6F); }

ImU32 packed(glm::vec3 color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }

ImU32 color_of_slot(std::int32_t probe_distance) {
  if (probe_distance < 0) return probe_distance == Report::kEmpty ? IM_COL32(28, 31, 41, 255) : 0;
  return packed(ramp_at(place_on_ramp(static_cast<float>(probe_distance), kMostProbeDistance)));
}

std::string decimal(double value, int places) {
  std::ostringstream words;
  words << std::fixed << std::setprecision(places) << value;
  return words.str();
}

std::string grouped(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string bytes_in_words(std::size_t bytes) {
  const double kilobytes = static_cast<double>(bytes) / 1e3;
  return kilobytes < 1e3 ? decimal(kilobytes, 0) + " kB" : decimal(kilobytes / 1e3, 1) + " MB";
}

void text(const std::string& words, ImU32 color, Font font) {
  ImGui::PushFont(font_of(font));
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void note(const std::string& words) { text(words, kDimColor, Font::small); }

void heading(const char* words) {
  if (ImGui::GetCursorPosY() > ems(1)) ImGui::Dummy({0, ems(0.3F)});
  text(words, kTextColor, Font::heading);
}

void fact(const char* name, const std::string& value, ImU32 color) {
  const Canvas row = canvas(name, 0.8F);
  label_at(row.low, 0, name);
  label_at({row.high.x, row.low.y}, 1, value, color);
}

void label_at(ImVec2 place, float anchor, const std::string& words, ImU32 color) {
  ImGui::PushFont(font_of(Font::small));
  place.x = std::round(place.x - anchor * ImGui::CalcTextSize(words.c_str()).x);
  ImGui::GetWindowDrawList()->AddText(place, color, words.c_str());
  ImGui::PopFont();
}

Canvas canvas(const char* id, float height) {
  ImGui::InvisibleButton(id, {std::max(ImGui::GetContentRegionAvail().x, 1.0F), ems(height)});
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ImGui::GetWindowDrawList()};
}

int choose(const char* id, int chosen, std::initializer_list<const char*> names) {
  ImGui::PushID(id);
  ImGui::PushFont(font_of(Font::small));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, 0));
  constexpr float kGap = 2;
  float spare = ImGui::GetContentRegionAvail().x + kGap;
  for (const char* name : names) spare -= ImGui::CalcTextSize(name).x + kGap;
  int clicked = chosen;
  for (int index = 0; const char* name : names) {
    if (index > 0) ImGui::SameLine(0, kGap);
    const ImVec4& color = ImGui::GetStyleColorVec4(index == chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button);
    ImGui::PushStyleColor(ImGuiCol_Button, color);
    const float width = ImGui::CalcTextSize(name).x + spare / static_cast<float>(names.size());
    if (ImGui::Button(name, {width, ems(1.45F)})) clicked = index;
    ImGui::PopStyleColor();
    ++index;
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::PopID();
  return clicked;
}

}  // namespace voxhood::view
