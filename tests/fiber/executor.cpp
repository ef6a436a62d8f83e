#include "tests/fiber/executor.h"

#include <fmt/format.h>

#include <csignal>
#include <mutex>

#include "tests/fiber/block.h"

namespace riffle::fiber {
namespace {

// Far more reads and pauses, with no write between, than any bounded wait makes.
constexpr unsigned kDeadlockSteps = 1 << 22;

// While it lives, a kernel's stray access fails the launch, as on a GPU, and not the process.
class FaultTrap {
 public:
  FaultTrap() {
    struct sigaction action{};
    action.sa_handler = [](int) {
      if (in_kernel()) hooks().fail("an illegal address", {"", 0});
    };
    // If the handler returns, the access is tried again and ends the process.
    action.sa_flags = SA_NODEFER | SA_RESETHAND;
    sigaction(SIGSEGV, &action, &before_);
  }
  FaultTrap(const FaultTrap&) = delete;
  FaultTrap& operator=(const FaultTrap&) = delete;
  ~FaultTrap() { sigaction(SIGSEGV, &before_, nullptr); }

 private:
  struct sigaction before_{};
};

class Execution {
 public:
  Execution(const Grid& grid, Schedule& schedule)
      : grid_(grid), schedule_(schedule), order_(schedule.arrange(schedule.blocks, grid.blocks)) {}

  void run() {
    hooks().blocks = grid_.blocks;
    hooks().grid_shape = grid_.grid_shape;
    hooks().block_shape = grid_.block_shape;
    for (start_blocks(); !awake_.empty() || !stalled_.empty(); start_blocks()) {
      if (!stalled_.empty() && (awake_.empty() || idle_steps_ > schedule_.patience)) {
        awake_.push_back(take_any(stalled_));
        idle_steps_ = 0;
      }
      give_turn(take_any(awake_));
    }
  }

 private:
  using Blocks = std::vector<std::unique_ptr<Block>>;

  std::unique_ptr<Block> take_any(Blocks& blocks) {
    std::swap(blocks[schedule_.draw() % blocks.size()], blocks.back());
    std::unique_ptr<Block> block = std::move(blocks.back());
    blocks.pop_back();
    return block;
  }

  void start_blocks() {
    while (started_ < grid_.blocks && awake_.size() + stalled_.size() < schedule_.resident) {
      Blocks& blocks = schedule_.once_in(schedule_.stall_odds) ? stalled_ : awake_;
      blocks.push_back(std::make_unique<Block>(grid_, order_[started_++], schedule_));
    }
  }

  void give_turn(std::unique_ptr<Block> block) {
    while (true) {
      const Stop stop = block->run();
      note(stop);
      if (stop.kind == Stop::exit) return;
      const bool stalls = stop.kind == Stop::write && schedule_.once_in(schedule_.stall_odds);
      if (stalls || stop.kind == Stop::pause || schedule_.once_in(schedule_.switch_odds)) {
        block->switch_wave();
        return (stalls ? stalled_ : awake_).push_back(std::move(block));
      }
    }
  }

  void note(const Stop& stop) {
    if (stop.kind == Stop::pause) last_pause_ = stop.site;
    if (stop.kind == Stop::write || stop.kind == Stop::exit) {
      idle_steps_ = 0;
    } else if (++idle_steps_ > kDeadlockSteps) {
      throw Error(ErrorCode::device_failed,
                  fmt::format("deadlock at {}:{}, with {} of {} blocks started", last_pause_.file,
                              last_pause_.line, started_, grid_.blocks));
    }
  }

  const Grid& grid_;
  Schedule& schedule_;
  std::vector<unsigned> order_;
  unsigned started_ = 0;
  Blocks awake_;
  Blocks stalled_;
  unsigned idle_steps_ = 0;
  Site last_pause_{"a loop with no pause", 0};
};

}  // namespace

void execute(const Grid& grid, Schedule& schedule) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const FaultTrap trap;
  Execution(grid, schedule).run();
}

}  // namespace riffle::fiber
