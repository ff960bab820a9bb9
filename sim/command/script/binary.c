#include "command/script/binary.h"

typedef union {
    float number;
    uint32_t bits;
} Single;

typedef union {
    double number;
    uint64_t bits;
} Double;

void binary_add(GString *out, Str bytes) {
    engine_spend(1 + (int64_t)(bytes.length / COPIED_BYTES));
    if ((int64_t)(out->len + bytes.length) > engine_script()->budget->most_bytes)
        engine_stop(SCRIPT_OUT_OF_MEMORY);
    buffer_add(out, bytes.data, bytes.length);
}

/* How far up, in bits, the byte at this index lies. */
static size_t shift_of(size_t index, size_t size, ByteOrder order) {
    return 8 * (order == LOW_BYTE_FIRST ? index : size - 1 - index);
}

void binary_add_bits(GString *out, uint64_t bits, size_t size, ByteOrder order) {
    for (size_t i = 0; i < size; i++) {
        size_t shift = shift_of(i, size, order);
        char byte = (char)(shift < 64 ? bits >> shift : 0);
        binary_add(out, (Str){&byte, 1});
    }
}

uint64_t binary_bits(Str bytes, ByteOrder order) {
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        size_t shift = shift_of(i, bytes.length, order);
        if (shift < 64) bits |= (uint64_t)(uint8_t)bytes.data[i] << shift;
    }
    return bits;
}

int64_t binary_signed(Str bytes, ByteOrder order) {
    uint64_t bits = binary_bits(bytes, order),
             from_sign = UINT64_MAX << (8 * bytes.length - 1) % 64;
    return (int64_t)(bits & from_sign ? bits | from_sign : bits);
}

void binary_add_float(GString *out, double number, size_t size, ByteOrder order) {
    uint64_t bits = size == sizeof(float) ? (Single){(float)number}.bits : (Double){number}.bits;
    binary_add_bits(out, bits, size, order);
}

double binary_float(Str bytes, ByteOrder order) {
    uint64_t bits = binary_bits(bytes, order);
    if (bytes.length == sizeof(float)) return (Single){.bits = (uint32_t)bits}.number;
    return (Double){.bits = bits}.number;
}
