#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>

#include "riffle/host_table.h"
#include "tools/commands/commands.h"
#include "tools/files/output_set.h"
#include "tools/npy/column.h"
#include "tools/progress.h"
#include "tools/report.h"

namespace riffle::cli {
namespace {

struct Outcome {
  std::vector<std::int64_t> offsets;
  double seconds = 0;
};

std::vector<std::filesystem::path> output_names(const Call& call) {
  std::vector<std::filesystem::path> names(call.files.size());
  std::ranges::transform(call.files, names.begin(), &std::filesystem::path::filename);
  names.emplace_back("offsets.npy");
  return names;
}

// Writes the header, and returns where the data goes.
std::byte* create_npy(OutputSet& files, std::size_t index, const NpyHeader& header) {
  const std::string text = format_npy_header(header);
  std::byte* file = files.create(index, text.size() + header.data_bytes()).data();
  std::memcpy(file, text.data(), text.size());
  return file + text.size();
}

void write_offsets(OutputSet& files, std::size_t index, const std::vector<std::int64_t>& offsets) {
  const char* descr = std::endian::native == std::endian::little ? "'<i8'" : "'>i8'";
  const Dtype dtype{descr, Scalar::int64, sizeof(std::int64_t)};
  const NpyHeader header{dtype, {std::ssize(offsets)}};
  std::memcpy(create_npy(files, index, header), offsets.data(), header.data_bytes());
}

Outcome partition_table(const Stream& stream, std::vector<NpyColumn>& table, const Call& call,
                        const HostOutputs& outputs, ProgressLine& progress) {
  // Columns move as they are stored; the operator reads them in this machine's byte order.
  HostInputs inputs;
  HostOptions options{.order = call.options.order, .tuning = call.options.tuning};
  for (NpyColumn& column : table)
    inputs.emplace_back(column.stored(), column.type(), column.rows());
  const auto swapped = [](const NpyColumn& column) { return column.header().dtype.swapped; };
  if (std::ranges::any_of(table, swapped)) {
    for (NpyColumn& key : table) options.keys.emplace_back(key.native(), key.type(), key.rows());
  }

  // The first report comes after the compiler's work, which is so left out of the time.
  using Clock = std::chrono::steady_clock;
  Clock::time_point start;
  options.progress = [&](std::int64_t done, std::int64_t total) {
    if (start == Clock::time_point()) start = Clock::now();
    progress.update("partitioning", done, total);
  };
  progress.update("compiling");
  std::vector<std::int64_t> offsets =
      call.buckets ? partition_host(stream, inputs, call.by(), outputs, options)
                   : partition_host(stream, inputs, call.op(), outputs, options);
  return {std::move(offsets), std::chrono::duration<double>(Clock::now() - start).count()};
}

void summarise_offsets(Report& report, std::span<const std::int64_t> offsets) {
  constexpr std::size_t kMostShown = 17;
  if (offsets.size() <= kMostShown) {
    return report.line("offsets", fmt::format("{}", fmt::join(offsets, " ")));
  }
  report.line("offsets", fmt::format("{} ... {}", fmt::join(offsets.first(4), " "),
                                     fmt::join(offsets.last(2), " ")));
  std::vector<std::int64_t> sizes(offsets.size() - 1);
  std::ranges::transform(offsets.subspan(1), offsets, sizes.begin(), std::minus());
  const auto [least, most] = std::ranges::minmax(sizes);
  report.line("buckets", fmt::format("{}, of {} to {} rows; {} are empty", sizes.size(), least,
                                     most, std::ranges::count(sizes, 0)));
}

void add_speed(Report& report, std::int64_t bytes, double seconds) {
  const double rate = seconds > 0 ? static_cast<double>(bytes) / seconds : 0;
  report.json.update({{"bytes", bytes}, {"seconds", seconds}, {"bytes_per_second", rate}});
  report.line("speed", fmt::format("{} in {:.3f} ms, {:.2f} GB/s", format_bytes(bytes),
                                   seconds * 1e3, rate / 1e9));
}

// The progress line is gone when this returns or throws.
Report partition_files(const Common& common, const Call& call) {
  ProgressLine progress("preparing the files");
  std::vector<NpyColumn> table = open_table(call.files);
  const Device device = common.host_device([&](std::string_view line) { progress.log(line); });
  const Stream stream = device.stream();

  OutputSet files(call.output, output_names(call), call.files);
  HostOutputs outputs;
  std::int64_t bytes = 0;
  for (const NpyColumn& column : table) {
    outputs.emplace_back(create_npy(files, outputs.size(), column.header()), column.type(),
                         column.rows());
    bytes += static_cast<std::int64_t>(column.header().data_bytes());
  }
  const auto [offsets, seconds] = partition_table(stream, table, call, outputs, progress);
  progress.update("finishing the files");
  write_offsets(files, table.size(), offsets);
  files.commit();

  const DeviceInfo& info = device.info();
  Report report;
  summarise_offsets(report, offsets);
  report.json.update({{"rows", offsets.back()}, {"device", info.id}});
  report.line("device", fmt::format("{} ({})", info.id, info.name));
  add_speed(report, bytes, seconds);
  for (std::size_t i = 0; i <= table.size(); ++i) {
    report.json["files"].push_back(files.path(i).string());
  }
  // There may be millions: the object would copy them each time that it grew.
  if (common.json) report.json["offsets"] = offsets;
  return report;
}

}  // namespace

void run_partition(const Common& common, const Call& call) {
  partition_files(common, call).print(common.json);
}

}  // namespace riffle::cli
