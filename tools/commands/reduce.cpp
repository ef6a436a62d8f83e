// `reduce` and `dot`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "riffle/reduce.h"
#include "tools/commands/commands.h"
#include "tools/npy/column.h"
#include "tools/progress.h"
#include "tools/report.h"

namespace riffle::cli {
namespace {

// The most of an array that is copied at once, to a GPU or to swap its bytes.
constexpr std::int64_t kPieceBytes = std::int64_t{1} << 26;

Buffer piece_of(const Stream& stream, NpyColumn& array, std::int64_t first, std::int64_t count) {
  const void* const items = array.native(first, count);
  const Device device = stream.device();
  if (device.info().host_memory) return device.view(items, array.type(), count);
  Buffer copy = stream.allocate(array.type(), count);
  stream.upload(items, copy);
  return copy;
}

// `fold` gives one item for a piece of each array, and `monoid` combines those.
Buffer fold_pieces(const Stream& stream, std::vector<NpyColumn>& arrays, const Monoid& monoid,
                   ProgressLine& progress, const std::function<Buffer(Columns)>& fold) {
  const std::int64_t items = arrays.front().rows();
  const auto widest = std::max(arrays.front().type().bytes(), arrays.back().type().bytes());
  const std::int64_t step = kPieceBytes / static_cast<std::int64_t>(widest);
  Buffer parts;
  for (std::int64_t first = 0; first < items || !parts; first += step) {
    progress.update("reducing", first, items);
    std::vector<Buffer> pieces;
    pieces.reserve(arrays.size());
    for (NpyColumn& array : arrays) {
      pieces.push_back(piece_of(stream, array, first, std::min(step, items - first)));
    }
    Buffer part = fold(pieces);
    if (items <= step) return part;
    if (!parts) parts = stream.allocate(part.type(), (items + step - 1) / step);
    stream.copy(part, parts.slice(first / step, 1));
  }
  return reduce(stream, parts, monoid);
}

// A semiring's name starts with its monoid's.
Monoid addition_of(std::string_view semiring) {
  return Monoid::named(semiring.substr(0, semiring.find('_')));
}

// As NumPy prints it: the fewest digits that read back the same. JSON has no NaN or infinity, so
// it gets the strings that Python's float() and JavaScript's Number() both take.
template <class T>
void set_value(Report& report, T value) {
  report.text = fmt::format("{}", value);
  if (!std::isfinite(value)) {
    if (std::isnan(value)) report.text = "nan";
    report.json["value"] = std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
    return;
  }
  if (std::is_floating_point_v<T> && report.text.find_first_of(".e") == std::string::npos) {
    report.text += ".0";
  }
  report.json["value"] = Json::parse(report.text);
}

template <class T, class... Others>
void set_value_among(Report& report, const Stream& stream, const Buffer& result) {
  if constexpr (sizeof...(Others) > 0) {
    if (result.type() != Type::of<T>()) return set_value_among<Others...>(report, stream, result);
  }
  set_value(report, stream.read<T>(result));
}

void refuse_times(const Call& call, const std::vector<NpyColumn>& arrays, bool is_dot) {
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Dtype::Time time = arrays[i].header().dtype.time;
    const bool suits = call.monoid == "min" || call.monoid == "max" ||
                       (call.monoid == "plus" && time == Dtype::Time::span);
    if (time == Dtype::Time::none || (suits && !is_dot)) continue;
    throw file_error(call.files[i],
                     "holds times, which take only --op min, max and, for timedelta64, plus; save "
                     "array.view('int64') for the rest");
  }
}

// The progress line is gone when this returns or throws.
Report fold_files(const Common& common, const Call& call, bool is_dot) {
  ProgressLine progress("preparing the files");
  std::vector<NpyColumn> arrays = open_numbers(call.files);
  refuse_times(call, arrays, is_dot);
  const Device device = common.host_device([&](std::string_view line) { progress.log(line); });
  const Stream stream = device.stream();
  const auto fold_by = [&](const Monoid& monoid) {
    return fold_pieces(stream, arrays, monoid, progress, [&](Columns pieces) {
      return is_dot
                 ? dot(stream, pieces[0], pieces[1], Semiring::named(call.semiring), call.options)
                 : reduce(stream, pieces, monoid, call.options);
    });
  };
  const Buffer result = fold_by(is_dot ? addition_of(call.semiring) : Monoid::named(call.monoid));

  Report report;
  set_value_among<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                  std::uint32_t, std::int64_t, std::uint64_t, float, double>(report, stream,
                                                                             result);
  // NumPy stores NaT as the lowest int64, and any NaT makes its result NaT.
  if (arrays.front().header().dtype.time != Dtype::Time::none &&
      stream.read(fold_by(Monoid::min())) == std::numeric_limits<std::int64_t>::min()) {
    report.json["value"] = report.text = "NaT";
  }
  report.text += '\n';
  const std::int64_t items = arrays.front().rows();
  report.json.update(
      {{"type", result.type().name()}, {"items", items}, {"device", device.info().id}});
  if (items == 0) progress.log("there are no items, so the result is the operator's identity");
  return report;
}

}  // namespace

void run_reduce(const Common& common, const Call& call) {
  fold_files(common, call, false).print(common.json);
}

void run_dot(const Common& common, const Call& call) {
  fold_files(common, call, true).print(common.json);
}

}  // namespace riffle::cli
