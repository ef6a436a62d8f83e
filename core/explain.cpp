#include "riffle/explain.h"

#include "core/access.h"
#include "core/fail.h"
#include "core/memory.h"
#include "core/operators/bucket_functions.h"
#include "core/signature.h"
#include "core/submit.h"

namespace riffle {
namespace {

using detail::Access;

// Returns ask(device, recipe, rows, options).
template <class Question>
auto ask_about(const Question& ask, const Device& device, Primitive primitive, const Shape& input,
               const Routing& routing, const Options& options) {
  if (primitive > Primitive::scatter) {
    detail::refuse("{} routes no rows: its own header has the function that explains it",
                   detail::name_of(primitive));
  }
  // Routing's alternatives are in the order of Route.
  constexpr std::array kNeeds{"an Op", "Buckets", "the Type of its row numbers"};
  const auto route = static_cast<std::size_t>(detail::traits_of(primitive).routing);
  if (routing.index() != route) {
    detail::refuse("{} needs {}", detail::name_of(primitive), kNeeds.at(route));
  }
  for (const Type type : input.columns) detail::checked_bytes(type, input.rows);

  const auto plan_for = [&](const Op& op, std::int64_t buckets) {
    const detail::Signature signature(primitive, options.order, input.columns, op, buckets);
    return ask(device, signature, input.rows, options);
  };
  if (const auto* op = std::get_if<Op>(&routing)) return plan_for(*op, 0);
  if (const auto* buckets = std::get_if<Buckets>(&routing)) {
    return plan_for(Access::op(*buckets), buckets->count());
  }
  return plan_for(detail::row_numbers(Access::buffer({}, nullptr, std::get<Type>(routing), 0)), 0);
}

}  // namespace

Shape shape_of(Columns columns) {
  Shape shape;
  for (const Buffer& column : columns) shape.columns.push_back(column.type());
  if (!columns.empty()) shape.rows = columns[0].size();
  return shape;
}

Explanation explain(const Device& device, Primitive primitive, const Shape& input,
                    const Routing& routing, const Options& options) {
  return ask_about(detail::explain_plan, device, primitive, input, routing, options);
}

std::size_t scratch_bytes(const Device& device, Primitive primitive, const Shape& input,
                          const Routing& routing, const Options& options) {
  return ask_about(detail::plan_scratch_bytes, device, primitive, input, routing, options);
}

}  // namespace riffle
