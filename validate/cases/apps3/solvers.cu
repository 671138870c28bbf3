// Steps of linear solvers and transforms.
#include "../device_helpers.cuh"

__global__ void residual_27_point(const double* __restrict__ u, const double* __restrict__ f,
                                  double* __restrict__ r, int n) {
    const int x = global_x(), y = global_y(), z = global_z(), pitch = n + 2;
    double sum = 0;
    for (int k = 0; k < 3; ++k)
        for (int j = 0; j < 3; ++j)
            for (int i = 0; i < 3; ++i)
                sum += (i == 1 && j == 1 && k == 1 ? 26 : -1) *
                       u[((z + k) * pitch + y + j) * pitch + x + i];
    r[(z * n + y) * n + x] = f[(z * n + y) * n + x] - sum;
}

__constant__ int diagonal_offsets[7] = {-15625, -125, -1, 0, 1, 125, 15625};

__global__ void dia_product(const float* values, const float* x, float* y, int rows,
                            int diagonals) {
    const int row = global_x();
    if (row >= rows) return;
    float sum = 0;
    for (int d = 0; d < diagonals; ++d) {
        const int column = row + diagonal_offsets[d];
        if (column >= 0 && column < rows) sum += values[d * rows + row] * x[column];
    }
    y[row] = sum;
}

// An implicit sweep along rows of 64 points, a thread per row, with its work in local arrays.
__global__ void adi_sweep_rows(const float* in, float* out, float r, int n) {
    float c[64], d[64];
    const size_t row = size_t(global_x()) * n;
    c[0] = -r / (1 + 2 * r);
    d[0] = in[row] / (1 + 2 * r);
    for (int i = 1; i < n; ++i) {
        const float pivot = 1 / (1 + 2 * r + r * c[i - 1]);
        c[i] = -r * pivot;
        d[i] = (in[row + i] + r * d[i - 1]) * pivot;
    }
    float x = 0;
    for (int i = n - 1; i >= 0; --i) out[row + i] = x = d[i] - c[i] * x;
}

// Blocks of 3 x 3, and a thread per scalar row.
__global__ void bsr_3x3_product(const int* starts, const int* columns, const double* blocks,
                                const double* x, double* y) {
    const int row = global_x() / 3, part = global_x() % 3;
    double sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; ++j)
        for (int c = 0; c < 3; ++c) sum += blocks[j * 9 + part * 3 + c] * x[columns[j] * 3 + c];
    y[global_x()] = sum;
}

// One pass in place, with tabulated twiddles.
__global__ void fft_radix4_double(double2* data, const double2* __restrict__ twiddles, int span) {
    const int k = global_x() % span, first = (global_x() - k) * 4 + k;
    double2 v[4] = {data[first]};
    for (int j = 1; j < 4; ++j) {
        const double2 a = data[first + j * span], w = twiddles[j * k];
        v[j] = {a.x * w.x - a.y * w.y, a.x * w.y + a.y * w.x};
    }
    const double2 p = {v[0].x + v[2].x, v[0].y + v[2].y}, q = {v[0].x - v[2].x, v[0].y - v[2].y};
    const double2 r = {v[1].x + v[3].x, v[1].y + v[3].y}, s = {v[1].y - v[3].y, v[3].x - v[1].x};
    data[first] = {p.x + r.x, p.y + r.y};
    data[first + span] = {q.x + s.x, q.y + s.y};
    data[first + 2 * span] = {p.x - r.x, p.y - r.y};
    data[first + 3 * span] = {q.x - s.x, q.y - s.y};
}

__global__ void lu_trailing_update(float* a, int n, int pivot) {
    const int column = pivot + 1 + global_x(), row = pivot + 1 + global_y();
    if (row < n && column < n) a[row * n + column] -= a[row * n + pivot] * a[pivot * n + column];
}

// A sparse matrix times 64 dense columns; a warp shares each row's entries by shuffles.
__global__ void csr_times_dense(const int* __restrict__ starts, const int* __restrict__ columns,
                                const float* __restrict__ values, const float2* __restrict__ dense,
                                float2* __restrict__ out) {
    const int row = global_x() / 32, lane = threadIdx.x % 32, end = starts[row + 1];
    float2 sum = {0, 0};
    for (int base = starts[row]; base < end; base += 32) {
        const int column = base + lane < end ? columns[base + lane] : 0;
        const float value = base + lane < end ? values[base + lane] : 0;
        for (int j = 0; j < min(32, end - base); ++j) {
            const float2 d = dense[__shfl_sync(all_lanes, column, j) * 32 + lane];
            const float weight = __shfl_sync(all_lanes, value, j);
            sum = {sum.x + weight * d.x, sum.y + weight * d.y};
        }
    }
    out[global_x()] = sum;
}
