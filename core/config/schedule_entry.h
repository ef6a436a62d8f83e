// A loop's schedule as YAML gives it.
#pragma once

#include <optional>

#include "riffle/schedule.h"

namespace riffle::detail {

class Field;

// The keys that were given.
struct ScheduleEntry {
  std::optional<Scope> scope = {};
  std::optional<Dimension> dimension = {};
  std::optional<BlockSize> block_size = {};
  bool nested_sync = false;

  // What is left out stays as in `base`. So does a barrier, since results depend on it.
  Schedule over(const Schedule& base) const;
};

ScheduleEntry read_schedule_entry(const Field& field);

}  // namespace riffle::detail
