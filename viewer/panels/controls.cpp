#include <imgui_stdlib.h>

#include "palette.hpp"
#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace voxhood::view {
namespace {

void show_legend(const char* meaning, float most) {
  const Canvas bar = canvas("legend", 1.55F);
  const float bottom = bar.low.y + ems(0.55F);
  constexpr auto kSteps = static_cast<float>(kRamp.size() - 1);
  for (std::size_t stop = 0; stop + 1 < kRamp.size(); ++stop) {
    const ImU32 left = packed(kRamp.at(stop));
    const ImU32 right = packed(kRamp.at(stop + 1));
    const auto place = static_cast<float>(stop);
    bar.list->AddRectFilledMultiColor({bar.x_at(place / kSteps), bar.low.y},
                                      {bar.x_at((place + 1) / kSteps), bottom}, left, right, right, left);
  }
  const auto last = static_cast<int>(most);
  for (int count = 0; count <= last; count = std::max(2 * count, last / 8)) {
    const float place = place_on_ramp(static_cast<float>(count), most);
    label_at({bar.x_at(place), bottom + 2}, place == 0 || place == 1 ? place : 0.5F,
             std::to_string(count) + (place == 1 ? "+" : ""));
  }
  note(meaning);
}

void show_look(Look& look, View view) {
  heading("Colour");
  choose("colour", &look.coloring, {"probe", "reads", "instance", "normal", "colour"});
  if (look.coloring == Coloring::probe) {
    show_legend(
        "How many slots past its home each brick of 4x4x4 voxels lies. Grey cells are full, and need none.",
        kMostProbeDistance);
  }
  if (look.coloring == Coloring::steps && view == View::mesh) {
    note("No ray finds the mesh, so it shows probe distances.");
  } else if (look.coloring == Coloring::steps) {
    show_legend("Reads of the table that each ray took.", kMostReads);
  }
  ImGui::Checkbox("shadows", &look.has_shadows);
  ImGui::SameLine(ems(9.5F));
  ImGui::Checkbox("occlusion", &look.has_occlusion);
  if (view == View::slice) {
    const int axis = static_cast<int>(look.slice_axis()) - 1;
    const int chosen = choose("slice", axis, {"slice x", "slice y", "slice z"});
    if (chosen != axis) look.clip = static_cast<Clip>(chosen + 1);
  } else {
    choose("clip", &look.clip, {"whole", "clip x", "clip y", "clip z"});
  }
  if (look.clip != Clip::off || view == View::slice) {
    ImGui::SliderFloat("##clip", &look.clip_share, 0, 1, "plane at %.2f", ImGuiSliderFlags_NoInput);
  }
}

void show_materials(Settings& settings, const World& world) {
  Voxelization& voxelization = settings.voxelization;
  if (voxelization.keeps_colors && !voxelization.has_field()) {
    choose("filter", &voxelization.takes_first_triangle, {"mean of the surface", "first triangle"});
  }
  ImGui::Checkbox("original", &settings.motion.shows_originals);
  if (world.has_materials()) {
    ImGui::SameLine(ems(9.5F));
    ImGui::Checkbox("cut out", &voxelization.cuts_out);
  }
}

void show_saving(App& app) {
  const float button = ems(3.2F);
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - button - ImGui::GetStyle().ItemSpacing.x);
  const bool is_entered =
      ImGui::InputText("##path", &app.save_target.path, ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  if (ImGui::Button("save", {button, 0}) || is_entered) app.save();
}

std::string description_of(const World& world, const Voxelization& voxelization) {
  if (world.saved_voxels()) {
    return "the file's own voxels, in the mode " + std::string(name_of(voxelization.mode));
  }
  const auto count = [](std::size_t number, const char* things) {
    return number == 0 ? "" : grouped(number) + things;
  };
  return count(world.triangle_count(), " triangles, ") + count(world.point_count(), " points, ") +
         (voxelization.has_field() ? "with a new field in every frame" : "voxelised anew in every frame");
}

void show_motion(App& app) {
  Settings& settings = app.settings;
  heading("Motion");
  const int action = choose("motion", -1, {settings.is_paused ? "play" : "pause", "step", "frame", "camera"});
  if (action == 0) settings.is_paused = !settings.is_paused;
  if (action == 1) app.step();
  if (action == 2) app.frame_scene();
  if (action == 3) app.tell_camera();
  const bool has_meshes = app.timeline().world().mesh_count() > 0;
  if (has_meshes) {
    ImGui::SliderFloat("##deformation", &settings.motion.deformation, 0, 3, "twist %.1f",
                       ImGuiSliderFlags_NoInput);
  }
  ImGui::Checkbox("pour spheres", &settings.motion.pours);
  if (has_meshes && !settings.voxelization.has_field()) {
    ImGui::SameLine(ems(9.5F));
    ImGui::Checkbox("collide", &settings.motion.shows_shared_voxels);
  }
  if (has_meshes) ImGui::Checkbox("self-intersections", &settings.motion.shows_self_intersections);
  const Moment& moment = *app.timeline().shown();
  if (moment.self_intersections) {
    const ImVec2 row = ImGui::GetItemRectMin();
    label_at({row.x + ImGui::GetContentRegionAvail().x, row.y + ems(0.35F)}, 1,
             grouped(*moment.self_intersections) + (moment.self_intersections == 1 ? " pair" : " pairs"),
             packed(kIntersectionColor));
  }
  if (settings.motion.shows_shared_voxels && !moment.field && app.timeline().world().mesh_count() > 1) {
    fact("voxels that surfaces share", grouped(moment.shared_voxels.size()), packed(kSharedColor));
  }
  if (!moment.spheres.empty()) {
    fact("contacts of spheres", grouped(moment.contacts.size()), packed(kContactColor));
  }
}

}  // namespace

void show_controls(App& app) {
  text("voxhood", kAccentColor, Font::title);
  const World& world = app.timeline().world();
  const bool has_meshes = world.mesh_count() > 0;
  note(world.title() + ": " + description_of(world, app.settings.voxelization));
  ImGui::PushItemWidth(ImGui::GetContentRegionAvail().x);

  Voxelization& voxelization = app.settings.voxelization;
  ImGui::Spacing();
  choose("view", &voxelization.view, {"voxels", "smooth", "slice", "mesh"});
  const int most =
      std::max(app.interop().backend() == Backend::cuda ? kMostResolution : 1024, voxelization.resolution);
  if (has_meshes) {
    ImGui::SliderInt("##resolution", &voxelization.resolution, kLeastResolution, most, "resolution %d",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
  }
  if (voxelization.has_field()) {
    show_field_controls(voxelization);
  } else if (has_meshes) {
    choose("mode", &voxelization.mode, {"conservative", "thin", "solid", "filled"});
  }

  choose("brush", &app.settings.brush, {"no brush", "add", "carve"});
  if (app.settings.brush != Tool::off) {
    ImGui::SliderFloat("##radius", &app.settings.brush_radius, 0.01F, 0.2F, "radius %.2f",
                       ImGuiSliderFlags_NoInput);
  }
  if (!world.sculpture().is_empty() && choose("strokes", -1, {"undo all strokes"}) == 0) app.clear_strokes();
  show_saving(app);

  if (!voxelization.has_field()) {
    heading("Table");
    choose("table", &app.settings.table, {"Robin Hood", "perfect hash", "linear"});
  }
  ImGui::SliderFloat("##load", &voxelization.load_factor, 0.25F, 0.99F, "load factor %.2f",
                     ImGuiSliderFlags_NoInput);

  show_look(app.settings.look, voxelization.view);
  if (has_meshes) show_materials(app.settings, world);
  show_motion(app);
  ImGui::PopItemWidth();
}

void show_times(const App& app) {
  heading("Frame");
  const double whole = app.times().frame_median();
  label_at({ImGui::GetItemRectMin().x + ImGui::GetContentRegionAvail().x, ImGui::GetItemRectMin().y + 1}, 1,
           decimal(whole, 2) + " ms", kTextColor);
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    if (!has_stage(app.settings, stage)) continue;
    const double time = app.times().median(stage);
    fact(kStageNames.at(stage), decimal(time, 2));
    const ImVec2 low(ImGui::GetItemRectMin().x + ems(4.6F), ImGui::GetItemRectMin().y + ems(0.25F));
    const float length = static_cast<float>(whole > 0 ? std::min(time / whole, 1.0) : 0) * ems(7.5F);
    ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + length + 1, low.y + ems(0.45F)}, kAccentColor, 1);
  }
  const bool is_copying = !app.interop().why_copying().empty();
  text((is_copying ? "No interop: " : "Interop: ") + app.hand_over(),
       is_copying ? kWarningColor : kAccentColor, Font::small);
  const int coarseness = app.renderer().coarseness();
  const char* const remedy = app.settings.is_paused ? "refining" : "pause to refine";
  note(renderer_name() + ", " + std::string(name_of(app.renderer().stage())) + " shader" +
       (coarseness > 1 ? ", at 1/" + std::to_string(coarseness) + " size; " + remedy : ""));
}

}  // namespace voxhood::view
