#pragma once

struct Csr {
    int rows;
    const int* starts;
    const int* columns;
    const float* values;
};
