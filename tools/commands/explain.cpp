#include <fmt/format.h>

#include "riffle/reduce.h"
#include "tools/commands/commands.h"
#include "tools/commands/product_files.h"
#include "tools/npy/column.h"
#include "tools/report.h"

namespace riffle::cli {
namespace {

Explanation plan_for(const Device& device, const Shape& shape, const Call& call,
                     const Question& question) {
  const Primitive primitive = question.primitive;
  const auto ask = [&](const auto& how) {
    return explain(device, primitive, shape, how, call.options);
  };
  if (primitive == Primitive::sparse_dot) {
    const ProductShape vectors{{question.index_type, shape.columns[0]},
                               {question.index_type, shape.columns[1]},
                               {},
                               1,
                               shape.rows};
    return explain(device, vectors, Semiring::named(call.semiring), call.options);
  }
  if (primitive == Primitive::dot) return ask(Semiring::named(call.semiring));
  if (primitive >= Primitive::reduce) return ask(Fold(Monoid::named(call.monoid)));
  if (question.index_type) return ask(Routing(*question.index_type));
  return ask(call.buckets ? Routing(call.by()) : Routing(call.op()));
}

// `subject` says what the primitive works on.
Report start_report(const DeviceInfo& device, Primitive primitive, std::string_view subject) {
  const std::string_view name = kPrimitiveNames[static_cast<std::size_t>(primitive)];
  Report report;
  report.json = {{"device", device.id}, {"arch", device.arch}, {"primitive", name}};
  report.line("call", fmt::format("{} of {}", name, subject));
  report.line("device", fmt::format("{} ({})", device.id, device.arch));
  return report;
}

void add_policy(Report& report, const Explanation& plan) {
  report.json["rule"] = plan.rule.empty() ? Json() : Json(plan.rule);
  report.line("rule", plan.rule.empty() ? "none matched" : plan.rule);
  report.json["policy"] = Json::object();
  for (const auto& [knob, value, origin] : plan.policy) {
    report.json["policy"][knob] = {{"value", value}, {"origin", origin}};
    report.line("  " + knob, fmt::format("{:<12} from {}", value, origin));
  }
}

void add_launches(Report& report, const Explanation& plan) {
  report.json["launches"] = Json::array();
  for (const Explanation::Launch& launch : plan.launches) {
    report.json["launches"].push_back({
        {"kernel", launch.kernel},
        {"detail", launch.detail},
        {"grid", launch.grid},
        {"block", launch.block},
        {"shared_bytes", launch.shared_bytes},
        {"blocks_per_multiprocessor", launch.blocks_per_multiprocessor},
        {"occupancy", launch.occupancy},
    });
    report.line("kernel", launch.kernel);
    if (!launch.detail.empty()) report.line("  as run", launch.detail);
    report.line("  grid", std::to_string(launch.grid));
    report.line("  block", std::to_string(launch.block));
    report.line("  shared memory", format_bytes(launch.shared_bytes));
    report.line("  occupancy",
                fmt::format("{:.0f}% (blocks a multiprocessor: {})", 100 * launch.occupancy,
                            launch.blocks_per_multiprocessor));
  }
  report.json["scratch_bytes"] = plan.scratch_bytes;
  report.line("scratch", format_bytes(static_cast<std::int64_t>(plan.scratch_bytes)));
}

// The text becomes that part alone, so that it can be piped to a file or a compiler.
void show_kernels(Report& report, const Explanation& plan, KernelPart part) {
  using Kernel = Explanation::Kernel;
  constexpr std::array kMembers{&Kernel::source, &Kernel::log, &Kernel::assembly};
  const auto index = static_cast<std::size_t>(part);
  report.text.clear();
  report.json["kernels"] = Json::array();
  for (const Kernel& kernel : plan.kernels) {
    const std::string& text = kernel.*kMembers[index];
    report.json["kernels"].push_back({{"name", kernel.name}, {kKernelPartNames[index], text}});
    if (!text.empty()) report.text += fmt::format("// {}\n{}\n", kernel.name, text);
  }
  if (report.text.empty()) {
    fmt::print(stderr, "riffle: the kernels of this call have no {}\n", kKernelPartNames[index]);
  }
}

std::pair<Report, Explanation> explain_table(const Common& common, const Call& call,
                                             const Question& question) {
  const auto open = question.primitive >= Primitive::reduce ? open_numbers : open_table;
  const Shape shape = call.files.empty() ? question.shape : shape_of(open(call.files));
  const Device device = call.files.empty() ? common.device() : common.host_device();
  std::vector<std::string> types(shape.columns.size());
  std::ranges::transform(shape.columns, types.begin(), &Type::name);
  Report report = start_report(device.info(), question.primitive,
                               fmt::format("{} rows of {}", shape.rows, fmt::join(types, ", ")));
  report.json["rows"] = shape.rows;
  report.json["types"] = types;
  if (call.buckets) {
    report.json["buckets"] = *call.buckets;
    report.line("buckets", std::to_string(*call.buckets));
  }
  return {report, plan_for(device, shape, call, question)};
}

std::pair<Report, Explanation> explain_loops(const Common& common, const Call& call,
                                             const Question& question) {
  const NestFlags& flags = question.loops;
  std::vector<LoopArgument> arguments;
  arguments.reserve(call.parameters.size() + flags.buffers.size());
  for (const auto& [name, value] : call.parameters) arguments.push_back({name, value});
  for (const auto& [name, type] : flags.buffers) arguments.push_back({name, type});
  const Device device = common.device();
  Report report = start_report(device.info(), question.primitive, flags.name);
  report.json["name"] = flags.name;
  return {report, explain(device, flags.nest(), arguments, call.options)};
}

void add_profile(Report& report, const ProductProfile& found) {
  const auto time = [](double seconds) { return fmt::format("{:>10.3f} ms", seconds * 1e3); };
  const auto add_phase = [&](const char* name, double seconds) {
    report.json["phase_seconds"][name] = seconds;
    report.line(name, time(seconds));
  };
  add_phase("classify", found.classify_seconds);
  add_phase("group", found.group_seconds);
  add_phase("multiply", found.multiply_seconds);
  report.json["groups"] = Json::array();
  for (const auto& [method, entries, seconds] : found.groups) {
    report.json["groups"].push_back(
        {{"method", method}, {"entries", entries}, {"seconds", seconds}});
    report.line(fmt::format("  {}", method), fmt::format("{}  {} entries", time(seconds), entries));
  }
  add_phase("remove", found.remove_seconds);
  report.json["result_entries"] = found.entries;
  report.line("result", fmt::format("{} entries", found.entries));
}

// None for a stand-in, which runs nothing.
std::optional<Stream> stream_of(const Device& device) {
  try {
    return device.stream();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_device) throw;
    return {};
  }
}

std::pair<Report, Explanation> explain_product(const Common& common, const Call& call,
                                               const Question& question) {
  ProgressLine progress("preparing the files");
  const ProductFiles files(call);
  const Runtime runtime = common.runtime([&](std::string_view line) { progress.log(line); });
  const Device device = runtime.host_device(common.device_name.value_or("auto"));
  const std::optional<Stream> stream = stream_of(device);
  const auto [a, b, mask, semiring] =
      files.load(stream ? *stream : runtime.device("cpu").stream(), progress);
  const ProductShape shape = shape_of(a, b, mask);
  Report report =
      start_report(device.info(), question.primitive,
                   fmt::format("{} rows with {} entries in the mask", shape.rows, shape.entries));
  report.json.update({{"rows", shape.rows}, {"mask_entries", shape.entries}});
  if (!stream) return {report, explain(device, shape, semiring, call.options)};
  progress.update("multiplying");
  const ProductProfile found = profile(*stream, a, b, mask, semiring, call.options);
  add_profile(report, found);
  return {report, found.explanation};
}

}  // namespace

void run_explain(const Common& common, const Call& call, const Question& question) {
  auto* ask = explain_table;
  if (question.primitive == Primitive::parallel_for) ask = explain_loops;
  if (question.primitive == Primitive::masked_product) ask = explain_product;
  auto [report, plan] = ask(common, call, question);
  add_policy(report, plan);
  add_launches(report, plan);
  if (question.show) show_kernels(report, plan, *question.show);
  report.print(common.json);
}

}  // namespace riffle::cli
