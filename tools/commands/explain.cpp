#include <fmt/format.h>

#include "tools/commands/commands.h"
#include "tools/npy/column.h"
#include "tools/report.h"

namespace riffle::cli {
namespace {

Routing routing_of(const Call& call, const Question& question) {
  if (question.row_numbers) return *question.row_numbers;
  if (call.buckets) return call.by();
  return call.op();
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
  const Shape shape = call.files.empty() ? question.shape : shape_of(open_table(call.files));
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
  return {report,
          explain(device, question.primitive, shape, routing_of(call, question), call.options)};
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

}  // namespace

void run_explain(const Common& common, const Call& call, const Question& question) {
  const auto ask = question.primitive == Primitive::parallel_for ? explain_loops : explain_table;
  auto [report, plan] = ask(common, call, question);
  add_policy(report, plan);
  add_launches(report, plan);
  if (question.show) show_kernels(report, plan, *question.show);
  report.print(common.json);
}

}  // namespace riffle::cli
