// The CPU's threads.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "support/catch.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace voxhood::test {
namespace {

/// Sets OpenMP's number of threads while it lives.
class ThreadCount {
 public:
  explicit ThreadCount(int threads) { omp_set_num_threads(threads); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() { omp_set_num_threads(usual_); }

 private:
  int usual_ = omp_get_max_threads();
};

/// How many threads take part in a loop whose steps wait, for up to a minute, until `expected` have.
std::size_t threads_in_loop(std::size_t expected) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
  std::mutex mutex;
  std::set<std::thread::id> seen;
  const auto count_with_own = [&] {
    const std::scoped_lock lock(mutex);
    seen.insert(std::this_thread::get_id());
    return seen.size();
  };
  detail::parallel_for(32, 1, [&](std::size_t /*index*/) {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (count_with_own() < expected && Clock::now() < deadline);
  });
  return seen.size();
}

}  // namespace

TEST_CASE("A loop takes as many threads as OpenMP allows", "[threads]") {
  for (const int threads : {5, 1, 3}) {
    const ThreadCount setting(threads);
    CHECK(threads_in_loop(static_cast<std::size_t>(threads)) == static_cast<std::size_t>(threads));
  }
}

TEST_CASE("Loops from several threads at once visit each index once", "[threads]") {
  std::atomic<int> wrong_loops{0};
  const auto run_loops = [&] {
    const ThreadCount setting(3);
    for (std::size_t count = 0; count < 20'000; count += 97) {
      std::vector<int> visits(count);
      detail::parallel_for(count, 1 + count % 50, [&](std::size_t index) { ++visits[index]; });
      if (std::ranges::any_of(visits, [](int times) { return times != 1; })) ++wrong_loops;
    }
  };
  std::vector<std::thread> callers(4);
  for (std::thread& caller : callers) caller = std::thread(run_loops);
  for (std::thread& caller : callers) caller.join();
  CHECK(wrong_loops == 0);
}

#ifndef _WIN32
TEST_CASE("The child of a fork gets threads of its own", "[threads]") {
  const ThreadCount setting(3);
  REQUIRE(threads_in_loop(3) == 3);
  const pid_t child = fork();
  if (child == 0) {
    omp_set_num_threads(3);  // LLVM's OpenMP forgets the setting.
    _exit(threads_in_loop(3) == 3 ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  CHECK(threads_in_loop(3) == 3);
}
#endif

}  // namespace voxhood::test
