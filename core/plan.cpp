#include "core/plan.h"

#include "core/fail.h"

namespace riffle::detail {
namespace {

// The plugin's compiler failed, and the plugin holds the message.
struct CompilerStatus {
  riffle_status status;
};

Artifacts compile(const riffle_compilation& compilation) {
  const riffle_emit emit = [](void* sink, std::uint32_t kind, const void* data, std::size_t bytes) {
    auto& made = *static_cast<Artifacts*>(sink);
    const std::array fields{&made.code, &made.log, &made.assembly};
    if (kind < fields.size()) fields[kind]->assign(static_cast<const char*>(data), bytes);
  };
  Artifacts made;
  const riffle_status status = compilation.compile(compilation.context, emit, &made);
  if (status != RIFFLE_OK) throw CompilerStatus{status};
  return made;
}

}  // namespace

Plan::Plan(const PluginDevice& device, KernelCache& cache, const Recipe& recipe,
           const std::vector<std::int64_t>& policy)
    : riffle_cache{sizeof(riffle_cache), serve}, device_(device), cache_(cache) {
  const riffle_plugin& plugin = device.plugin();
  const auto unsupported = [&](const char* reason) {
    fail(ErrorCode::unsupported, "{} is unsupported by the {} plugin: {}",
         name_of(recipe.primitive), device.info().backend, reason);
  };
  if (plugin.plan_create == nullptr) unsupported("it has no primitives");
  if (plugin.abi_minor == 0 && recipe.primitive > Primitive::scatter) {
    unsupported("it is older than this primitive");
  }
  riffle_status status = RIFFLE_OK;
  recipe.with_abi([&](const riffle_signature& signature) {
    status = plugin.plan_create(device.handle(), &signature, policy.data(), this, &handle_);
  });
  if (status == RIFFLE_UNSUPPORTED) unsupported(plugin.last_error());
  device.check(status);
}

riffle_workspace Plan::workspace(std::int64_t rows) const {
  riffle_workspace needs{sizeof needs, 0, 0};
  if (const auto ask = device_.plugin().plan_workspace) device_.check(ask(handle_, rows, &needs));
  return needs;
}

void Plan::describe(std::int64_t rows, const riffle_observer& observer) const {
  if (const auto ask = device_.plugin().plan_describe) device_.check(ask(handle_, rows, &observer));
}

std::vector<Explanation::Kernel> Plan::kernels() const {
  const std::lock_guard lock(mutex_);
  std::vector<Explanation::Kernel> kernels;
  kernels.reserve(kernels_.size());
  for (const auto& [name, made] : kernels_) {
    kernels.push_back({name, made->source, made->log, made->assembly, made->code});
  }
  std::ranges::sort(kernels, {}, &Explanation::Kernel::name);  // They may arrive in any order.
  return kernels;
}

riffle_status Plan::serve(const riffle_cache* self, const riffle_compilation* compilation,
                          const void** code, std::size_t* code_bytes) noexcept {
  const auto& plan = static_cast<const Plan&>(*self);
  try {
    auto made = plan.cache_.get(compilation->source, compilation->toolchain,
                                [&] { return compile(*compilation); });
    *code = made->code.data();
    *code_bytes = made->code.size();
    const std::lock_guard lock(plan.mutex_);
    plan.kernels_.push_back({compilation->name, std::move(made)});
    return RIFFLE_OK;
  } catch (const CompilerStatus& failure) {
    return failure.status;
  } catch (const std::exception&) {
    return RIFFLE_OUT_OF_MEMORY;
  }
}

LaunchObserver::LaunchObserver(Callback callback)
    : riffle_observer{sizeof(riffle_observer),
                      [](const riffle_observer* self, const riffle_launch* launch) {
                        return static_cast<const LaunchObserver*>(self)->callback_(*launch);
                      }},
      callback_(std::move(callback)) {}

}  // namespace riffle::detail
