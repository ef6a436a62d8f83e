// Reports what only the data can reveal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <mutex>

#include "plugins/cpu/text/rows.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

// An earlier fault that the core has not read yet stands.
inline void set_fault(riffle_fault& fault, std::int64_t kind,
                      std::initializer_list<std::int64_t> values) {
  if (fault.kind != RIFFLE_FAULT_NONE) return;
  fault.kind = kind;
  std::ranges::copy(values, fault.values);
}

// The earliest of the bad ids or row numbers that a call's threads find.
class FirstBadId {
 public:
  void offer(const riffle_cpu::BadId& bad) {
    const std::scoped_lock lock(mutex_);
    if (bad.row < first_.row) first_ = bad;
  }

  // These two are for when the threads have ended.
  bool found() const { return first_.row != riffle_cpu::BadId::kNone; }
  void report(const riffle_call& call, std::int64_t kind, std::int64_t limit) const {
    if (!found() || call.fault == nullptr) return;
    set_fault(*call.fault, kind, {static_cast<std::int64_t>(first_.row), first_.id, limit});
  }

 private:
  std::mutex mutex_;
  riffle_cpu::BadId first_;
};

}  // namespace riffle::cpu
