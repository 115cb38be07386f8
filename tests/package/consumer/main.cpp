#include "plugin.hpp"

int main() { return voxels_of_square() == 9 * 9 - 1 ? 0 : 1; }
