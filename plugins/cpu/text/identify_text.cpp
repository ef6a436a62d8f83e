// Follows a bucket function's source, and defines riffle_identify: see Identify in ../identify.h.
#include "plugins/cpu/text/keys.h"
#include "plugins/cpu/text/rows.h"

namespace riffle_cpu {

extern "C" __attribute__((visibility("default"), flatten)) void riffle_identify(
    const IdRequest& request, BadId& bad) {
  const auto id_of = [parameters = read_parameters(request.parameters)](const auto&... key) {
    return riffle_op::evaluate(parameters, key...);
  };
  bad = with_keys(riffle_op::Keys{}, request.keys,
                  [&](const auto*... keys) { return write_ids(request, id_of, keys...); });
}

}  // namespace riffle_cpu
