#include "core/loops/binding.h"

#include <algorithm>

#include "core/fail.h"

namespace riffle::detail {
namespace {

using Node = NestShape::Node;

std::size_t number(Scope scope) { return static_cast<std::size_t>(scope); }
Scope along(Scope x, std::size_t axis) { return static_cast<Scope>(number(x) + axis); }

void check_loop_names(const NestShape& nest, const LoopSchedules& configured) {
  std::vector<std::string_view> names;
  for (const Node& node : nest.nodes) {
    if (!node.is_body() && std::ranges::count(names, node.name) == 0) names.push_back(node.name);
  }
  for (const auto& [name, entry] : configured) {
    parse_word({name, entry.origin}, "loop of " + nest.name, names);
  }
}

}  // namespace

Binding::Binding(const NestShape& nest, const DeviceInfo& device, const Config& config)
    : nest_(nest), device_(device), nodes_(nest.nodes.size()) {
  choose_schedules(config);
  bind(0, Zone::host, {});
}

riffle_nest Binding::abi() const {
  return {sizeof(riffle_nest), nest_.name.c_str(), nodes_.data(),
          static_cast<std::uint32_t>(nodes_.size())};
}

std::vector<Explanation::Setting> Binding::settings() const {
  std::vector<Explanation::Setting> settings;
  std::map<std::string, int> seen;
  for (std::size_t at = 0; at < nodes_.size(); ++at) {
    const std::string& name = nest_.nodes[at].name;
    if (name.empty()) continue;
    const int count = ++seen[name];
    settings.push_back({count == 1 ? "loop " + name : fmt::format("loop {} ({})", name, count),
                        choices_[at].schedule.to_yaml(),
                        choices_[at].origin.empty() ? "the code" : choices_[at].origin});
  }
  return settings;
}

void Binding::choose_schedules(const Config& config) {
  const auto found = config.kernel_schedules.find({device_.backend, lower_case(nest_.name)});
  const LoopSchedules configured =
      found != config.kernel_schedules.end() ? found->second : LoopSchedules{};
  check_loop_names(nest_, configured);
  for (const Node& node : nest_.nodes) {
    Choice choice{node.schedule, {}, fmt::format("the loop {} of {}", node.name, nest_.name)};
    if (const auto entry = configured.find(lower_case(node.name)); entry != configured.end()) {
      choice.schedule = entry->second.value.over(node.schedule);
      choice.origin = entry->second.origin;
      choice.label += fmt::format(" (scheduled at {})", choice.origin);
    }
    choices_.push_back(std::move(choice));
  }
}

void Binding::bind(std::size_t at, Zone zone, Holders holders) {
  const Node& node = nest_.nodes[at];
  const Schedule& schedule = choices_[at].schedule;
  riffle_node& bound = nodes_[at];
  bound.name = node.name.c_str();
  bound.label = choices_[at].label.c_str();
  bound.end = static_cast<std::uint32_t>(node.end);
  bound.extent = node.extent.argument.empty() ? iterations(node.extent, node.extent.constant) : -1;
  if (node.is_body()) return;

  if (node.tile_loop) {
    bound.flags |= RIFFLE_NODE_RAGGED;
    bound.tile_loop = static_cast<std::int64_t>(*node.tile_loop);
  }
  for (const SharedArray& array : node.shared) bound.shared_bytes += shared_bytes(array);
  // Further out, the kernel ends with the loop.
  if (schedule.nested_sync() && zone == Zone::block) bound.flags |= RIFFLE_NODE_BARRIER_FOLLOWS;
  if (const auto gpu = schedule.gpu()) bind_dimension(at, *gpu, zone, holders);
  if (const auto scope = schedule.scope()) bind_scope(at, *scope, zone, holders);

  const bool has_one_child = nest_.nodes[at + 1].end == node.end;
  Zone inside = Zone::block;
  if (bound.kind <= RIFFLE_NODE_STREAMS) {
    inside = Zone::host;
  } else if (bound.kind <= RIFFLE_NODE_SPLIT && has_one_child && node.shared.empty()) {
    inside = Zone::grid;
  }
  for (std::size_t child = at + 1; child < node.end; child = nest_.nodes[child].end) {
    bind(child, inside, holders);
  }
}

void Binding::bind_scope(std::size_t at, Scope scope, Zone zone, Holders& holders) {
  const Node& node = nest_.nodes[at];
  riffle_node& bound = nodes_[at];
  const auto require = [&](bool can_run, const char* rule) {
    if (can_run) return;
    refuse("{} is bound to {} inside {}, an order that cannot run: {}", choices_[at].label,
           to_string(scope), choices_[node.outer.back()].label, rule);
  };
  constexpr const char* kGridRule =
      "it must be outside the work of a block, which starts at a loop that is serial or over "
      "threads, or inside one that has shared arrays or several loops";

  if (scope == Scope::serial) {
    const bool launches = zone == Zone::host && node.shared.empty() && encloses_parallel_loop(at);
    bound.kind = launches ? RIFFLE_NODE_LAUNCHES : RIFFLE_NODE_SERIAL;
  } else if (scope == Scope::openmp) {
    // As in OpenMP, a nested loop gets no further threads.
    require(zone != Zone::block || holders[number(scope)] != nullptr, kGridRule);
    holders[number(scope)] = &choices_[at];
    bound.kind = zone == Zone::block ? RIFFLE_NODE_SERIAL : RIFFLE_NODE_OPENMP;
  } else if (scope == Scope::cudastream) {
    hold(at, scope, holders);
    require(zone == Zone::host, "only serial loops with no shared arrays may enclose it");
    if (!node.shared.empty()) {
      refuse("{} is bound to cudastream, so it cannot have shared arrays: they belong to a block",
             choices_[at].label);
    }
    bound.kind = RIFFLE_NODE_STREAMS;
  } else {
    hold(at, scope, holders);
    const bool threads = scope >= Scope::thread_x;
    require(threads || zone != Zone::block, kGridRule);
    bound.kind = threads ? RIFFLE_NODE_THREADS : RIFFLE_NODE_BLOCKS;
    bound.axis = (number(scope) - number(Scope::block_x)) % 3;
  }
}

void Binding::bind_dimension(std::size_t at, const GpuSchedule& gpu, Zone zone, Holders& holders) {
  riffle_node& bound = nodes_[at];
  bound.axis = static_cast<std::uint32_t>(gpu.dimension);
  if (gpu.block_size) {
    bound.threads = gpu.block_size->threads(device_.wave_width);
  } else {
    bound.threads = std::max<std::int64_t>(device_.default_block.at(bound.axis), 1);
    bound.flags |= RIFFLE_NODE_THREADS_MAY_SHRINK;
  }
  const Scope blocks = along(Scope::block_x, bound.axis);
  const bool takes_threads = gpu.block_size != BlockSize(1);
  const bool takes_blocks =
      zone != Zone::block && (holders[number(blocks)] == nullptr || !takes_threads);
  if (takes_threads) hold(at, along(Scope::thread_x, bound.axis), holders);
  if (takes_blocks) hold(at, blocks, holders);
  bound.kind = takes_blocks    ? RIFFLE_NODE_SPLIT
               : takes_threads ? RIFFLE_NODE_STRIDED
                               : RIFFLE_NODE_SERIAL;
}

void Binding::hold(std::size_t at, Scope scope, Holders& holders) const {
  const Choice*& holder = holders[number(scope)];
  if (holder != nullptr) {
    refuse("{} is used twice, by {} and by {} inside it: give one of them another",
           to_string(scope), holder->label, choices_[at].label);
  }
  holder = &choices_[at];
}

bool Binding::encloses_parallel_loop(std::size_t at) const {
  for (std::size_t inner = at + 1; inner < nest_.nodes[at].end; ++inner) {
    if (choices_[inner].schedule.scope() != Scope::serial) return true;
  }
  return false;
}

}  // namespace riffle::detail
