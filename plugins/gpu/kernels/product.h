// The last phase of a masked product. One launch serves every group, so that none leaves the device
// idle while it ends: each wave draws a task, which is a few entries of one group, and runs that
// group's method on them.
#pragma once

#include "plugins/gpu/kernels/block_sum.h"
#include "plugins/gpu/kernels/product_held.h"
#include "plugins/gpu/kernels/product_split.h"

namespace riffle_gpu {

struct Task {
  riffle_sparse::Method method;
  u32 entries;
  i64 first;  // In the job's `order`.
};

// Each lane knows one group's tasks. The slow methods' come first.
class Tasks {
 public:
  RIFFLE_INLINE Tasks(const ProductJob& job, u32 waves) {
    const riffle_sparse::Method method = method_in(lane_index() % kGroups);
    const bool wanted = lane_index() < kGroups && (job.chosen >> method & 1) != 0;
    const u64 entries = wanted ? job.groups[method + 1] - job.groups[method] : 0;
    // Several tasks for each wave even out its load, but full ones keep more lanes busy.
    const auto even = static_cast<u32>(clamp<u64>(entries / (kTasksEach * waves), 1, kWave));
    if (method == riffle_sparse::kMerge) {
      size_ = kWave;
    } else if (method == riffle_sparse::kMergePath || method == riffle_sparse::kWave) {
      size_ = clamp(even, 1U, 4U);
    } else {
      size_ = clamp(even, method == riffle_sparse::kHeldRow ? 8U : 1U, kWave);
      if (size_ > 1) size_ = (size_ + 3) / 4 * 4;
    }
    end_ = wave_inclusive_sum(static_cast<u32>((entries + size_ - 1) / size_));
  }

  RIFFLE_INLINE u32 count() const { return shuffle(end_, kGroups - 1); }

  RIFFLE_INLINE Task at(const ProductJob& job, u32 number) const {
    const u32 group = popcount(ballot(end_ <= number));
    const u32 size = shuffle(size_, group);
    const u32 before = shuffle(end_, (group - 1) % kWave);
    const riffle_sparse::Method method = method_in(group);
    const i64 first = job.groups[method] + i64{number - (group != 0 ? before : 0)} * size;
    return {method, static_cast<u32>(clamp<i64>(job.groups[method + 1] - first, 0, size)), first};
  }

 private:
  static constexpr u32 kGroups = 7;
  static constexpr u32 kTasksEach = 6;

  static RIFFLE_INLINE riffle_sparse::Method method_in(u32 group) {
    using riffle_sparse::Method;
    constexpr u32 kOrder = Method::kMergePath | Method::kWave << 4 | Method::kHeldRow << 8 |
                           Method::kSearch << 12 | Method::kSparseDense << 16 |
                           Method::kDense << 20 | Method::kMerge << 24;
    return static_cast<Method>(kOrder >> 4 * group & 15);
  }

  u32 size_;
  u32 end_;
};

// A wave's shared memory.
template <class Policy>
union WaveRoom {
  HeldRow<Policy> held;
  typename Policy::Place staged[2 * Dots<Policy>::kPathSpan];
};

// A task's entries, one in each lane, until teams take them in turns.
template <class Policy>
class TaskEntries {
 public:
  using Place = typename Policy::Place;
  using Rows = RowPair<Place>;

  RIFFLE_INLINE TaskEntries(const Dots<Policy>& dots, const Task& task)
      : dots_(dots), count_(task.entries) {
    if (lane_index() >= count_) return;
    number_ = static_cast<Place>(dots.job().order[task.first + lane_index()]);
    rows_ = dots.rows_of_entry(number_);
  }

  RIFFLE_INLINE void run(riffle_sparse::Method method) const {
    constexpr u32 kTeam = Policy::kTeamLanes;
    if constexpr (Operands<Policy>::kADense || Operands<Policy>::kBDense) {
      if (wants_whole_wave()) {
        in_turns<kWave>(0, count_,
                        [&](const Rows& rows) { return dots_.template dense<kWave>(rows); });
      } else {
        in_turns<kTeam>(0, count_,
                        [&](const Rows& rows) { return dots_.template dense<kTeam>(rows); });
      }
    } else if (method == riffle_sparse::kHeldRow) {
      hold_rows();
    } else if (method == riffle_sparse::kMerge) {
      store_sum(dots_.job(), number_, dots_.merge(rows_));
    } else if (method == riffle_sparse::kWave) {
      in_turns<kWave>(0, count_, [&](const Rows& rows) { return dots_.intersect(rows); });
    } else if (method == riffle_sparse::kMergePath) {
      in_turns<kWave>(0, count_,
                      [&](const Rows& rows) { return dots_.merge_path(rows, room().staged); });
    } else if (wants_whole_wave()) {
      in_turns<kWave>(0, count_,
                      [&](const Rows& rows) { return dots_.template search<kWave>(rows); });
    } else {
      in_turns<kTeam>(0, count_,
                      [&](const Rows& rows) { return dots_.template search<kTeam>(rows); });
    }
  }

 private:
  static RIFFLE_INLINE WaveRoom<Policy>& room() {
    return (&shared_as<WaveRoom<Policy>>())[wave_index()];
  }

  RIFFLE_INLINE bool wants_whole_wave() const {
    return count_ == 1 || ballot(rows_.shorter() >= 4 * kWave) != 0;
  }

  // Teams of `Lanes` take the entries of the lanes from `first` to `end`.
  template <u32 Lanes, class Dot>
  RIFFLE_INLINE void in_turns(u32 first, u32 end, const Dot& dot) const {
    RIFFLE_NO_UNROLL
    for (; first < end; first += kWave / Lanes) {
      const u32 lane = first + lane_index() / Lanes;
      const Rows rows = shuffle_value(rows_, lane % kWave);
      const Sum<Policy> sum = dot(lane < end ? rows : Rows{});
      const Place number = shuffle_value(number_, lane % kWave);
      if (TeamSum<Policy, Lanes>::leads()) store_sum(dots_.job(), number, sum);
    }
  }

  // The partition is stable, so the entries that share a row of A are neighbours.
  RIFFLE_INLINE void hold_rows() const {
    constexpr u32 kLanes = Policy::kHoldLanes;
    HeldRow<Policy>& held = room().held;
    const bool at_edge = ballot(held.at_edge(dots_.job(), rows_.b)) != 0;
    for (u32 first = 0; first < count_;) {
      const Row<Place> row = shuffle_value(rows_.a, first);
      const u32 end = first + popcount(ballot(lane_index() < count_ && rows_.a.first == row.first));
      const Place origin = held.hold(dots_, row);
      in_turns<kLanes>(first, end, [&](const Rows& rows) {
        return at_edge ? held.template dot<true>(dots_, origin, {row, rows.b})
                       : held.template dot<false>(dots_, origin, {row, rows.b});
      });
      first = end;
    }
    wave_sync();
  }

  const Dots<Policy>& dots_;
  u32 count_;
  Place number_ = 0;
  Rows rows_{};
};

template <class Policy>
RIFFLE_INLINE void multiply_groups(const Arguments<Policy>& arguments) {
  constexpr u32 kWaves = Policy::kThreads / kWave;
  const ProductJob& job = arguments.job;
  const Dots<Policy> dots{{arguments}};
  await_previous_kernel();

  const i64 first_split = job.groups[riffle_sparse::kSplit];
  const i64 splits = job.groups[riffle_sparse::kSplit + 1] - first_split;
  if (splits != 0 && (job.chosen >> riffle_sparse::kSplit & 1) != 0) {
    Split<Policy>(dots, job.order + first_split, splits).run();
  }

  // A wave's first ticket is its own number. It draws another for each that is good, so the draws
  // are as many as the good tickets, and the last one can leave the counter as it was.
  const u32 waves = block_count() * kWaves;
  const Tasks tasks(job, waves);
  const u32 count = tasks.count();
  const u32 per_ticket = clamp(count / (64 * waves), 1U, 8U);
  const u32 tickets = (count + per_ticket - 1) / per_ticket;
  for (u32 ticket = wave_index() * block_count() + block_index(); ticket < tickets;) {
    u32 drawn = 0;
    if (lane_index() == 0) drawn = static_cast<u32>(atomic_add(&job.control->tally, 1));
    RIFFLE_NO_UNROLL
    for (u32 number = ticket * per_ticket; number < (ticket + 1) * per_ticket && number < count;
         ++number) {
      const Task task = tasks.at(job, number);
      TaskEntries<Policy>(dots, task).run(task.method);
    }
    if (lane_index() == 0 && drawn == tickets - 1) store_relaxed(&job.control->tally, 0);
    ticket = waves + shuffle(drawn, 0);
  }
}

}  // namespace riffle_gpu
