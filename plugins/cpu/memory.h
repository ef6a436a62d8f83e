// The CPU device's memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace riffle::cpu {

// Aligned to 256 bytes. Throws ErrorCode::out_of_memory for a block that Linux would grant but
// could not back.
void* allocate_memory(std::size_t bytes);
void free_memory(void* memory) noexcept;

// memcpy and memset, on many threads where the size repays them.
void copy_memory(void* to, const void* from, std::size_t bytes);
void fill_memory(void* to, std::uint8_t byte, std::size_t bytes);

}  // namespace riffle::cpu
