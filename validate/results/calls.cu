// Calls of every kind: inlined, recursive, through pointers, and with structs by value.

struct Mixed {
    char tag;
    short parts[3];
    double weight;
};

__device__ __noinline__ Mixed turned(Mixed value, int by) {
    value.parts[by % 3] += value.tag;
    value.weight *= -by;
    return value;
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ int odd_steps(int n, int* trail);
__device__ __noinline__ int even_steps(int n, int* trail) {
    int own[4] = {n, trail[n % 4], 2, 3};
    return n <= 0 ? trail[1] : odd_steps(n - 1, own) + own[n % 4];
}
__device__ __noinline__ int odd_steps(int n, int* trail) {
    int sum = 0;
    for (int i = 0; i < n % 3; ++i) sum += even_steps(n - 1 - i, trail);
    trail[n % 4] += sum;
    return sum + 1;
}

struct Shape {
    __device__ virtual int area(int scale) const = 0;
};
struct Square : Shape {
    __device__ int area(int scale) const override { return scale * scale; }
};
struct Strip : Shape {
    int length = 7;
    __device__ int area(int scale) const override { return scale * length; }
};
__device__ __noinline__ int area_of(const Shape* shape, int scale) { return shape->area(scale); }

__device__ int doubled(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*steps[3])(int) = {doubled, negated, fibonacci};

__global__ void calls(int* out) {
    const int t = threadIdx.x;
    out += 6 * t;
    const Mixed value = turned({static_cast<char>(t - 9), {1, 2, static_cast<short>(t)}, 1.5}, t);
    out[0] = value.parts[0] + 10 * value.parts[1] + 100 * value.parts[2];
    out[1] = value.weight + value.tag;
    out[2] = fibonacci(t % 12);
    int trail[4] = {t, 1, 2, 3};
    out[3] = even_steps(t % 9, trail);
    Square square;
    Strip strip;
    out[4] = area_of(t % 3 == 0 ? static_cast<Shape*>(&square) : &strip, t);
    out[5] = steps[t % 3](t % 10);
}
