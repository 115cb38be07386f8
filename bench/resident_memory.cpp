#include "resident_memory.hpp"

#ifdef _WIN32
#include <windows.h>
// This one needs the one above.
#include <psapi.h>
#else
#include <unistd.h>
#endif

#include <fstream>
#include <stdexcept>

namespace voxhood::bench {

std::int64_t resident_kibibytes() {
#ifdef _WIN32
  PROCESS_MEMORY_COUNTERS sizes{};
  if (K32GetProcessMemoryInfo(GetCurrentProcess(), &sizes, sizeof sizes) != 0) {
    return static_cast<std::int64_t>(sizes.WorkingSetSize / 1024);
  }
#else
  std::int64_t pages = 0;
  std::ifstream sizes("/proc/self/statm");
  if (sizes >> pages >> pages) return pages * sysconf(_SC_PAGESIZE) / 1024;
#endif
  throw std::runtime_error("cannot read the size of the process");
}

}  // namespace voxhood::bench
