#include "panels/interface.hpp"

#include <imgui_impl_opengl3.h>

#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace voxhood::view {
namespace {

constexpr float kMargin = 0.8F;
constexpr float kLeftWidth = 17;
constexpr float kRightWidth = 19.5F;

void show_messages(App& app) {
  if (app.is_loading()) {
    text("Reading...", kWarningColor);
    return;
  }
  if (!app.notice.empty()) text(app.notice, kAccentColor);
  if (!app.message.empty()) text(app.message, kWarningColor);
  if (ImGui::Button("dismiss")) {
    app.message.clear();
    app.notice.clear();
  }
}

}  // namespace

Interface::Interface(float em, float density) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  apply_theme(em, density);
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

Interface::~Interface() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Interface::draw(App& app, double seconds, glm::ivec2 pixels) {
  const float covered = app.settings.shows_panels ? ems(2 * (kRightWidth + kMargin)) : 0;
  app.draw(seconds, pixels, 1 - covered / ImGui::GetIO().DisplaySize.x);
  ImGui_ImplOpenGL3_NewFrame();
  // A panel is hidden in its first frame, and takes its size in the second.
  for (int pass = ImGui::GetFrameCount() == 0 ? 3 : 1; pass > 0; --pass) {
    ImGui::NewFrame();
    lay_out(app);
    ImGui::Render();
  }
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  app.finish_frame();
}

bool Interface::covers(glm::vec2 position) const {
  return std::ranges::any_of(covered_, [&](const Bounds& box) {
    return glm::clamp(position, glm::vec2(box.low), glm::vec2(box.high)) == position;
  });
}

template <class Show>
void Interface::panel(const char* id, glm::vec2 place, glm::vec2 anchor, float width, Show show) {
  ImGui::SetNextWindowPos({place.x, place.y}, ImGuiCond_Always, {anchor.x, anchor.y});
  ImGui::SetNextWindowSizeConstraints({ems(width), 0},
                                      {ems(width), ImGui::GetIO().DisplaySize.y - 2 * ems(kMargin)});
  if (ImGui::Begin(
          id, nullptr,
          ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize)) {
    show();
  }
  const glm::vec3 low(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y, 0);
  covered_.push_back({low, low + glm::vec3(ImGui::GetWindowWidth(), ImGui::GetWindowHeight(), 0)});
  ImGui::End();
}

void Interface::lay_out(App& app) {
  covered_.clear();
  const glm::vec2 size(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
  const float margin = ems(kMargin);
  // Without a window, the messages go to the console, and nobody could follow a hint.
  if (app.is_unattended() && !app.settings.shows_panels) return;
  if (!app.is_unattended() && (app.is_loading() || !app.message.empty() || !app.notice.empty())) {
    panel("message", {size.x / 2, margin}, {0.5F, 0}, 28, [&] { show_messages(app); });
  }
  const char* const hints =
      app.settings.shows_panels
          ? "drag: orbit    right: pan    shift: move a mesh    click: inspect    space: pause    h: hide"
          : "h: show the panels";
  ImGui::GetBackgroundDrawList()->AddText(
      {std::round((size.x - ImGui::CalcTextSize(hints).x) / 2), size.y - ems(1.9F)}, kDimColor, hints);
  if (!app.settings.shows_panels) return;

  panel("controls", {margin, margin}, {0, 0}, kLeftWidth, [&] {
    show_controls(app);
    show_times(app);
  });
  panel("table", {size.x - margin, margin}, {1, 0}, kRightWidth, [&] {
    show_probe_distances(app);
    show_slots(app);
    show_lookup(app);
    (app.timeline().shown()->field ? show_field : show_comparison)(app);
  });
}

}  // namespace voxhood::view
