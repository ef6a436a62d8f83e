#include "core/plan.h"

#include "core/fail.h"
#include "core/operators/source.h"

namespace riffle::detail {
namespace {

std::vector<riffle_type> abi_types(const PerColumn<Type>& types) {
  std::vector<riffle_type> raw;
  raw.reserve(types.size());
  for (const Type type : types) {
    raw.push_back({static_cast<std::uint32_t>(type.scalar()), type.length()});
  }
  return raw;
}

riffle_operator abi_operator(const OpShape& shape, const std::string& source) {
  const auto parameters =
      static_cast<std::uint32_t>(shape.comparison ? 2 : shape.parameters.size());
  return {sizeof(riffle_operator), shape.kind, parameters, source.c_str()};
}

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

Plan::Plan(const PluginDevice& device, KernelCache& cache, const Signature& signature,
           const std::vector<std::int64_t>& policy)
    : riffle_cache{sizeof(riffle_cache), serve}, device_(device), cache_(cache) {
  const std::string source =
      operator_source(signature.shape, {signature.keys.data(), signature.keys.size()},
                      traits_of(signature.primitive).routing == Route::predicate);
  const riffle_operator op = abi_operator(signature.shape, source);
  const std::vector<riffle_type> keys = abi_types(signature.keys);
  const std::vector<riffle_type> columns = abi_types(signature.columns);
  const riffle_signature raw{.size = sizeof raw,
                             .primitive = static_cast<std::uint32_t>(signature.primitive),
                             .order = static_cast<std::uint32_t>(signature.order),
                             .op = &op,
                             .key_count = static_cast<std::uint32_t>(keys.size()),
                             .column_count = static_cast<std::uint32_t>(columns.size()),
                             .key_types = keys.data(),
                             .key_columns = signature.key_columns.data(),
                             .column_types = columns.data(),
                             .buckets = signature.buckets};
  const riffle_plugin& plugin = device.plugin();
  const bool plans = plugin.plan_create != nullptr;
  const riffle_status status =
      plans ? plugin.plan_create(device.handle(), &raw, policy.data(), this, &handle_)
            : RIFFLE_UNSUPPORTED;
  if (status == RIFFLE_UNSUPPORTED) {
    fail(ErrorCode::unsupported, "{} is unsupported by the {} plugin: {}",
         name_of(signature.primitive), device.info().backend,
         plans ? plugin.last_error() : "it has no primitives");
  }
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
