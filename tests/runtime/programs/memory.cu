#include <cstring>

#include "scenario.cuh"

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 100;
__device__ int* total_address = &total;
__managed__ int shared_with_host = 5;

__global__ void weigh() { atomicAdd(total_address, weights[threadIdx.x] * shared_with_host); }
__global__ void double_shared_with_host() { shared_with_host *= 2; }

SCENARIO(symbols) {
    const int ten = 10;
    OK(cudaMemcpyToSymbol(weights, &ten, sizeof ten, sizeof(int)));
    EXPECT(cudaMemcpyToSymbol(weights, &ten, sizeof ten, 16) == cudaErrorInvalidValue);
    EXPECT(cudaMemcpyToSymbol(ten, &ten, sizeof ten) == cudaErrorInvalidSymbol);
    shared_with_host += 1;
    weigh<<<1, 4>>>();
    double_shared_with_host<<<1, 1>>>();
    int sum = 0;
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    EXPECT(sum == 100 + 6 * (1 + 10 + 3 + 4));
    EXPECT(shared_with_host == 12);

    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    EXPECT(sum == 100);
}

SCENARIO(host_memory) {
    int* managed = nullptr;
    int* pinned = nullptr;
    std::vector<int> registered = counting(32);
    OK(cudaMallocManaged(&managed, 128));
    OK(cudaHostAlloc(&pinned, 128, cudaHostAllocMapped));
    OK(cudaHostRegister(registered.data(), 128, cudaHostRegisterMapped));
    EXPECT(cudaHostRegister(&registered[8], 4, 0) == cudaErrorHostMemoryAlreadyRegistered);
    add<<<1, 32>>>(pinned, registered.data(), 1);
    add<<<1, 32>>>(managed, pinned, 10);
    OK(cudaDeviceSynchronize());
    EXPECT(pinned[31] == 32 && managed[31] == 42);

    const auto type_of = [](const void* pointer) {
        cudaPointerAttributes attributes;
        OK(cudaPointerGetAttributes(&attributes, pointer));
        return attributes.type;
    };
    EXPECT(type_of(managed + 1) == cudaMemoryTypeManaged);
    EXPECT(type_of(pinned) == cudaMemoryTypeHost);
    EXPECT(type_of(to_device(registered)) == cudaMemoryTypeDevice);
    OK(cudaHostUnregister(registered.data()));
    EXPECT(type_of(registered.data()) == cudaMemoryTypeUnregistered);
    EXPECT(cudaFree(pinned) == cudaErrorInvalidValue);
    OK(cudaFreeHost(pinned));
    OK(cudaFree(managed));
}

SCENARIO(pitched_memory) {
    std::vector<int> values = counting(2 * 3 * 4);
    cudaPitchedPtr box;
    OK(cudaMalloc3D(&box, make_cudaExtent(16, 3, 2)));
    EXPECT(box.pitch == 512);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), 16, 16, 3);
    copy.dstPtr = box;
    copy.extent = make_cudaExtent(16, 3, 2);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemset2D(box.ptr, box.pitch, 0xff, 4, 2));

    int column[6];
    OK(cudaMemcpy2D(column, 4, box.ptr, box.pitch, 4, 6, cudaMemcpyDeviceToHost));
    const int expected[6] = {-1, -1, 8, 12, 16, 20};
    EXPECT(std::memcmp(column, expected, sizeof column) == 0);
    EXPECT(cudaMemcpy2D(column, 2, box.ptr, 512, 4, 6, cudaMemcpyDeviceToHost) ==
           cudaErrorInvalidPitchValue);
}

SCENARIO(pools) {
    cudaMemPool_t pool;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    int* scratch = nullptr;
    OK(cudaMallocAsync(&scratch, 4096, 0));
    OK(cudaMemsetAsync(scratch, 0, 4096));
    add<<<4, 256>>>(scratch, scratch, 7);
    EXPECT(to_host(scratch, 1024)[1023] == 7);
    OK(cudaFreeAsync(scratch, 0));
    unsigned long long used = 1, most = 0;
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
    EXPECT(used == 0 && most == 4096);
}

__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(10.0f * threadIdx.y + threadIdx.x, surface, threadIdx.x * 4, threadIdx.y);
}

__global__ void sample(float* out, cudaTextureObject_t texture) {
    out[0] = tex2D<float>(texture, 2.5f, 1.5f);
    out[1] = tex2D<float>(texture, 2.0f, 2.0f);
    out[2] = tex2D<float>(texture, 99.0f, 0.5f);
}

SCENARIO(textures) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    OK(cudaMallocArray(&resource.res.array.array, &format, 8, 4, cudaArraySurfaceLoadStore));
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    cudaSurfaceObject_t surface;
    cudaTextureObject_t texture;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

    float* out = to_device(std::vector<float>(3));
    paint<<<1, dim3(8, 4)>>>(surface);
    sample<<<1, 1>>>(out, texture);
    // A texel's centre, the mean of four texels, and a coordinate clamped to the edge.
    EXPECT((to_host(out, 3) == std::vector<float>{12, 16.5f, 7}));
    float texel = 0;
    OK(cudaMemcpy2DFromArray(&texel, 4, resource.res.array.array, 20, 3, 4, 1, cudaMemcpyDefault));
    EXPECT(texel == 35);
    OK(cudaDestroyTextureObject(texture));
    OK(cudaFreeArray(resource.res.array.array));
}

// The figures are those of a Tesla T4's data sheet and of cc 7.5 in the programming guide.
SCENARIO(t4_properties) {
    struct {
        cudaDeviceProp card;
        int guard = 77;
    } got;
    OK(cudaGetDeviceProperties(&got.card, 0));
    const cudaDeviceProp& card = got.card;
    EXPECT(std::strstr(card.name, "T4") && card.major == 7 && card.minor == 5);
    EXPECT(card.multiProcessorCount == 40 && card.l2CacheSize == 4 << 20);
    EXPECT(card.memoryBusWidth == 256 && card.maxThreadsPerMultiProcessor == 1024);
    EXPECT(card.sharedMemPerBlock == 48 << 10 && card.sharedMemPerBlockOptin == 64 << 10);
    EXPECT(card.maxGridSize[1] == 65535 && card.maxBlocksPerMultiProcessor == 16);
    EXPECT(card.memoryPoolsSupported == 1 && card.clusterLaunch == 0 && got.guard == 77);
    EXPECT(cudaGetDeviceProperties(&got.card, 1) == cudaErrorInvalidDevice);

    int blocks = 0;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
    EXPECT(blocks == 4);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 30000));
    EXPECT(blocks == 2);
}
