# For qemu-arm64, which has no memory controller's PMU.
rates: {cycles: 1e9, instructions: 7.5e8}
