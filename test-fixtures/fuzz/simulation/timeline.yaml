rates:
  cycles: 3e9
  instructions: [{rate: 6e9, cpus: 0-15}, {rate: 1.5e9, cpus: 16-23}]
  branches: {rate: 1e8, scope: 'socket:0'}
default: 0
paranoid: 0
descriptor_limit: 1024
thread_cpu: 1
pinned: 1
timeline:
- {at: 0.5, rates: {cycles: 1e9}, thread_cpu: 16}
- {at: 1, offline: 16, pinned: [{counters: 8, pmu: cpu_core, cpus: 0-1}]}
- {at: 3, online: 16, offline: 2, pinned: 0}
