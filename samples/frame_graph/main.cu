// Queries from a kernel of your own, in a frame that is captured once as a CUDA graph and then replayed.
// A lift rises, is voxelised anew in each frame, and carries the balls that fall on it.
#include <iostream>
#include <stdexcept>
#include <vector>
#include <voxhood/voxhood.hpp>

namespace {

constexpr unsigned kBalls = 256;
constexpr int kFrames = 200;
constexpr float kRise = 0.002F;  // For each frame, like kFall.
constexpr double kFall = 0.02;
constexpr double kRadius = 0.03;

void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

__global__ void raise_lift(voxhood::Float3* vertices) { vertices[threadIdx.x].y += kRise; }

// A view is a few pointers. Each thread queries it independently.
__global__ void move_balls(voxhood::GridView lift, voxhood::Sphere* balls) {
  voxhood::Sphere& ball = balls[threadIdx.x];
  voxhood::Contact deepest;
  if (voxhood::find_contacts(lift, ball, 0, &deepest, 1) > 0) ball.center.y -= deepest.separation;
  const voxhood::Hit hit = voxhood::sweep(lift, ball, {0, -kFall, 0});
  ball.center.y -= hit ? hit.distance : kFall;
}

}  // namespace

int main() try {
  if (!voxhood::why_no_cuda().empty()) {
    std::cout << "skipped: " << voxhood::why_no_cuda() << '\n';
    return 77;
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  // Buffers in the grid's memory are on the GPU, where a build reads them in place.
  voxhood::Grid grid({.space = {.voxel_size = 0.01}});
  voxhood::Buffer<voxhood::Float3> vertices(
      std::vector<voxhood::Float3>{{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}}, grid.memory());
  const voxhood::Buffer<int> indices(std::vector{0, 1, 2, 0, 2, 3}, grid.memory());
  const voxhood::MeshView mesh{vertices, indices};
  std::vector<voxhood::Sphere> start;
  start.reserve(kBalls);
  for (unsigned ball = 0; ball < kBalls; ++ball) {
    start.push_back({{0.2 + ball * 0.006, 1 + ball % 7 * 0.1, 1}, kRadius});
  }
  voxhood::Buffer<voxhood::Sphere> balls(start, grid.memory());

  // A graph cannot allocate, so everything is sized first.
  voxhood::Voxelizer voxelizer;
  voxelizer.build(grid, mesh, {}, stream);        // finds a capacity
  grid.reserve(grid.capacity() * 5 / 4, stream);  // adds spare capacity to deform
  voxelizer.reserve(grid, mesh, stream);          // sizes the scratch memory for that

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  raise_lift<<<1, 4, 0, stream>>>(vertices.data());
  voxelizer.build_async(grid, mesh, {}, stream);
  move_balls<<<1, kBalls, 0, stream>>>(grid.view(), balls.data());
  check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t frame = nullptr;
  check(cudaGraphInstantiate(&frame, graph));
  for (int number = 0; number < kFrames; ++number) check(cudaGraphLaunch(frame, stream));

  // The first wait since the capture. The status tells if the last frame's voxels did not fit.
  if (const voxhood::BuildStatus status = grid.status(stream); !status.ok()) {
    throw std::runtime_error(status.message());
  }
  unsigned carried = 0;
  for (const voxhood::Sphere& ball : balls.download(stream)) {
    if (std::abs(ball.center.y - kRadius - kFrames * kRise) < 0.02) ++carried;
  }
  std::cout << carried << " of " << kBalls << " balls ride on the lift\n";
  check(cudaGraphExecDestroy(frame));
  check(cudaGraphDestroy(graph));
  return carried == kBalls ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
