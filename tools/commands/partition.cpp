#include "riffle/partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "tools/commands/commands.h"
#include "tools/files/output_set.h"
#include "tools/npy/column.h"
#include "tools/report.h"
#include "tools/transfer.h"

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
                        const std::vector<std::byte*>& targets) {
  // Columns move as they are stored; the operator reads them in this machine's byte order.
  std::vector<Buffer> inputs;
  std::vector<Buffer> keys;
  std::vector<Buffer> outputs;
  bool any_swapped = false;
  for (std::size_t i = 0; i < table.size(); ++i) {
    NpyColumn& column = table[i];
    const bool swapped = column.header().dtype.swapped;
    any_swapped = any_swapped || swapped;
    inputs.push_back(input_from(stream, column.stored(), column.type(), column.rows()));
    keys.push_back(swapped ? input_from(stream, column.native(), column.type(), column.rows())
                           : inputs.back());
    outputs.push_back(output_to(stream, targets[i], column.type(), column.rows()));
  }
  const Op op = any_swapped ? call.op().on(keys) : call.op();
  const Buffer offsets = stream.allocate<std::int64_t>(3);
  // Compiling first keeps the compiler out of the time.
  explain(stream.device(), Primitive::partition, shape_of(table), op, call.options);

  const Event start = stream.record();
  partition_into(stream, inputs, op, outputs, offsets, call.options);
  const Event end = stream.record();

  for (std::size_t i = 0; i < table.size(); ++i) finish_output(stream, outputs[i], targets[i]);
  return {stream.download<std::int64_t>(offsets), end.seconds_since(start)};
}

}  // namespace

void run_partition(const Common& common, const Call& call) {
  std::vector<NpyColumn> table = open_table(call.files);
  const Device device = common.device();
  const Stream stream = device.stream();

  OutputSet files(call.output, output_names(call), call.files);
  std::vector<std::byte*> targets;
  std::int64_t bytes = 0;
  for (std::size_t i = 0; i < table.size(); ++i) {
    targets.push_back(create_npy(files, i, table[i].header()));
    bytes += static_cast<std::int64_t>(table[i].header().data_bytes());
  }
  const auto [offsets, seconds] = partition_table(stream, table, call, targets);
  write_offsets(files, table.size(), offsets);
  files.commit();

  const DeviceInfo& info = device.info();
  const double rate = seconds > 0 ? static_cast<double>(bytes) / seconds : 0;
  Report report;
  report.json = {{"offsets", offsets}, {"rows", offsets.back()}, {"device", info.id},
                 {"bytes", bytes},     {"seconds", seconds},     {"bytes_per_second", rate}};
  for (std::size_t i = 0; i <= table.size(); ++i) {
    report.json["files"].push_back(files.path(i).string());
  }
  report.line("offsets", fmt::format("{}", fmt::join(offsets, " ")));
  report.line("device", fmt::format("{} ({})", info.id, info.name));
  report.line("speed", fmt::format("{} in {:.3f} ms, {:.2f} GB/s", format_bytes(bytes),
                                   seconds * 1e3, rate / 1e9));
  report.print(common.json);
}

}  // namespace riffle::cli
