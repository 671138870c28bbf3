// Letting particles fall: only the height and its speed are needed.
struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void structs(Particle* particles) {
    Particle& particle = particles[blockIdx.x * blockDim.x + threadIdx.x];
    particle.z += 0.01f * particle.vz;
}

__global__ void arrays(float* z, const float* vz) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    z[i] += 0.01f * vz[i];
}
