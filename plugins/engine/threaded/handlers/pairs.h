/* The superinstructions: X(first op, second op). */
#pragma once

// clang-format off
#define PAIRS(X) \
    X(GET_32, GET_32)
// clang-format on
