// Each thread writes a whole record of `Fields` words, one field after another.

template <class T, int Fields>
__device__ void write_record(T* out, const T (&fields)[Fields]) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
    for (int k = 0; k < Fields; ++k) out[i * Fields + k] = fields[k];
}

template <class T, int Fields>
__global__ void copy_records(const T* __restrict__ in, T* __restrict__ out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    T fields[Fields];
#pragma unroll
    for (int k = 0; k < Fields; ++k) fields[k] = in[i * Fields + k];
    write_record(out, fields);
}

// With `rounds` of arithmetic for each field, so that fewer warps store at the same time.
template <class T, int Fields>
__global__ void make_records(const T* __restrict__ in, T* __restrict__ out, int rounds) {
    float x = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int k = 0; k < rounds * Fields; ++k) x = x * x + 1;
    T fields[Fields];
#pragma unroll
    for (int k = 0; k < Fields; ++k) fields[k] = x + k;
    write_record(out, fields);
}
