# For vera-2s, whose fabric has one PMU in each socket and counts bytes.
rates:
  cycles: 3e9
  instructions: [{rate: 9e9, scope: 'socket:0'}, {rate: 3e9, scope: 'socket:1'}]
  nvidia_ucf_pmu/mem_bytes_rd/: [{rate: 2e11, scope: 'socket:0'}, {rate: 5e10, scope: 'socket:1'}]
  nvidia_ucf_pmu/mem_bytes_wr/: 4e10
