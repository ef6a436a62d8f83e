#include "core/fault_record.h"

#include "core/fail.h"

namespace riffle::detail {
namespace {

std::string describe(const riffle_fault& fault) {
  if (fault.kind == RIFFLE_FAULT_BAD_BUCKET) {
    const std::int64_t id = fault.values[1];
    std::string message =
        fmt::format("row {} has the bucket id {}, but the ids of {} buckets run from 0 to {}",
                    fault.values[0], id, fault.values[2], fault.values[2] - 1);
    // A fault holds the id's 64 bits, and not its type.
    if (id < 0) {
      message +=
          fmt::format("; if the ids are uint64, that one is {}", static_cast<std::uint64_t>(id));
    }
    return message;
  }
  if (fault.kind == RIFFLE_FAULT_BAD_ROW) {
    return fmt::format("the row number at place {} is {}, but the table has {} rows",
                       fault.values[0], fault.values[1], fault.values[2]);
  }
  const char* output = fault.kind == RIFFLE_FAULT_REJECTED_OVERFLOW ? "rejected" : "selected";
  return fmt::format(
      "the output for the {} rows is too small: it holds {} rows and needs {}; size it with count",
      output, fault.values[1], fault.values[0]);
}

}  // namespace

FaultRecord::FaultRecord(const PluginDevice& device, MemoryPool& pinned, const Log& log)
    : device_(device),
      pinned_(pinned),
      log_(log),
      block_(pinned.take(kNoUser, sizeof(riffle_fault))) {
  new (block_.data) riffle_fault{sizeof(riffle_fault), RIFFLE_FAULT_NONE, {}};
}

FaultRecord::~FaultRecord() {
  // The wait fails at exit if the driver has shut down, and has taken its pinned memory with it.
  if (retired_ || device_.wait_until_idle()) {
    if (const auto message = take()) log_("warning: a stream ended with a fault: " + *message);
  }
  pinned_.give_back(kNoUser, block_);
}

void FaultRecord::raise() {
  if (const auto message = take()) throw Error(ErrorCode::invalid_argument, *message);
}

std::optional<std::string> FaultRecord::take() {
  if (get()->kind == RIFFLE_FAULT_NONE) return std::nullopt;
  std::string message = describe(*get());
  get()->kind = RIFFLE_FAULT_NONE;
  return message;
}

}  // namespace riffle::detail
