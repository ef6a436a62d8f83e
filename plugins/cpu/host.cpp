#include "plugins/cpu/host.h"

#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>

namespace riffle::cpu {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

// The "name: value" lines of a file, up to the first blank one.
std::map<std::string, std::string> read_fields(const char* path) {
  std::map<std::string, std::string> fields;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(':');
    fields[boost::trim_copy(line.substr(0, colon))] = boost::trim_copy(line.substr(colon + 1));
  }
  return fields;
}

// The least limit that the file `name` sets on a control group or on one above it.
std::size_t group_limit(const std::filesystem::path& root, std::filesystem::path group,
                        const char* name) {
  std::size_t least = kUnlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    std::size_t limit = 0;
    if (std::ifstream(root / group / name) >> limit) least = std::min(least, limit);
    if (group.empty()) return least;
  }
}

std::size_t memory_limit() {
  std::size_t least = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controller, group; std::getline(groups, id, ':') &&
                                          std::getline(groups, controller, ':') &&
                                          std::getline(groups, group);) {
    if (controller.empty()) {
      least = std::min(least, group_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (controller == "memory") {
      least = std::min(least, group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

Host inspect() {
  utsname system{};
  uname(&system);
  struct sysinfo memory{};
  sysinfo(&memory);
  auto cpu = read_fields("/proc/cpuinfo");
  const long l2_bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);

  Host found{
      .name = cpu["model name"],
      .arch = system.machine,
      .identity = system.machine,
      .memory_bytes = std::min<std::size_t>(memory.totalram * memory.mem_unit, memory_limit()),
      .swap_bytes = memory.totalswap * memory.mem_unit,
      // Arm's C library does not know it.
      .l2_bytes = l2_bytes > 0 ? static_cast<std::size_t>(l2_bytes) : std::size_t{1} << 20};
  if (found.name.empty()) found.name = found.arch + " processor";
  for (const char* field : {"vendor_id", "cpu family", "model", "flags", "CPU implementer",
                            "CPU part", "Features", "cpu", "isa"}) {
    if (cpu.contains(field)) found.identity += ' ' + cpu[field];
  }
  return found;
}

}  // namespace

const Host& host() {
  // Never destroyed: the destructor of a static may still call the plugin.
  static const Host* const facts = new Host(inspect());
  return *facts;
}

std::size_t available_memory_bytes() {
  auto memory = read_fields("/proc/meminfo");
  if (!memory.contains("MemAvailable")) return kUnlimited;
  return (std::stoull(memory["MemAvailable"]) + std::stoull('0' + memory["SwapFree"])) * 1024;
}

}  // namespace riffle::cpu
