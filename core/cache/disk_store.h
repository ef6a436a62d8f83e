// The kernel cache's folder: a file for each entry.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/cache/entry.h"

namespace riffle::detail {

// Takes no locks, so a process that dies or stalls holds up no other. Trouble with the disk is a
// miss, or an entry that is not saved.
class DiskStore {
 public:
  // With an empty `folder` or a `max_bytes` of 0, it holds nothing.
  DiskStore(std::filesystem::path folder, std::int64_t max_bytes);

  std::optional<Artifacts> load(const Digest& key) const;
  // Also removes the least recently used entries, until the rest fit.
  void save(const Digest& key, const Artifacts& artifacts) const;

 private:
  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
};

}  // namespace riffle::detail
