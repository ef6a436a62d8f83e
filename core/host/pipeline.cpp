#include "core/host/pipeline.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>

#include "core/host/crew.h"
#include "core/host/lane.h"
#include "core/host/placement.h"

namespace riffle::detail {
namespace {

using Offsets = std::vector<std::int64_t>;

// What a lane copies at a time of a table that goes in one piece.
constexpr std::int64_t kStripeBytes = std::int64_t{4} << 20;

// Each lane has a thread, so one's host copies, another's transfers and a third's kernels overlap.
class Pipeline {
 public:
  Pipeline(const HostCall& call, const Layout& layout, Arena& arena, const Progress& progress)
      : call_(call), layout_(layout), progress_(progress) {
    for (int slot = 0; slot < layout.slots; ++slot) slots_.push_back(make_slot(arena));
    for (std::size_t source = 0; source < call.sources().size(); ++source) {
      const bool kept = call.is_key(source) && layout.kept_rows > 0;
      kept_.push_back(kept ? arena.take(call.sources()[source].type(), layout.kept_rows)
                           : Buffer());
    }
    total_bytes_ = call.rows() * (call.source_bytes() + call.output_bytes());
  }

  Offsets run_whole() {
    const std::int64_t stripe =
        std::min(divide_up(kStripeBytes, call_.source_bytes()), call_.rows());
    const std::int64_t stripes = stripe == 0 ? 0 : divide_up(call_.rows(), stripe);
    start(std::clamp<std::int64_t>(stripes, 1, most_lanes()));
    const Chunk& table = slots_[0];

    for_ranges(stripe, stripes, [&](int lane, std::int64_t first, std::int64_t rows) {
      for (std::size_t source = 0; source < table.sources.size(); ++source) {
        upload(lanes_[lane], source, first, table.sources[source].slice(first, rows));
      }
    });
    for (const Lane& lane : lanes_) lane.stream().synchronize();
    call_.partition(lanes_[0].stream(), table);
    for_ranges(stripe, stripes, [&](int lane, std::int64_t first, std::int64_t rows) {
      const Run run{first, rows};
      for (std::size_t column = 0; column < table.outputs.size(); ++column) {
        download(lanes_[lane], column, table.outputs[column].slice(first, rows), {&run, 1});
      }
    });
    return download_sizes(lanes_[0], table.sizes);
  }

  // No row has a place until every row is counted, so the keys go first by themselves.
  Offsets run_in_chunks() {
    total_bytes_ += (call_.rows() - layout_.kept_rows) * call_.key_bytes();
    start(layout_.slots);
    Offsets offsets = count_chunks();
    move_chunks(offsets);
    return offsets;
  }

  void report() {
    if (progress_) progress_(done_bytes_, total_bytes_);
  }

 private:
  Chunk make_slot(Arena& arena) const {
    const auto room_for = [&](const Buffer& column) {
      return arena.take(column.type(), layout_.chunk_rows);
    };
    Chunk slot;
    std::ranges::transform(call_.sources(), std::back_inserter(slot.sources), room_for);
    std::ranges::transform(call_.outputs(), std::back_inserter(slot.outputs), room_for);
    slot.sizes = arena.take(Scalar::int64, call_.parts() + 1);
    slot.scratch = arena.take(Scalar::uint8, layout_.scratch_bytes);
    return slot;
  }

  void start(std::int64_t lanes) {
    while (std::ssize(lanes_) < lanes) lanes_.emplace_back(call_.device());
    report();
  }

  // Calls work(lane, first row, rows) on the table's `count` ranges of `step` rows.
  template <class Work>
  void for_ranges(std::int64_t step, std::int64_t count, const Work& work) {
    crew_.run(static_cast<int>(lanes_.size()), count, [&](int lane, std::int64_t range) {
      work(lane, range * step, std::min(step, call_.rows() - range * step));
      if (lane == 0) report();
    });
  }

  // Calls work(lane, chunk) on each chunk, once it has uploaded the sources that `wanted` names.
  template <class Wanted, class Work>
  void for_chunks(const Wanted& wanted, const Work& work) {
    const std::int64_t chunks = divide_up(call_.rows(), layout_.chunk_rows);
    for_ranges(layout_.chunk_rows, chunks, [&](int lane, std::int64_t first, std::int64_t rows) {
      Chunk chunk = slots_[lane];
      chunk.first = first;
      for (Buffer& output : chunk.outputs) output = output.slice(0, rows);
      for (std::size_t source = 0; source < chunk.sources.size(); ++source) {
        const bool kept = kept_[source] && first < layout_.kept_rows;
        Buffer& place = chunk.sources[source];
        place = kept ? kept_[source].slice(first, rows) : place.slice(0, rows);
        if (wanted(source, kept)) upload(lanes_[lane], source, first, place);
      }
      work(lanes_[lane], chunk);
    });
  }

  Offsets count_chunks() {
    Offsets offsets(call_.parts() + 1);
    std::mutex mutex;
    const auto is_key = [&](std::size_t source, bool) { return call_.is_key(source); };
    for_chunks(is_key, [&](Lane& lane, const Chunk& chunk) {
      call_.count(lane.stream(), chunk);
      const Offsets sizes = download_sizes(lane, chunk.sizes.slice(0, call_.parts() - 1));
      const std::lock_guard lock(mutex);
      std::transform(sizes.begin(), sizes.end(), &offsets[1], &offsets[1], std::plus());
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    offsets.back() = call_.rows();
    return offsets;
  }

  void move_chunks(const Offsets& offsets) {
    Placement placement(offsets, call_.order());
    const auto is_missing = [](std::size_t, bool kept) { return !kept; };
    for_chunks(is_missing, [&](Lane& lane, const Chunk& chunk) {
      call_.partition(lane.stream(), chunk);
      const Offsets chunk_offsets = download_sizes(lane, chunk.sizes);
      std::vector<Run> runs;
      crew_.in_order(chunk.first / layout_.chunk_rows,
                     [&] { runs = placement.place(chunk_offsets); });
      for (std::size_t column = 0; column < chunk.outputs.size(); ++column) {
        download(lane, column, chunk.outputs[column], runs);
      }
    });
  }

  void upload(Lane& lane, std::size_t source, std::int64_t first, const Buffer& to) {
    lane.upload(call_.sources()[source].slice(first, to.size()).data(), to);
    done_bytes_ += static_cast<std::int64_t>(to.bytes());
  }

  void download(Lane& lane, std::size_t column, const Buffer& from, std::span<const Run> runs) {
    lane.download(from, RunWriter(runs, call_.outputs()[column]));
    done_bytes_ += static_cast<std::int64_t>(from.bytes());
  }

  static Offsets download_sizes(Lane& lane, const Buffer& from) {
    Offsets sizes(from.size());
    lane.download(from, sizes.data());
    return sizes;
  }

  const HostCall& call_;
  const Layout& layout_;
  const Progress& progress_;
  std::vector<Chunk> slots_;
  std::vector<Buffer> kept_;  // For each source; null where nothing is kept.
  std::deque<Lane> lanes_;
  Crew crew_;
  std::atomic<std::int64_t> done_bytes_ = 0;
  std::int64_t total_bytes_ = 0;
};

}  // namespace

Offsets run_pipeline(const HostCall& call, const Layout& layout, Arena& arena,
                     const Progress& progress) {
  Pipeline pipeline(call, layout, arena, progress);
  Offsets offsets =
      layout.chunk_rows == call.rows() ? pipeline.run_whole() : pipeline.run_in_chunks();
  pipeline.report();
  return offsets;
}

}  // namespace riffle::detail
