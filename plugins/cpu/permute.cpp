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

// Returns the numbers as 64 bits, in `room` unless they have them already. A negative one lies past
// every table.
template <class Number>
const std::uint64_t* widen(const void* column, std::size_t first, std::span<std::uint64_t> room) {
  if (sizeof(Number) == sizeof room[0]) return static_cast<const std::uint64_t*>(column) + first;
  const Number* const numbers = static_cast<const Number*>(column) + first;
  std::transform(numbers, numbers + room.size(), room.begin(), OwnId{});
  return room.data();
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

  void move_block(const riffle_call& call, std::size_t first, StreamLines stream_lines,
                  FirstBadId& bad) const {
    std::uint64_t room[kMaxBlockRows];
    const std::size_t count = std::min(block_rows_, call.rows - first);
    const std::span rows(widen_(call.keys[0], first, {room, count}), count);
    std::size_t good = count;
    for (std::size_t column = 0; column < widths_.columns.size(); ++column) {
      IndexedCopy copy{static_cast<std::byte*>(call.outputs[column]),
                       static_cast<const std::byte*>(call.inputs[column]), widths_.columns[column],
                       stream_lines};
      if (gathers_) {
        copy.to += first * copy.item_bytes;
        good = copy.gather(rows, call.table_rows);
      } else {
        copy.from += first * copy.item_bytes;
        good = copy.scatter(rows, call.table_rows);
      }
    }
    if (good != count) bad.offer({first + good, static_cast<std::int64_t>(rows[good])});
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
