// How the groups of mask entries are cut into tasks, and how waves draw those.
#pragma once

#include "plugins/gpu/kernels/block_sum.h"
#include "plugins/gpu/kernels/product_job.h"

namespace riffle_gpu {

// A few entries of one group, one for each of the first lanes.
struct Task {
  riffle_sparse::Method method;
  bool has_entry;
  i64 place;  // In the job's `order`.
};

// Each lane knows one group's tasks. A task is made of runs of neighbouring entries, taken from all
// over the group, since costly entries lie together.
template <class Policy>
class Tasks {
 public:
  // `chosen` has a bit for each method.
  RIFFLE_INLINE Tasks(const ProductJob& job, u32 chosen) : job_(job) {
    const riffle_sparse::Method method = method_in(lane_index() % kGroups);
    const bool wanted = lane_index() < kGroups && (chosen >> method & 1) != 0;
    const u64 entries = wanted ? job.groups[method + 1] - job.groups[method] : 0;
    // Many tasks for each wave even out its load, but full ones spend less time on their entries'
    // numbers. A held row wants all its entries together.
    const bool held = method == riffle_sparse::kHeldRow;
    const u64 each = held ? 4 : 12;
    const auto even = static_cast<u32>(clamp<u64>(entries / (each * waves()), 1, kWave));
    const u32 turn = kWave / (held ? Policy::kHoldLanes : Policy::kTeamLanes);
    const bool by_wave = method == riffle_sparse::kMergePath || method == riffle_sparse::kWave;
    run_ = by_wave || entries < waves() ? 1 : turn;
    size_ = (even + run_ - 1) / run_ * run_;
    if (held) size_ = clamp(size_, 8U, kWave);
    if (held || method == riffle_sparse::kDense) run_ = size_;
    tasks_ = static_cast<u32>((entries + size_ - 1) / size_);
    end_ = wave_inclusive_sum(tasks_);
  }

  // Every thread of the launch calls this. A wave's first task is its own number. It draws another
  // for each that it runs, so the last draw is known, and can leave the counter as it was.
  template <class Run>
  RIFFLE_INLINE void draw_all(const Run& run) const {
    const u32 count = shuffle(end_, kGroups - 1);
    RIFFLE_NO_UNROLL
    for (u32 number = wave_index() * block_count() + block_index(); number < count;) {
      u32 drawn = 0;
      if (lane_index() == 0) drawn = static_cast<u32>(atomic_add(&job_.control->tally, 1));
      run(task(number));
      if (lane_index() == 0 && drawn == count - 1) store_relaxed(&job_.control->tally, 0);
      number = waves() + shuffle(drawn, 0);
    }
  }

 private:
  static constexpr u32 kGroups = 6;

  static RIFFLE_INLINE u32 waves() { return block_count() * (Policy::kThreads / kWave); }

  // The methods whose tasks may be slow come first.
  static RIFFLE_INLINE riffle_sparse::Method method_in(u32 group) {
    using riffle_sparse::Method;
    constexpr u32 kOrder = Method::kMergePath | Method::kWave << 4 | Method::kSearch << 8 |
                           Method::kHeldRow << 12 | Method::kSparseDense << 16 |
                           Method::kDense << 20;
    return static_cast<Method>(kOrder >> 4 * group & 15);
  }

  RIFFLE_INLINE Task task(u32 number) const {
    const u32 group = popcount(ballot(end_ <= number));
    const riffle_sparse::Method method = method_in(group);
    const u32 run = shuffle(run_, group);
    const u32 size = shuffle(size_, group);
    const u32 own = shuffle(end_, group) - 1 - number;
    const i64 runs_before = own + i64{lane_index() / run} * shuffle(tasks_, group);
    const i64 place = job_.groups[method] + runs_before * run + lane_index() % run;
    return {method, lane_index() < size && place < job_.groups[method + 1], place};
  }

  const ProductJob& job_;
  u32 run_;   // Entries that lie together,
  u32 size_;  // and in all, in a task.
  u32 tasks_;
  u32 end_;  // The tasks of this group and the earlier ones.
};

}  // namespace riffle_gpu
