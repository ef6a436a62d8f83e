// Follows the source of an algebra whose term is text, and defines riffle_terms, which writes the
// terms of the `count` rows from `first`.
#include "plugins/cpu/text/keys.h"

namespace riffle_cpu {

extern "C" __attribute__((visibility("default"), flatten)) void riffle_terms(
    const __UINT64_TYPE__* slots, const void* const* keys, riffle_op::size_t first,
    riffle_op::size_t count, riffle_op::Accumulator* __restrict terms) {
  const riffle_op::Parameters parameters = read_parameters(slots);
  with_keys(riffle_op::Keys{}, keys, [&](const auto*... columns) {
    for (riffle_op::size_t row = 0; row < count; ++row) {
      terms[row] = riffle_op::evaluate(parameters, columns[first + row]...);
    }
  });
}

}  // namespace riffle_cpu
