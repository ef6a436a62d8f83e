/* How the files abi*.c pin a value, a field's offset and a struct's least size. */
#ifndef RIFFLE_TESTS_ABI_H
#define RIFFLE_TESTS_ABI_H

#include <stddef.h>

#define VALUE(name, value) _Static_assert((name) == (value), #name " has changed")
#define FIELD(type, field, offset) VALUE(offsetof(type, field), offset)
#define ENDS(type, bytes) _Static_assert(sizeof(type) >= (bytes), #type " has shrunk")

#endif
