/* Numbers as bytes, for `struct` and `cmsgpack`. */
#pragma once

#include "command/script/private.h"

typedef enum { LOW_BYTE_FIRST, HIGH_BYTE_FIRST } ByteOrder;

/* Pays for the bytes, and appends them to what will become a Lua string. */
void binary_add(GString *out, Str bytes);
/* Appends the lowest `size` bytes of `bits`. Those beyond the eighth are 0. */
void binary_add_bits(GString *out, uint64_t bits, size_t size, ByteOrder order);
/* The reverse: of more than eight bytes, only the lowest eight count. */
uint64_t binary_bits(Str bytes, ByteOrder order);
/* The same, in two's complement. As in Redis, the sign of nine bytes is sought in the lowest. */
int64_t binary_signed(Str bytes, ByteOrder order);

/* IEEE 754, in 4 or 8 bytes. */
void binary_add_float(GString *out, double number, size_t size, ByteOrder order);
double binary_float(Str bytes, ByteOrder order);
