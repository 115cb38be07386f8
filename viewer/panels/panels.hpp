// The contents of the panels.
#pragma once

#include "app.hpp"

namespace voxhood::view {

void show_controls(App& app);
void show_field_controls(Voxelization& voxelization);
void show_field(const App& app);
void show_times(const App& app);
void show_probe_distances(const App& app);
void show_slots(App& app);
void show_lookup(const App& app);
void show_comparison(const App& app);

}  // namespace voxhood::view
