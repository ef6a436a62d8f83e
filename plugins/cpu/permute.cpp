#include "plugins/cpu/permute.h"

#include <algorithm>

#include "core/operators/stored_types.h"
#include "plugins/cpu/built_in_ids.h"
#include "plugins/cpu/fault.h"
#include "plugins/cpu/host_plan.h"
#include "plugins/cpu/indexed.h"
#include "plugins/cpu/team.h"

namespace riffle::cpu {
namespace {

constexpr std::size_t kMaxBlockRows = 4096;

// A negative number becomes one past every table.
template <class Number>
void widen(const void* column, std::size_t first, std::span<std::uint64_t> rows) {
  const Number* const numbers = static_cast<const Number*>(column) + first;
  std::transform(numbers, numbers + rows.size(), rows.begin(), OwnId{});
}

class PermutePlan final : public plugin::Plan {
 public:
  PermutePlan(const riffle_signature& signature, const Policy& policy)
      : gathers_(signature.primitive == RIFFLE_GATHER),
        widths_(signature),
        policy_(policy),
        compressor_(compressor(policy.simd)),
        block_rows_(std::clamp<std::size_t>(policy.block_bytes / widths_.widest, 1, kMaxBlockRows)),
        widen_(riffle::detail::with_stored_type(signature.key_types[0].scalar,
                                                []<class Number>() { return &widen<Number>; })) {}

  void workspace(std::int64_t, riffle_workspace& workspace) override {
    workspace.scratch_bytes = 0;
    workspace.state_bytes = 0;
  }

  void describe(std::int64_t rows, const riffle_observer& observer) override {
    report_launch(observer, gathers_ ? "gather" : "scatter", compressor_.name, threads(rows),
                  fmt::format("{} rows a block", block_rows_));
  }

  void run(riffle_stream, const riffle_call& call) override {
    const int team = threads(call.rows);
    const bool streams = policy_.stores_for(call.rows * widths_.moved, team) == Stores::streaming;
    FirstBadId bad;
    run_jobs(team, divide_up(call.rows, block_rows_), Sweep::forward, [&](std::size_t block) {
      move_block(call, block * block_rows_, streams ? compressor_.stream_lines : nullptr, bad);
      if (streams && widths_.widest > kLineBytes) finish_streaming();
    });
    bad.report(call, RIFFLE_FAULT_BAD_ROW, call.table_rows);
    if (call.observer != nullptr) describe(call.rows, *call.observer);
  }

 private:
  // A row out of sequence costs part of a line, however narrow it is.
  int threads(std::size_t rows) const {
    return policy_.threads_for(rows * std::max(widths_.moved, kLineBytes / 4),
                               divide_up(rows, block_rows_));
  }

  // Moves the stretches between bad numbers.
  void move_block(const riffle_call& call, std::size_t first, StreamLines stream_lines,
                  FirstBadId& bad) const {
    std::uint64_t numbers[kMaxBlockRows];
    std::span rows(numbers, std::min(block_rows_, call.rows - first));
    widen_(call.keys[0], first, rows);
    const auto outside = [limit = static_cast<std::uint64_t>(call.table_rows)](std::uint64_t row) {
      return row >= limit;
    };
    for (bool reported = false;; reported = true) {
      const std::size_t good = std::ranges::find_if(rows, outside) - rows.begin();
      if (good != 0) move_rows(call, first, rows.first(good), stream_lines);
      if (good == rows.size()) return;
      if (!reported) bad.offer({first + good, static_cast<std::int64_t>(rows[good])});
      first += good + 1;
      rows = rows.subspan(good + 1);
    }
  }

  void move_rows(const riffle_call& call, std::size_t first, std::span<const std::uint64_t> rows,
                 StreamLines stream_lines) const {
    for (std::size_t column = 0; column < widths_.columns.size(); ++column) {
      IndexedCopy copy{static_cast<std::byte*>(call.outputs[column]),
                       static_cast<const std::byte*>(call.inputs[column]), widths_.columns[column],
                       stream_lines};
      if (gathers_) {
        copy.to += first * copy.item_bytes;
        copy.gather(rows);
      } else {
        copy.from += first * copy.item_bytes;
        copy.scatter(rows);
      }
    }
  }

  bool gathers_;
  Widths widths_;
  Policy policy_;
  Compressor compressor_;
  std::size_t block_rows_;
  decltype(&widen<int>) widen_;
};

}  // namespace

std::unique_ptr<plugin::Plan> plan_permute(const riffle_signature& signature,
                                           const Policy& policy) {
  return std::make_unique<PermutePlan>(signature, policy);
}

}  // namespace riffle::cpu
