// The errors that every vendor's plugin words alike.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace riffle::gpu {

[[noreturn]] void throw_compile_error(const std::string& log);
[[noreturn]] void throw_out_of_memory(std::size_t free_bytes);
// `which` is the end of the view that `address` is at.
[[noreturn]] void refuse_unknown_memory(const void* address, const char* which,
                                        std::string_view backend, int ordinal);
[[noreturn]] void refuse_foreign_memory(const void* address, std::string_view backend, int owner,
                                        int ordinal);

}  // namespace riffle::gpu
