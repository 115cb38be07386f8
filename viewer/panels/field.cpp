// The distance field's settings, and what it holds.
#include "palette.hpp"
#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace voxhood::view {
namespace {

void show_slice_legend(float band) {
  const Canvas bar = canvas("distances", 1.55F);
  const float bottom = bar.low.y + ems(0.55F);
  for (std::size_t side = 0; side < 2; ++side) {
    const ImU32 left = packed(kSliceColors.at(2 * side));
    const ImU32 right = packed(kSliceColors.at(2 * side + 1));
    const float start = static_cast<float>(side) / 2;
    bar.list->AddRectFilledMultiColor({bar.x_at(start), bar.low.y}, {bar.x_at(start + 0.5F), bottom}, left,
                                      right, right, left);
  }
  label_at({bar.low.x, bottom + 2}, 0, decimal(-band, 1) + ", inside");
  label_at({bar.x_at(0.5F), bottom + 2}, 0.5F, "0");
  label_at({bar.high.x, bottom + 2}, 1, "outside, " + decimal(band, 1));
  note("Distances in voxels. The squares are bricks that reach into the band; no others are stored.");
}

}  // namespace

void show_field_controls(Voxelization& voxelization) {
  ImGui::SliderFloat("##band", &voxelization.band, static_cast<float>(kMinBand), static_cast<float>(kMaxBand),
                     "band %.1f", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
  if (voxelization.view != View::mesh) return;
  ImGui::SliderFloat("##offset", &voxelization.offset, -voxelization.most_offset(),
                     voxelization.most_offset(), "offset %.1f", ImGuiSliderFlags_NoInput);
}

void show_field(const App& app) {
  const Moment& moment = *app.timeline().shown();
  heading("Distance field");
  fact("built from", moment.is_field_of_grid ? "the voxels" : "the triangles");
  fact("stored distances", grouped(app.report().indices));
  fact("their memory", bytes_in_words(app.report().indices * sizeof(std::int16_t)));
  if (moment.voxelization.view == View::slice) show_slice_legend(moment.voxelization.band);
  if (moment.voxelization.view == View::mesh) {
    fact("extracted vertices", grouped(moment.mesh.vertex_count));
    fact("extracted triangles", grouped(moment.mesh.triangle_count));
  }
}

}  // namespace voxhood::view
